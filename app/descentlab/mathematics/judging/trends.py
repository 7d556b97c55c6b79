"""Tests for runs that end nowhere in particular: escaping, cycling, or held up by noise.

Each asks for evidence that leaves no reasonable doubt. A run that gives less is just unfinished.
"""

from dataclasses import replace
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, PerPoint, dot
from descentlab.mathematics.judging.evidence import Evidence
from descentlab.mathematics.judging.level_spots import MANY, reach_in
from descentlab.mathematics.judging.linear_runs import is_linear
from descentlab.mathematics.losses.curvature import extreme_curvatures, newton_step
from descentlab.mathematics.losses.function import values_on
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.oracle import launch
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.chunks import for_runs
from descentlab.mathematics.running.run import SHORTEST_TREND, TAIL
from descentlab.tasks.pausable import PAUSE_SECONDS, Task

FAR = 1e3  # boxes from the start
ABYSS = 1e30  # times the first loss: a loss this far below zero is not coming back
REPEATS = 1e-9  # how exactly a cycle must repeat, as a share of its size
NOISE_SHARE = 0.75  # of the loss above the bottom, for a run to be at its noise floor
_LONGEST_PERIOD = 12
_FEWEST_CROSSINGS = 12  # of its median, by the loss at 64 glimpses
_SHORTEST_NOISY_RUN, _SURE_STEPS = 32, 500
_MOST_ABOVE_FIT = 10
_LONGEST_QUIET_RUN = 20_000


def boxes_away(objective: Objective, x: Array, starts: Array) -> PerPoint:
    """The distance, in sides of the objective's own box."""
    way = np.array([(there - here) / side for there, here, side in zip(x, starts, objective.scale.sides, strict=True)])
    return np.sqrt(dot(way, way))


def plunges(seen: Evidence) -> Mask:
    """The loss has fallen so far that no formula on a human scale turns up again."""
    fallen: Mask = np.fmin(seen.loss, seen.ends.loss_beyond) < -ABYSS * np.maximum(1, abs(seen.first_loss))
    return fallen & (seen.objective.lower_bound.value == -np.inf)


def escapes(seen: Evidence, among: Mask) -> Mask:
    """Far away, and all through the second half both the distance and the loss's peak grew by half again and again.

    Or it was thrown further still, uphill, to where it cannot move.
    """
    far: Mask = among & (boxes_away(seen.objective, seen.ends.points, seen.ends.starts) > FAR)
    if seen.recipe.decays or not far.any():
        return seen.none
    objective, ends = seen.objective, seen.ends[far]
    distance = _peaks(boxes_away(objective, ends.glimpses, ends.starts))
    climb = _peaks(objective.function.value(ends.glimpses)) - objective.function.value(ends.starts)
    grows = (distance[1:] > 1.5 * distance[:-1]) & (climb[1:] > 1.5 * climb[:-1]) & (climb[:-1] > 0)
    stranded = (distance[-1] > FAR * FAR) & (climb[-1] > 0) & (ends.tail[:, -1] == ends.tail[:, -2]).all(axis=0)
    far[far] = stranded | grows.all(axis=0) & (distance[0] > FAR) & (ends.steps >= SHORTEST_TREND)
    return far


def _peaks(series: Array) -> Array:
    return np.asarray(series.reshape(4, -1, series.shape[-1]).max(axis=1))


def cycles(seen: Evidence, among: Mask) -> Mask:
    return among & (period_of(seen.objective, seen.recipe, seen.ends.tail) > 0) if among.any() else among


def period_of(objective: Objective, recipe: Recipe, tail: Array) -> PerPoint:
    """After how many steps each run repeats itself, or 0.

    What mismatch there is must be dying away in each coordinate, or the cycle may be unstable, or drifting.
    """
    periods = np.zeros(tail.shape[-1], dtype=np.int64)
    if recipe.decays or recipe.method.ages:
        return periods
    sizes = abs(tail[:, -1] - tail[:, -2]).max(axis=0) if tail.shape[1] > 1 else periods
    allowed = REPEATS * sizes
    for period in range(min(_LONGEST_PERIOD, tail.shape[1] - 1), 1, -1):
        cells = (abs(tail[0, -1] - tail[0, -1 - period]) < allowed).nonzero()[0]  # one variable rules out most runs
        if not cells.size:
            continue
        few, size = tail[..., cells], sizes[cells]
        mismatch = abs(few[:, period:] - few[:, :-period])
        now, before = mismatch[:, -period - 2 :].max(axis=1), mismatch[:, : period + 2].max(axis=1)
        rounding = 1e-15 * abs(few[:, -period:]).max(axis=1)
        lasts = (now < REPEATS * size) & ((now <= rounding) | (now < 0.999 * before))
        periods[cells[lasts.all(axis=0) & (size > 1e-7 * reach_in(objective.scale).min())]] = period
    return periods


def at_noise_floor(seen: Evidence, among: Mask) -> Task[Mask]:
    """The loss has levelled, and switching the noise off half way removes most of what lies above the bottom."""
    objective, function, recipe, steps = (
        seen.objective,
        seen.objective.function,
        seen.recipe,
        int(seen.ends.steps.max()),
    )
    cells: Mask = among & seen.noisy & (seen.ends.steps == steps) & np.isfinite(seen.ends.glimpses[0, -1])
    is_steady = not recipe.is_scheduled and not recipe.method.ages
    has_a_bottom = objective.dimension <= MANY or objective.facts.convex  # that could be found at a fair cost
    if not (cells.any() and has_a_bottom and is_steady and steps >= max(_SHORTEST_NOISY_RUN, 2 * recipe.warmup)):
        return seen.none
    recipe, ends = for_runs(recipe, cells), seen.ends[cells]
    quiet = replace(recipe, sigma=0.0, batch=None, warmup=0, steps=min(steps // 2, _LONGEST_QUIET_RUN))
    path = yield from _second_half(objective, quiet, ends.glimpses[:, 0])
    quiet_loss, noisy_loss = (yield from values_on(function, path)), (yield from values_on(function, ends.glimpses))
    bottom = _bottom_beside(objective, path[:, -1], quiet_loss[-1])
    before, now = (half.mean(axis=0) - bottom for half in np.split(noisy_loss, 2))
    levelled = (now < 4 * before) & (before < 4 * now) & (now > 1e-13 * abs(bottom))
    if not is_linear(objective, recipe):  # noise can also slow a method down, and a slow drift looks level
        in_order = np.unique(ends.glimpse_steps(steps), return_index=True)[1]
        above = noisy_loss[in_order] > (median := np.median(noisy_loss, axis=0))
        levelled &= (above[1:] != above[:-1]).sum(axis=0) >= _FEWEST_CROSSINGS
        levelled &= now < 10 * (median - bottom)  # or a few wild throws make the average
    if "beta2" in recipe.method.settings:
        # Such a method divides by an average of squared gradients, which only noise can hold steady.
        first, late = (dot(*[function.grad(x)] * 2) for x in (ends.starts, ends.glimpses))
        remembered = np.maximum(first * recipe.beta2 ** (steps / 2), late.mean(axis=0))
        levelled &= remembered < 10 * recipe.sigma**2 / recipe.batch_at(0)
    levelled &= quiet_loss.max(axis=0) - bottom < (1 - NOISE_SHARE) * now
    if objective.quadratic and not recipe.sigma:
        # Batches disagree more the higher the loss is. Far above the best fit's, that feeds itself and has no level.
        levelled &= now < _MOST_ABOVE_FIT * bottom
    # A short run can linger near the bottom by luck if the slope does not grow with the distance, or the noise does.
    may_wander = (objective.facts.convex and not objective.facts.mu) or recipe.draws_rows(objective.rows)
    if levelled.any() and steps < _SURE_STEPS and may_wander:
        onward = replace(recipe, warmup=0, steps=_SURE_STEPS, seed=recipe.seed + 1)
        later = yield from values_on(function, (yield from _second_half(objective, onward, ends.points)))
        levelled &= later.mean(axis=0) - bottom < 3 * now
    cells[cells] = levelled
    return cells


def _second_half(objective: Objective, recipe: Recipe, starts: Array) -> Task[Array]:
    """Some iterates from the second half of each run, the last among them."""
    if alone := starts.shape[1] == 1:  # a point steps several times faster than a batch of one
        recipe = for_runs(recipe, 0)
    iterates = launch(objective, recipe, starts[:, 0].copy() if alone else starts.copy())[1]
    stride, seen = recipe.steps // TAIL | 1, []
    pause = perf_counter() + PAUSE_SECONDS
    for left in range(recipe.steps - 1, -1, -1):
        x = next(iterates)[0]
        if left <= recipe.steps // 2 and not left % stride:
            seen.append(x.reshape(len(x), -1).copy())
        if perf_counter() > pause:
            yield 1 - left / recipe.steps
            pause = perf_counter() + PAUSE_SECONDS
    return np.stack(seen, axis=1)


def _bottom_beside(objective: Objective, x: Array, loss: Array) -> PerPoint:
    """A cautious estimate of the lowest loss in the hollow that `x` lies in."""
    lowest = objective.lower_bound.value
    if objective.facts.convex and objective.facts.f_star is not None:
        return lowest
    g, (lower, upper) = objective.function.grad(x), extreme_curvatures(objective.function, x)
    return np.fmax(
        lowest, np.where(lower > 1e-9 * upper, loss - dot(g, newton_step(objective.function, x, g)), -np.inf)
    )
