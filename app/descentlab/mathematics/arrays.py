"""The shapes that everything shares.

A point of n variables has shape `(n, *batch)`, and a number per point has shape `batch`. For one run `batch` is `()`;
for a map or an ensemble it is `(runs,)`.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from descentlab.tasks.pausable import T, Task

Array: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]
FloatLimit: TypeAlias = Literal["over", "under"]  # as in overflow and underflow
Point: TypeAlias = tuple[float, ...]
PerPoint: TypeAlias = Any  # a scalar for one point, an array of shape `batch` for many
EPSILON = float(np.finfo(float).eps)
_P = ParamSpec("_P")


def dot(a: Array, b: Array) -> PerPoint:
    """Spelled out for two variables, so that one point and a batch round alike and Armijo's exact ties stay ties."""
    return a[0] * b[0] + a[1] * b[1] if len(a) == 2 else np.einsum("i...,i...", a, b)


def norm(vector: Array) -> PerPoint:
    """Nothing is squared, so it neither overflows nor underflows."""
    return np.hypot.reduce(vector, axis=0, initial=0.0)


def apply(matrix: Array, vector: Array) -> Array:
    if matrix.shape[:2] == (2, 2):
        return np.array([dot(matrix[0], vector), dot(matrix[1], vector)])
    if matrix.ndim == 2 and matrix.shape[1] > 2:  # many times faster
        return np.tensordot(matrix, vector, 1)
    return np.asarray(np.einsum("ij...,j...->i...", matrix, vector))


def shifted(matrix: Array, amount: PerPoint) -> Array:
    """With `amount` added along its diagonal, and so to each eigenvalue."""
    return np.asarray(matrix + np.eye(len(matrix)).reshape(matrix.shape[:2] + (1,) * (matrix.ndim - 2)) * amount)


def quiet(task: Callable[_P, Task[T]]) -> Callable[_P, Task[T]]:
    """Runs a task with NumPy's warnings off. `np.errstate` around a `yield` would stay on for whoever runs next."""

    @wraps(task)
    def quietly(*arguments: _P.args, **options: _P.kwargs) -> Task[T]:
        running = task(*arguments, **options)
        while True:
            try:
                with np.errstate(all="ignore"):
                    progress = next(running)
            except StopIteration as done:
                return cast(T, done.value)
            yield progress

    return quietly
