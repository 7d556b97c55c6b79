"""What the rest of the program knows about an update rule."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint

Rule = Callable[..., Iterator[Array]]


class Edge(NamedTuple):
    """On a quadratic, with a constant step, the method is stable exactly when ηL < limit(β).

    Along an eigenvector it follows xₖ₊₁ = a·xₖ + b·xₖ₋₁, and `recurrence` gives a and b from ηλ and β.
    """

    text: str
    limit: Callable[[PerPoint], PerPoint]
    recurrence: Callable[[PerPoint, PerPoint], tuple[PerPoint, PerPoint]]

    def growth(self, eta_lambda: PerPoint, beta: PerPoint) -> PerPoint:
        """What each step multiplies the distance by, in the long run."""
        a, b = self.recurrence(eta_lambda, beta)
        return abs(abs(a) + np.sqrt(a * a + 4 * b + 0j)) / 2


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    label: str
    rule: Rule
    equations: tuple[str, ...] = ()  # LaTeX, one line each
    defaults: Mapping[str, float] = field(default_factory=dict)
    edge: Edge | None = None
    has_eta: bool = True
    searches: bool = False  # picks its own step length along a line
    stochastic: bool = False  # opens with noise on
    seeks_level_spots: bool = False  # saddles and hilltops draw it as minima do
    ages: bool = False  # its steps go on changing with their count, so nothing that it does lasts
    late_limit: float | None = None  # for a rule that ages into a linear one, the limit of that one
    stride: float | None = None  # where η is a distance rather than a rate: a good η, as a share of the window

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """The rule's keyword-only arguments."""
        parameters = inspect.signature(self.rule).parameters.values()
        return tuple(parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY)

    def bearable(self, beta: PerPoint) -> PerPoint | None:
        """It can settle in a smooth minimum only if η times the largest curvature there is below this."""
        return self.edge.limit(beta) if self.edge else self.late_limit

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.rule) or "").partition("\n")[0]
