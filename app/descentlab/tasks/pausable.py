"""Computations that pause, so that one thread can serve many visitors."""

from collections.abc import Callable, Generator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Task: TypeAlias = Generator[float, None, T]
"""A computation that pauses every few milliseconds to yield the fraction done, and returns its result.

The caller shows progress, serves other visitors in the pauses, and cancels by not resuming.
"""


PAUSE_SECONDS = 0.002  # how long work runs between pauses; results never depend on it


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
        yield (index + fraction) / count
