"""A bounded cache for results that take pausable work, shared by all visitors."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic
from weakref import ref

from descentlab.mathematics.arrays import T, Work
from descentlab.mathematics.surface import Surface


class Memo(Generic[T]):
    """Surfaces are held weakly, so a visitor's data does not outlive the visit here."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, surface: Surface, details: Hashable, compute: Callable[[], Work[T]]) -> Work[T]:
        key = ref(surface), details
        if key not in self._results:
            self._results[key] = yield from compute()
        self._results.move_to_end(key)
        if len(self._results) > self._size:
            self._results.popitem(last=False)
        return self._results[key]
