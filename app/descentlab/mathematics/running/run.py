"""What runs leave behind: a whole path for one, or only the endings of many."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint
from descentlab.mathematics.losses.function import Function
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.draws import batch_sizes
from descentlab.mathematics.methods.recipe import Recipe

SHORTEST_TREND = 8  # fewer steps show no trend
TAIL = 32
RUNNING = "running"  # in place of a stopping rule's name, while a run is still being made
_GLIMPSES, _NOISY_GLIMPSES = 16, 64


class Outcome(StrEnum):
    MINIMUM = "minimum"
    SADDLE = "saddle"
    MAXIMUM = "maximum"
    LEVEL_SPOT = "level-spot"  # whose kind cannot be told
    NOISE_FLOOR = "noise-floor"
    HELD_BY_DECAY = "held-by-decay"  # on a slope, which weight decay cancels
    STOPPED_EARLY = "stopped-early"  # by the held-out loss
    CYCLING = "cycling"
    DIVERGED = "diverged"
    UNBOUNDED = "unbounded"
    UNDEFINED = "undefined"
    UNFINISHED = "unfinished"

    @property
    def is_runaway(self) -> bool:
        return self in (Outcome.DIVERGED, Outcome.UNBOUNDED)


class Breakdown(StrEnum):
    """Why a run could not take its next step."""

    OVERFLOW = "overflow"
    DOMAIN = "domain"
    NO_LINE_MINIMUM = "no-line-minimum"


@dataclass(frozen=True, eq=False)
class Run:
    """Each array has one entry per iterate, the start first. Why it stopped and where it ended are two facts."""

    objective: Objective
    recipe: Recipe
    path: Array  # (steps + 1, variables)
    loss: Array
    gradient_norm: Array  # of the true gradient
    work: Integers  # (steps + 1, 3): gradients, function values and line-search trials so far
    stopped_by: str  # a stopping rule's name, or a Breakdown
    beyond: Array | None  # after a breakdown, the point that could not be used
    outcome: Outcome
    held_out_loss: Array | None = field(default=None, kw_only=True)  # over the rows kept out of training, if any

    @cached_property
    def best_step(self) -> int | None:
        """The first at which the held-out loss is lowest."""
        losses = self.held_out_loss
        return None if losses is None else int(np.where(np.isnan(losses), np.inf, losses).argmin())

    @cached_property
    def epochs(self) -> Array | None:
        """On data, the passes over the training rows that the gradients have made, so far at each iterate."""
        if not (rows := self.objective.rows):
            return None
        used = np.diff(self.work[:, 0]) * batch_sizes(self.recipe, rows, self.steps)
        return np.append(0.0, np.cumsum(used) / rows)

    @property
    def is_finished(self) -> bool:
        """Whether it has stopped. If not, its `outcome` says nothing."""
        return self.stopped_by != RUNNING

    def as_at(self, step: int) -> "Run":
        """As it was when it had taken so many steps."""
        if step >= self.steps:
            return self
        kept = slice(step + 1)
        numbers = self.path[kept], self.loss[kept], self.gradient_norm[kept], self.work[kept]
        held_out = None if self.held_out_loss is None else self.held_out_loss[kept]
        return Run(self.objective, self.recipe, *numbers, RUNNING, None, Outcome.UNFINISHED, held_out_loss=held_out)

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
        return None if self.objective.facts.f_star is None else self.objective.gap(self.path.T, self.loss)

    @cached_property
    def evaluations(self) -> Integers:
        """Gradients plus function values, so far at each iterate."""
        return np.add(self.work[:, 0], self.work[:, 1])

    @property
    def ends_noisy(self) -> bool:
        return self.steps > 0 and self.recipe.is_noisy(self.objective.rows, self.steps - 1)


@dataclass(frozen=True, eq=False)
class Endings:
    """How each of n runs ended. The last axis of every array counts the runs, and NaN stands for what was not kept.

    A batch cannot know where a run's second half begins unless it takes all its steps, so only such runs have
    `glimpses` and a `tail` there.
    """

    starts: Array
    points: Array  # the last iterate
    steps: Integers
    fired: Mask  # the stopping rule ended it
    broke: Mask  # it could not take its next step
    no_line_minimum: Mask  # because its line search found none
    beyond: Array  # the point that a broken run could not use
    loss_beyond: Array  # there, or where its line search gave up
    peak: Array  # a noisy run's highest loss over its last few steps
    glimpses: Array  # (variables, m, n): iterates spread over the run's second half
    tail: Array  # (variables, TAIL, n): the last iterates
    evaluations: Integers  # of f or its gradient, counting those made while waiting for the rest of the chunk

    @classmethod
    def pending(cls, starts: Array, noisy: bool) -> "Endings":
        dimension, n = starts.shape
        points, beyond = np.full((2, dimension, n), np.nan)
        steps, evaluations = np.zeros((2, n), dtype=np.int64)
        fired, broke, no_line_minimum = np.zeros((3, n), dtype=bool)
        loss_beyond, peak = np.full((2, n), np.nan)
        glimpses, tail = (
            np.full((dimension, count, n), np.nan) for count in (_NOISY_GLIMPSES if noisy else _GLIMPSES, TAIL)
        )
        return cls(
            starts, points, steps, fired, broke, no_line_minimum, beyond, loss_beyond, peak, glimpses, tail, evaluations
        )

    def __getitem__(self, cells: slice | Mask | Integers) -> "Endings":
        return Endings(*(array[..., cells] for array in vars(self).values()))

    def __setitem__(self, cells: Mask, others: "Endings") -> None:
        for array, other in zip(vars(self).values(), vars(others).values(), strict=True):
            array[..., cells] = other

    def note_breakdowns(self, function: Function, no_line_minimum: PerPoint, far_down_the_line: PerPoint) -> None:
        if self.broke.any():
            self.no_line_minimum[:] = self.broke & no_line_minimum
            with np.errstate(all="ignore"):
                self.loss_beyond[:] = np.where(self.no_line_minimum, far_down_the_line, function.value(self.beyond))

    def glimpse_steps(self, last: int) -> Integers:
        """Step numbers up to `last`, odd and even in turn, so that a run that hops between two points is seen to."""
        count = self.glimpses.shape[1]
        back = np.arange(count)[::-1]
        return np.asarray(np.maximum(last - back * last // (4 * count) * 2 - back % 2, 0))
