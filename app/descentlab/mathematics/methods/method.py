"""What the rest of the program knows about an update rule."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.methods.explanation import Explanation, Parts

Steps: TypeAlias = Iterator[tuple[Array, Mapping[str, Any]]]  # each new point, with the parts that made it
Rule: TypeAlias = Callable[..., Steps]


class Optimum(NamedTuple):
    """The best rate from the worst start. From a particular start other settings may finish sooner."""

    settings: dict[str, float]
    rate: float  # what each step multiplies the distance to the minimum by, in the long run
    formula: str


class Linear(NamedTuple):
    """The exact theory of a rule that, on a quadratic, follows xₖ₊₁ = a·xₖ + b·xₖ₋₁ along each eigenvector."""

    edge: str  # the largest stable η, in symbols
    limit: Callable[[PerPoint], PerPoint]  # of ηL, from β: with a constant step it is stable exactly below this
    recurrence: Callable[[PerPoint, PerPoint], tuple[PerPoint, PerPoint]]  # a and b, from ηλ and β
    optimum: Callable[[float, float], Optimum]  # without noise, from L and μ > 0
    textbook: Callable[[float, float], Optimum] | None = None  # the settings usually taught, if they are others

    def growth(self, eta_lambda: PerPoint, beta: PerPoint) -> PerPoint:
        """What each step multiplies the distance by, in the long run."""
        a, b = self.recurrence(eta_lambda, beta)
        return abs(abs(a) + np.sqrt(a * a + 4 * b + 0j)) / 2


@dataclass(frozen=True, eq=False)
class Method:
    rule: Rule
    name: str
    label: str
    summary: str = ""
    equations: tuple[str, ...] = ()  # LaTeX, one line each
    explain: Callable[[Parts], Explanation] | None = None  # without it, a step is known by its two ends alone
    defaults: Mapping[str, float] = field(default_factory=dict)
    linear: Linear | None = None
    noiseless: "Method | None" = None  # for a method that opens with noise on, what it is without
    has_eta: bool = True
    searches: bool = False  # picks its own step length along a line
    memoryless: bool = False  # the next step depends on the point alone
    seeks_level_spots: bool = False  # saddles and hilltops draw it as minima do
    ages: bool = False  # its steps go on changing with their count, so nothing that it does lasts
    late_limit: float | None = None  # for a rule that ages into a linear one, the limit of that one
    stride: float | None = None  # where η is a distance rather than a rate: a good η, as a share of the scale
    is_adaptive: bool = False  # each variable has its own step size, from its past squared gradients
    decouples_decay: bool = False  # it applies weight decay itself, apart from the gradient
    stays_in_span: bool = False  # every step is a combination of the gradients seen so far
    matrix_power: int = 0  # for a rule that works with a matrix, a step costs the number of variables to this power
    is_own: bool = False  # a user wrote it

    def __repr__(self) -> str:
        return f"<The method {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Methods are told apart by identity, so a copy must be the method itself."""
        return _method_for, (self.own_rule or self.name,)

    @classmethod
    def of(cls, rule: Rule, name: str, label: str, equations: tuple[str, ...] = (), **traits: Any) -> "Method":
        return cls(rule, name, label, (inspect.getdoc(rule) or "").partition("\n")[0], equations, **traits)

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """The rule's keyword-only arguments."""
        parameters = inspect.signature(self.rule).parameters.values()
        return tuple(parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY)

    @property
    def own_rule(self) -> Callable[..., Any] | None:
        """The function as its user wrote it."""
        return self.rule.__wrapped__ if self.is_own else None  # type: ignore[attr-defined]

    @property
    def is_zero_respecting(self) -> bool:
        """It moves no variable that has had no slope so far."""
        return self.stays_in_span or self.is_adaptive

    @property
    def backtracks(self) -> bool:
        """It shortens a step until the loss falls enough."""
        return "shrink" in self.settings

    def stability_limit(self, beta: PerPoint) -> PerPoint | None:
        """It can settle in a smooth minimum only if η times the largest curvature there is below this."""
        return self.linear.limit(beta) if self.linear else self.late_limit


def _method_for(given: str | Callable[..., Any]) -> Method:
    from descentlab.mathematics.methods import own_rules, rules  # which import this module

    return rules.METHODS[given] if isinstance(given, str) else own_rules.own_method(given)
