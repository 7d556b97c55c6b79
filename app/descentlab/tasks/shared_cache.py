"""A bounded cache for results that take pausable work, shared by all visitors."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic
from weakref import ref

from descentlab.tasks.pausable import T, Task


class SharedCache(Generic[T]):
    """A result's owner, such as a loss, is held weakly, so a visitor's data does not outlive the visit here."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._lock = Lock()  # Bokeh builds a new visitor's page in a thread
        self._results: OrderedDict[tuple[object, Hashable], T] = OrderedDict()

    def get(self, owner: object, details: Hashable, compute: Callable[[], Task[T]]) -> Task[T]:
        key = ref(owner, self._forget), details
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
        result = yield from compute()
        with self._lock:
            self._results[key] = result
            if len(self._results) > self._size:
                self._results.popitem(last=False)
        return result

    def _forget(self, departed: object) -> None:
        """Without the lock, which a collection may have interrupted. Nobody else can ask for these keys."""
        for key in [*self._results]:
            if key[0] is departed:
                self._results.pop(key, None)
