"""The shapes that everything shares.

A point of n variables has shape `(n, *batch)`, and a number per point has shape `batch`. For one run `batch` is `()`;
for a map or an ensemble it is `(runs,)`.
"""

from collections.abc import Callable, Generator
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]
Point: TypeAlias = tuple[float, ...]
PerPoint: TypeAlias = Any  # a scalar for one point, an array of shape `batch` for many

T = TypeVar("T")

Work: TypeAlias = Generator[float, None, T]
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


def share(work: Work[T], index: int, count: int) -> Work[T]:
    """`work` as part `index` of `count` equal parts of a larger piece of work."""
    while True:
        try:
            fraction = next(work)
        except StopIteration as done:
            result: T = done.value
            return result
        yield (index + fraction) / count


def dot(a: Array, b: Array) -> PerPoint:
    """Spelled out for two variables, so that one point and a batch round alike and Armijo's exact ties stay ties."""
    return a[0] * b[0] + a[1] * b[1] if len(a) == 2 else np.einsum("i...,i...", a, b)


def norm(vector: Array) -> PerPoint:
    """Nothing is squared, so it neither overflows nor underflows."""
    return np.hypot.reduce(vector, axis=0, initial=0.0)


def apply(matrix: Array, vector: Array) -> Array:
    if matrix.shape[:2] == (2, 2):
        return np.array([dot(matrix[0], vector), dot(matrix[1], vector)])
    return np.asarray(np.einsum("ij...,j...->i...", matrix, vector))
