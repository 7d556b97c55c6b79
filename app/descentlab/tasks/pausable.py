"""Computations that pause, so that one thread can serve many visitors."""

from collections.abc import Awaitable, Callable, Generator, Iterator
from typing import Any, Self, TypeAlias, TypeVar

T = TypeVar("T")

Task: TypeAlias = Generator[float, None, T]
"""A computation that pauses every few milliseconds to yield the fraction done, and returns its result.

The caller shows progress, serves other visitors in the pauses, and cancels by not resuming.
"""


PAUSE_SECONDS = 0.002  # how long work runs between pauses; results never depend on it


class Waiting(float):
    """The progress of work that goes on in another process. Resuming is of no use until `news` has been awaited."""

    news: Callable[[], Awaitable[object]]

    @classmethod
    def at(cls, fraction: float, news: Callable[[], Awaitable[object]]) -> Self:
        waiting = cls(fraction)
        waiting.news = news
        return waiting


def finish(work: Generator[Any, None, T], watch: Callable[[Any], object] = lambda progress: None) -> T:
    """Do all of the work now. `watch` is shown its progress."""
    while True:
        try:
            watch(next(work))
        except StopIteration as done:
            result: T = done.value
            return result


def share(work: Task[T], index: int, count: int) -> Task[T]:
    """`work` as part `index` of `count` equal parts of a larger piece of work."""
    while True:
        try:
            fraction = next(work)
        except StopIteration as done:
            result: T = done.value
            return result
        whole = (index + fraction) / count
        yield Waiting.at(whole, fraction.news) if isinstance(fraction, Waiting) else whole


def then_result(work: Generator[float | T, None, T]) -> Iterator[float | T]:
    """Its progress and its drafts, and last its result."""
    yield (yield from work)
