"""One finished run."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.surface import Surface


class Outcome(StrEnum):
    MINIMUM = "minimum"
    SADDLE = "saddle"
    MAXIMUM = "maximum"
    NOISE_FLOOR = "noise-floor"
    CYCLING = "cycling"
    DIVERGED = "diverged"
    UNBOUNDED = "unbounded"
    UNDEFINED = "undefined"
    UNFINISHED = "unfinished"


class Breakdown(StrEnum):
    """Why a run could not take its next step."""

    OVERFLOW = "overflow"
    DOMAIN = "domain"
    NO_LINE_MINIMUM = "no-line-minimum"


@dataclass(frozen=True, eq=False)
class Trace:
    """What a run did. Each array has one entry per iterate, the start first."""

    surface: Surface
    recipe: Recipe
    path: Array  # (n + 1, 2)
    loss: Array
    gradient_norm: Array  # of the true gradient
    work: Integers  # (n + 1, 3): gradients, function values and line-search trials so far
    stopped_by: str  # a stopping rule's name, or a Breakdown
    beyond: Array | None  # after a breakdown, the point that could not be used

    @property
    def steps(self) -> int:
        return len(self.loss) - 1

    @property
    def gradients(self) -> int:
        return int(self.work[-1, 0])

    @property
    def values(self) -> int:
        return int(self.work[-1, 1])

    @property
    def trials(self) -> int:
        return int(self.work[-1, 2])

    @cached_property
    def gap(self) -> Array | None:
        """f − f*, where f* is known."""
        return None if self.surface.facts.f_star is None else self.surface.gap(self.path.T, self.loss)

    @cached_property
    def evaluations(self) -> Integers:
        """Gradients plus function values, so far at each iterate."""
        return np.add(self.work[:, 0], self.work[:, 1])

    @property
    def ends_noisy(self) -> bool:
        return self.steps > 0 and self.recipe.is_noisy(self.surface.rows, self.steps - 1)


@dataclass(frozen=True, eq=False)
class Run(Trace):
    """A trace, and where it ended. Why it stopped and where it ended are two facts."""

    outcome: Outcome
