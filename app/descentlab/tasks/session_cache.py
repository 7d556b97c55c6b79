"""One visitor's latest results. Work outlives the request that began it, so a pan or a drag does not restart it."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

from descentlab.tasks.pausable import T, Task

Item = TypeVar("Item")


class AsJob(Protocol):
    """Does the task that `work()` begins. A server does it once for all who ask, and perhaps in another process.

    `work` is a `partial` of a module's own function, and nobody may change what it yields or returns. Other work needs
    a `key` that holds all that decides it, and stays in this process. Work that `has_drafts` yields them between its
    progress, and a visitor who is slow to resume may skip some.
    """

    def __call__(
        self, work: Callable[[], Generator[Item, None, T]], key: object = None, has_drafts: bool = False
    ) -> Generator[Item, None, T]: ...


def alone(
    work: Callable[[], Generator[Item, None, T]], key: object = None, has_drafts: bool = False
) -> Generator[Item, None, T]:
    return work()


@dataclass
class _Kept:
    inputs: object
    work: Iterator[Any]
    latest: tuple[Any, ...] = ()


class SessionCache:
    """Under each name it keeps the work for the latest inputs only."""

    def __init__(self, as_job: AsJob = alone) -> None:
        self.as_job = as_job
        self._kept: dict[str, _Kept] = {}

    def clear(self) -> None:
        self._kept = {}

    def _kept_for(self, name: str, inputs: object, begin: Callable[[], Iterator[Any]]) -> _Kept:
        if name not in self._kept or self._kept[name].inputs != inputs:
            self._kept[name] = _Kept(inputs, begin())
        return self._kept[name]

    def drafts(self, name: str, inputs: object, begin: Callable[[], Iterator[float | T]]) -> Iterator[float | T]:
        """The latest result, then whatever progress and better results the work has still to yield."""
        kept = self._kept_for(name, inputs, begin)
        yield from kept.latest
        try:
            for item in kept.work:  # `yield from` would close the work when this request is dropped
                if not isinstance(item, float):
                    kept.latest = (item,)
                yield item
        except Exception:
            self._kept.pop(name, None)
            raise

    def result(self, name: str, inputs: object, compute: Callable[[], Task[T]]) -> Task[T]:
        unused = [compute]  # finished work stays here, and must not keep alive what `compute` refers to

        def begin() -> Iterator[float | list[T]]:
            yield [(yield from unused.pop()())]

        kept = self._kept_for(name, inputs, begin)
        for item in self.drafts(name, inputs, begin):
            if isinstance(item, list):
                return item[0]
            yield item
        result: T = kept.latest[0][0]  # another visitor, who shares work that needs this, has finished it
        return result

    def shared(self, name: str, inputs: object, compute: Callable[[], Task[T]]) -> Task[T]:
        """A `result` that depends on nothing but its inputs, so that one visitor's serves the others."""
        return self.result(name, inputs, lambda: self.as_job(compute, key=(name, inputs)))

    def latest(self, name: str, inputs: object) -> Any:
        """What `result` has finished for these inputs, or None."""
        kept = self._kept.get(name)
        return kept.latest[0][0] if kept and kept.inputs == inputs and kept.latest else None

    def forget(self, is_outdated: Callable[[object], bool]) -> None:
        """Drop all work that has such a thing among its inputs."""

        def mentions(inputs: object) -> bool:
            return any(map(mentions, inputs)) if isinstance(inputs, tuple | list) else is_outdated(inputs)

        self._kept = {name: kept for name, kept in self._kept.items() if not mentions(kept.inputs)}

    def value(self, name: str, inputs: object, compute: Callable[[], T]) -> T:
        """For what is quick enough to need no pauses."""
        return cast(T, next(self.drafts(name, inputs, lambda: iter([compute()]))))
