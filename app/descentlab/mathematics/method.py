"""What the rest of the program knows about an update rule."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.problems import BadInput

Rule = Callable[..., Iterator[Array]]
OWN_SETTINGS = ("beta", "beta2", "c", "shrink")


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

    @classmethod
    def of(cls, rule: Rule) -> "Method":
        """A user's own rule, written like those in `methods.py`."""
        name = getattr(rule, "__name__", "my rule")
        keywords = inspect.signature(rule).parameters.values()
        defaults = {each.name: each.default for each in keywords if each.default is not each.empty}
        method = cls(name, name, rule, defaults=defaults)
        if not inspect.isgeneratorfunction(rule) or len(keywords) - len(method.settings) != 3:
            raise BadInput("method", f"Write it as def {name}(f, x, etas), and yield each new point.")
        for unknown in (each for each in method.settings if each not in OWN_SETTINGS):
            raise BadInput("method", f"{name} takes {unknown}, but a rule's settings are {', '.join(OWN_SETTINGS)}.")
        return method

    @cached_property
    def settings(self) -> tuple[str, ...]:
        """The rule's keyword-only arguments."""
        parameters = inspect.signature(self.rule).parameters.values()
        return tuple(parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY)

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.rule) or "").partition("\n")[0]
