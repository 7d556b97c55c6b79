"""What the rest of the program knows about an update rule."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from descentlab.mathematics.arrays import Array, PerPoint

Rule = Callable[..., Iterator[Array]]


class Edge(NamedTuple):
    """On a quadratic, with a constant step, the method is stable exactly when ηL < limit(β)."""

    text: str
    limit: Callable[[PerPoint], PerPoint]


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
    stride: float | None = None  # where η is a distance rather than a rate: a good η, as a share of the window

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """The rule's keyword-only arguments."""
        parameters = inspect.signature(self.rule).parameters.values()
        return tuple(parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY)

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.rule) or "").partition("\n")[0]
