"""One noisy run made again with many seeds."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Literal

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint
from descentlab.mathematics.methods.oracle import launch
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.chunks import matrix_cost
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.seeds import SEED_COUNT
from descentlab.tasks.pausable import PAUSE_SECONDS, Task, share

BAND = (0.1, 0.9)  # the quantiles between which the band lies
BUDGET = 5_000_000_000  # operations for all the ensembles of one picture: a few seconds
_MOST_FRAMES, _FEWEST_FRAMES = 600, 40
_MOST_NUMBERS = 1_200_000  # in `points`: enough for every member at every frame in the plane
_FEWEST_SEEDS = 20  # the budget shortens the runs rather than go below this
_GROUP, _GROUP_OPERATIONS = 100, 1_000_000  # seeds stepped together, so that no step keeps other visitors waiting
# In the operations that `Function.cost` counts:
_STEP_COST, _DRAW_COST, _STREAM_COST, _ROW_COST = 15_000, 50, 3_000, 25


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Member i has the run's seed plus i, so member 0 is the run itself. No stopping rule applies.

    Losses are f − f* where f* is known, and otherwise f. They are NaN from the step at which a member breaks down.
    """

    steps: Integers  # those that were recorded
    points: Array  # (steps, variables, members); with many variables, only the first members at `point_steps`
    losses: Array  # (steps, members)
    low: Array  # the band
    high: Array
    point_steps: Integers

    @property
    def members(self) -> int:
        return int(self.losses.shape[1])

    @property
    def in_band(self) -> int:
        low, high = _band_ranks(self.members)
        return high - low + 1

    @property
    def lost(self) -> int:
        """The members that overflowed or left the formula's domain."""
        return int(np.isnan(self.losses[-1]).sum())

    @cached_property
    def mean(self) -> Array:
        """NaN once any member is lost: the mean of the survivors would flatter the method."""
        return np.asarray((self.losses / self.members).sum(axis=1))

    @cached_property
    def late(self) -> tuple[float, float]:
        """The mean loss over the second half of the steps, and its standard error."""
        return _with_error(self._average(0.5, 1))

    @cached_property
    def trend(self) -> Literal["falling", "level", "rising"]:
        """From the third quarter to the last.

        A change counts as none within four standard errors, or 2% of the spread among the seeds. Against the loss
        itself, any slow descent would pass for level, and so would any descent on a surface raised by a constant.
        """
        with np.errstate(all="ignore"):
            change, error = _with_error(self._average(0.75, 1) - self._average(0.5, 0.75))
            spread = float(self.losses[-1].std())
        if abs(change) <= max(4 * error, 0.02 * spread):
            return "level"
        return "falling" if change < 0 else "rising"

    @cached_property
    def radius(self) -> float:
        """The root-mean-square distance of the members from their centre, over the second half of the steps."""
        with np.errstate(all="ignore"):
            return math.sqrt(self.points[self.point_steps >= self.steps[-1] / 2].var(axis=2, ddof=1).sum(axis=1).mean())

    def _average(self, begin: float, end: float) -> Array:
        """Each member's own, over a share of the steps. Members are independent; successive steps are not."""
        first, last = np.searchsorted(self.steps, [begin * self.steps[-1], end * self.steps[-1]])
        with np.errstate(all="ignore"):
            return np.asarray(self.losses[first : last + 1].mean(axis=0))


def _band_ranks(members: int) -> list[int]:
    return [round(quantile * (members - 1)) for quantile in BAND]


def _with_error(sample: Array) -> tuple[float, float]:
    with np.errstate(all="ignore"):
        return float(sample.mean()), float(sample.std(ddof=1)) / math.sqrt(len(sample))


def frames(last: int, most: int) -> Integers:
    """Every step up to `last` if they fit; else a choice that suits both a linear and a logarithmic axis."""
    if last < most:
        return np.arange(last + 1)
    spread = np.append(np.linspace(0, last, most // 2), np.geomspace(1, last, most // 2))
    return np.unique(spread.round().astype(np.int64))


def ensemble(run: Run, seeds: int, budget: float = BUDGET) -> Task[Ensemble]:
    """Past the budget there are fewer seeds, and then fewer steps."""
    recipe, cost = run.recipe, _member_cost(run)
    built_in = not recipe.method.is_own  # a user's rule may not know about batches of points
    size = max(1, min(_GROUP, _GROUP_OPERATIONS // cost)) if built_in else 1
    cost += _STEP_COST // size
    members = int(min(seeds, max(_FEWEST_SEEDS, budget // (cost * recipe.steps))))
    steps = frames(int(np.clip(budget // (cost * members), 1, recipe.steps)), _MOST_FRAMES)

    room = _MOST_NUMBERS // run.objective.dimension
    placed = min(members, max(2, room // min(len(steps), _FEWEST_FRAMES)))
    point_steps = steps[frames(len(steps) - 1, max(room // placed, 4))]
    points = np.full((len(point_steps), run.objective.dimension, placed), np.nan)
    losses = np.full((len(steps), members), np.nan)
    all_seeds = (recipe.seed + np.arange(members, dtype=np.int64)) % SEED_COUNT  # a browser's default has 32 bits
    for index, first in enumerate(firsts := range(0, members, size)):
        group = slice(first, first + size)
        seeded = replace(recipe, seed=all_seeds[group if built_in else first])
        places = dict(zip(point_steps.tolist(), points[..., group], strict=True))
        work = _record(run, seeded, steps, places, losses[:, group])
        yield from share(work, index, len(firsts))

    band = np.empty((len(steps), 2))
    ranks = _band_ranks(members)
    for first in range(0, len(steps), _GROUP):
        band[first : first + _GROUP] = np.sort(losses[first : first + _GROUP])[:, ranks]  # NaN sorts last
        yield 1.0
    return Ensemble(steps, points, losses, band[:, 0], band[:, 1], point_steps)


def _member_cost(run: Run) -> int:
    """Of one step of one member, at its dearest."""
    objective, recipe = run.objective, run.recipe
    cost = objective.function.cost + _DRAW_COST * max(1, objective.dimension // 2) + matrix_cost(objective, recipe)
    if objective.rows and recipe.draws_rows(objective.rows):
        cost += _STREAM_COST + _ROW_COST * min(recipe.batch_at(recipe.steps), objective.rows)
    return cost


def _record(run: Run, recipe: Recipe, steps: Integers, places: dict[int, Array], losses: Array) -> Task[None]:
    """Fills in `losses`, and the `places` of as many members as they have room for."""
    objective = run.objective
    x = np.multiply.outer(run.path[0], np.ones(np.shape(recipe.seed)))
    _, iterates = launch(objective, recipe, x)
    sound: PerPoint = np.True_
    k = frame = 0
    while True:
        pause = perf_counter() + PAUSE_SECONDS
        with np.errstate(all="ignore"):
            while perf_counter() < pause:
                if k == steps[frame]:
                    loss = objective.function.value(x)
                    loss = loss if run.gap is None else objective.gap(x, loss)
                    sound = sound & np.isfinite(loss)
                    losses[frame] = np.where(sound, loss, np.nan)
                    if k in places:
                        places[k][:] = np.where(sound, x, np.nan).reshape(len(x), -1)[:, : places[k].shape[1]]
                    frame += 1
                    if frame == len(steps) or not sound.any():
                        return
                x, k = next(iterates)[0], k + 1
        yield k / (steps[-1] + 1)
