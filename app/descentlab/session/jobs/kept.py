"""Finished results, for those who ask a moment later."""

from collections import OrderedDict
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

from descentlab.session.jobs.by_value import size_of

MOST_BYTES = 64_000_000
SECONDS = 30  # since it was last asked for


class _Entry(NamedTuple):
    result: Any
    size: int
    used: float


class Kept:
    def __init__(self) -> None:
        self.size = 0
        self._entries: OrderedDict[bytes, _Entry] = OrderedDict()  # the longest unused first
        self._lock = Lock()

    def get(self, key: bytes) -> tuple[Any, ...]:
        """The result alone in a tuple, or an empty one."""
        with self._lock:
            if not (entry := self._entries.pop(key, None)):
                return ()
            self._entries[key] = entry._replace(used=monotonic())
            return (entry.result,)

    def put(self, key: bytes, result: object) -> None:
        if (size := size_of(result)) <= MOST_BYTES / 2:  # one result must not push out all the others
            with self._lock:
                self.size += size - (self._entries.pop(key).size if key in self._entries else 0)
                self._entries[key] = _Entry(result, size, monotonic())
            self.forget_old()

    def forget_old(self) -> None:
        with self._lock:
            for key, entry in [*self._entries.items()]:
                if self.size <= MOST_BYTES and monotonic() < entry.used + SECONDS:
                    return
                self.size -= self._entries.pop(key).size
