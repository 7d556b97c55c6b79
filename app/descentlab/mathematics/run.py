"""What runs leave behind: a whole path for one, or only the endings of many."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.surface import Surface

SHORTEST_TREND = 8  # fewer steps show no trend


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
class Run:
    """Each array has one entry per iterate, the start first. Why it stopped and where it ended are two facts."""

    surface: Surface
    recipe: Recipe
    path: Array  # (n + 1, 2)
    loss: Array
    gradient_norm: Array  # of the true gradient
    work: Integers  # (n + 1, 3): gradients, function values and line-search trials so far
    stopped_by: str  # a stopping rule's name, or a Breakdown
    beyond: Array | None  # after a breakdown, the point that could not be used
    outcome: Outcome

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
class Endings:
    """How each of n runs ended. The last axis of every array counts the runs."""

    starts: Array
    points: Array  # the last iterate
    steps: Integers
    fired: Mask  # the stopping rule ended it
    broke: Mask  # it could not take its next step
    bottomless: Mask  # because a line search found no minimum
    beyond: Array  # the point that a broken run could not use
    peak: Array  # a noisy run's highest loss over its last few steps
    glimpses: Array  # (2, m, n): iterates spread over the run's second half; in a batch, only if it used all its steps
    evaluations: Integers  # of f or its gradient, counting those made while waiting for the rest of the chunk

    @classmethod
    def pending(cls, starts: Array, glimpses: int) -> "Endings":
        n = starts.shape[1]
        points, beyond = np.full((2, 2, n), np.nan)
        steps, evaluations = np.zeros((2, n), dtype=np.int64)
        fired, broke, bottomless = np.zeros((3, n), dtype=bool)
        peak, seen = np.zeros(n), np.zeros((2, glimpses, n))
        return cls(starts, points, steps, fired, broke, bottomless, beyond, peak, seen, evaluations)

    def __getitem__(self, cells: slice) -> "Endings":
        return Endings(*(array[..., cells] for array in vars(self).values()))


def spread_over_second_half(last: int, count: int) -> Integers:
    """Step numbers up to `last`, odd and even in turn, so that a run that hops between two points is seen to."""
    back = np.arange(count)[::-1]
    return np.maximum(last - back * last // (4 * count) * 2 - back % 2, 0)
