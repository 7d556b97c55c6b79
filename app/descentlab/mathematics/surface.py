"""A loss together with what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.fits import LineFit
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.ranges import UNKNOWN, LowerBound, lower_bound
from descentlab.mathematics.function import Function, MeanOverRows
from descentlab.mathematics.quadratic import Quadratic
from descentlab.mathematics.window import Point, Window


@dataclass(frozen=True)
class Facts:
    """What is proved on the whole plane. None and False mean "not known to hold"; estimates never come here."""

    L: float | None = None  # smooth: the Hessian's eigenvalues lie in [−L, L]
    mu: float | None = None  # the PL constant, and the strong convexity constant where that holds
    convex: bool = False
    strongly_convex: bool = False
    f_star: float | None = None
    bounded_gradient: bool = False  # |∇f| has a limit on the whole plane

    @property
    def kappa(self) -> float | None:
        return self.L / self.mu if self.L and self.mu else None

    @property
    def constants(self) -> dict[str, float]:
        """The names that an expression such as `2/(L+mu)` may use here."""
        return {name: value for name in ("L", "mu", "kappa") if (value := getattr(self, name))}


@dataclass(frozen=True, eq=False)
class Surface:
    name: str
    title: str
    function: Function
    tex: str
    window: Window
    start: Point
    facts: Facts = field(default_factory=Facts)
    minima: tuple[Point, ...] = ()  # proved global minima
    floor: Function | None = None  # where minima form a curve, a function that is zero on it
    equal_scales: bool = True
    axes: tuple[str, str] = ("x", "y")
    suggestions: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by method; "all" for every one

    @cached_property
    def quadratic(self) -> Quadratic | None:
        return Quadratic.of(self.function) if self.function.is_quadratic else None

    @cached_property
    def lower_bound(self) -> LowerBound:
        """No loss is below this: f* if it is known, or else what interval arithmetic proves."""
        if self.facts.f_star is not None:
            return LowerBound(self.facts.f_star, is_limit=not (self.minima or self.floor))
        return lower_bound(self.function) if isinstance(self.function, Formula) else UNKNOWN

    def is_defined_at(self, point: Point) -> bool:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(self.function.grad(np.array(point))).all())

    def gap(self, x: Array, loss: PerPoint) -> PerPoint:
        """f − f* at `x`, where f is `loss`. A fit's own formula avoids the cancellation in that difference."""
        return self.function.gap(x) if isinstance(self.function, LineFit) else loss - self.facts.f_star

    @cached_property
    def rows(self) -> int | None:
        """How many rows of data the loss averages over, if it does."""
        return self.function.rows if isinstance(self.function, MeanOverRows) else None
