"""What a loss must offer, whether it comes from a formula or from rows of data."""

from typing import Protocol, runtime_checkable

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint
from descentlab.tasks.pausable import Task

_OPERATIONS_PER_PAUSE = 1_500_000


class Function(Protocol):
    """A loss of n variables. With two, a point of a batch gets, bit for bit, what it would get alone.

    One with many variables should also have `hessian_times(x, v)`, which spares `curvature.py` the whole Hessian.
    """

    @property
    def tex(self) -> str:
        """The right-hand side of f = …, as LaTeX."""

    @property
    def cost(self) -> int:
        """Roughly how many array operations one gradient takes per point; work budgets count in these."""

    @property
    def is_quadratic(self) -> bool:
        """The Hessian is the same everywhere, and f has no kink."""

    def value(self, x: Array) -> PerPoint:
        """Shape `batch`; NaN where f is undefined."""

    def grad(self, x: Array) -> Array:
        """Shape `(n, *batch)`; NaN wherever f is undefined."""

    def hess(self, x: Array) -> Array:
        """Shape `(n, n, *batch)`."""


@runtime_checkable
class MeanOverRows(Function, Protocol):
    """A loss that averages over rows of data, so that mini-batches can be drawn from it."""

    @property
    def rows(self) -> int: ...

    def batch_grad(self, x: Array, rows: Integers) -> Array:
        """The gradient over these rows alone: shape `(B,)` for every point alike, or `(B, *batch)`."""


def has_kinks(function: Function) -> bool:
    """It is made with abs, min, max or ReLU, so its gradient may jump."""
    return bool(getattr(function, "has_kinks", False))


def values_on(function: Function, points: Array) -> Task[Array]:
    """f at many points, a few milliseconds' worth at a time however costly f is."""
    flat = points.reshape(len(points), -1)
    values = np.empty(flat.shape[1])
    size = max(1, _OPERATIONS_PER_PAUSE // (function.cost + 10))
    for first in range(0, len(values), size):
        with np.errstate(all="ignore"):
            values[first : first + size] = function.value(flat[:, first : first + size])
        yield first / len(values)
    return values.reshape(points.shape[1:])
