"""What a loss must offer, whether it comes from a formula or from rows of data."""

from typing import Protocol, runtime_checkable

from descentlab.mathematics.arrays import Array, Integers, PerPoint


class Function(Protocol):
    """A loss on the plane. A point of a batch gets, bit for bit, what it would get alone."""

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
        """Shape `(2, *batch)`; NaN wherever f is undefined."""

    def hess(self, x: Array) -> Array:
        """Shape `(2, 2, *batch)`."""


@runtime_checkable
class MeanOverRows(Function, Protocol):
    """A loss that averages over rows of data, so that mini-batches can be drawn from it."""

    @property
    def rows(self) -> int: ...

    def batch_grad(self, x: Array, rows: Integers) -> Array:
        """The gradient over these rows alone: shape `(B,)` for every point alike, or `(B, *batch)`."""
