"""A loss of any number of variables, with what is known about it. How it is seen is a `Plane`'s matter."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, Point
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.ranges import UNKNOWN, LowerBound, lower_bound
from descentlab.mathematics.formula.variables import tex_of_name
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.function import Function, MeanOverRows
from descentlab.mathematics.losses.quadratic import Quadratic


@dataclass(frozen=True)
class Facts:
    """What is proved everywhere. None and False mean "not known to hold"; estimates never come here."""

    L: float | None = None  # smooth: the Hessian's eigenvalues lie in [−L, L]
    mu: float | None = None  # the PL constant, and the strong convexity constant where that holds
    convex: bool = False
    strongly_convex: bool = False
    f_star: float | None = None
    bounded_gradient: bool = False  # |∇f| has a limit

    @property
    def kappa(self) -> float | None:
        return self.L / self.mu if self.L and self.mu else None

    @property
    def constants(self) -> dict[str, float]:
        """The names that an expression such as `2/(L+mu)` may use here."""
        return {name: value for name in ("L", "mu", "kappa") if (value := getattr(self, name))}


@dataclass(frozen=True, eq=False)
class Objective:
    name: str
    title: str
    function: Function
    tex: str
    scale: Box  # where it is of interest; every tolerance is a share of this, whatever the zoom
    start: Point
    variables: tuple[str, ...] = ("x", "y")
    facts: Facts = field(default_factory=Facts)
    minima: tuple[Point, ...] = ()  # proved global minima
    minima_curve: Function | None = None  # where minima form a curve, a function that is zero on it
    home: Box | None = None  # where its user is interested, if it has no file to say so; suggestions follow this
    suggestions: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by method; "all" for every one
    held_out: Function | None = None  # the loss on the rows kept out of training, with no penalty

    @property
    def dimension(self) -> int:
        return len(self.variables)

    @property
    def letter(self) -> str:
        """What its user calls it. k counts the steps, so the rule could not be written with that."""
        return self.function.letter if isinstance(self.function, Formula) and self.function.letter != "k" else "f"

    @property
    def head(self) -> str:
        """The left-hand side, as LaTeX. Variables are named unless they are the usual ones."""
        if not isinstance(self.function, Formula):
            return "f"
        call = f"{tex_of_name(self.function.letter)}({', '.join(self.function.variables_tex)})"
        if self.function.letter != "f":
            return f"f = {call}"  # the theory says f
        return call if self.variables != ("x", "y") else "f"

    @cached_property
    def quadratic(self) -> Quadratic | None:
        return Quadratic.of(self.function, self.dimension) if self.function.is_quadratic else None

    @cached_property
    def lower_bound(self) -> LowerBound:
        """No loss is below this: f* if it is known, or else what interval arithmetic proves."""
        if self.facts.f_star is not None:
            return LowerBound(self.facts.f_star, is_limit=not (self.minima or self.minima_curve or self.quadratic))
        return lower_bound(self.function) if isinstance(self.function, Formula) else UNKNOWN

    def is_defined_at(self, point: Point) -> bool:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(self.function.grad(np.array(point))).all())

    def gap(self, x: Array, loss: PerPoint) -> PerPoint:
        """f − f* at `x`, where f is `loss`. A fit's own formula avoids the cancellation in that difference."""
        own = getattr(self.function, "gap", None)
        return own(x) if own else loss - self.facts.f_star

    @cached_property
    def rows(self) -> int | None:
        """How many rows of data the loss averages over, if it does."""
        return self.function.rows if isinstance(self.function, MeanOverRows) else None


def with_exact_facts(objective: Objective) -> Objective:
    """A quadratic's constants and minima follow from its Hessian."""
    if (quadratic := objective.quadratic) is None:
        return objective
    curvatures, centre = quadratic.eigenvalues.tolist(), quadratic.centre
    lowest, highest = curvatures[0], curvatures[-1]
    facts = Facts(L=max(-lowest, highest) or None, convex=lowest >= 0, strongly_convex=lowest > 0)
    if centre is None or lowest < 0:
        return replace(objective, facts=facts)
    facts = replace(facts, mu=next(filter(None, curvatures), None), f_star=float(objective.function.value(centre)))
    if lowest > 0:
        return replace(objective, facts=facts, minima=(tuple(centre.tolist()),))
    if objective.dimension != 2 or not highest:
        return replace(objective, facts=facts)
    (a, b), (x, y) = quadratic.directions[1].tolist(), centre.tolist()
    return replace(objective, facts=facts, minima_curve=Formula("a x + b y - c", {"a": a, "b": b, "c": a * x + b * y}))
