"""What is sure to become of runs on a quadratic, where each eigendirection goes its own way."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, PerPoint, apply
from descentlab.mathematics.judging.evidence import Evidence
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.quadratic import Quadratic
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.weight_decay import descended
from descentlab.mathematics.running.run import SHORTEST_TREND, Endings

ON_EDGE = 1e-14  # η is on the edge of stability when it agrees with it to this


class Fate(NamedTuple):
    rises: Mask  # the loss, without limit
    falls: Mask
    cycles: Mask
    is_exact: bool  # so what it does not predict does not happen


def is_linear(objective: Objective, recipe: Recipe) -> bool:
    """Along each eigendirection the steps follow one linear recurrence, at least once any warm-up is over."""
    altered = recipe.decays or recipe.clip is not None or recipe.draws_rows(objective.rows)
    return bool(objective.quadratic and recipe.method.linear and not altered)


def explored(quadratic: Quadratic, first_gradient: Array, last_gradient: Array) -> Mask:
    """For each eigenvalue, whether a noise-free run moves in its direction. An exact zero there stays zero."""
    slopes = abs(apply(quadratic.directions, np.stack([first_gradient, last_gradient], axis=1)))
    moves: Mask = (slopes > 1e-13 * slopes.max(axis=0)).any(axis=1)
    return moves


def fate(seen: Evidence) -> Fate:
    recipe, ends, never = seen.recipe, seen.ends, seen.none
    objective = descended(seen.objective, recipe)
    quadratic, linear = objective.quadratic, recipe.method.linear
    # Against steps of limited length, weight decay stops any fall in the end.
    if quadratic is None or (recipe.weight_decay and (recipe.method.stride or recipe.clip is not None)):
        return Fate(never, never, never, is_exact=False)
    if not (linear and is_linear(objective, recipe)):
        return Fate(never, _slides_steadily(objective, quadratic, ends) & (not recipe.decays), never, is_exact=False)

    slopes = objective.function.grad(ends.starts), seen.g + recipe.penalty * ends.points
    moves = (explored(quadratic, *slopes) | (recipe.sigma > 0)) & (ends.steps > 0)
    steepest, flattest = (pick(quadratic.eigenvalues[:, None] * moves, axis=0) for pick in (np.max, np.min))
    margin = 1 - recipe.eta * steepest / linear.limit(recipe.beta)
    rises, cycles = margin < -ON_EDGE, (abs(margin) <= ON_EDGE) & (recipe.sigma == 0)
    if quadratic.bounded_below:
        return Fate(rises, never, cycles, is_exact=True)
    # Where the loss rises one way and falls another, the faster direction wins.
    up, down = (linear.growth(recipe.eta * curvature, recipe.beta) for curvature in (steepest, flattest))
    slides = _drop(objective, quadratic, ends.starts, ends.points) > 0
    falls = slides & (~rises | (down > up))
    return Fate(rises & (up > down), falls, cycles & ~slides & (flattest >= 0), is_exact=True)


def _drop(objective: Objective, quadratic: Quadratic, x: Array, y: Array) -> PerPoint:
    """How much loss is lost from `x` to `y` along the directions that never turn up again, unless only rounding."""
    moves = apply(quadratic.directions, y - x)
    slopes = apply(quadratic.directions, objective.function.grad((x + y) / 2))  # exact for a quadratic
    counts = (abs(moves) > 1e-12 * abs(moves).max(axis=0)) & (abs(slopes) > 1e-13 * abs(slopes).max(axis=0))
    return -(moves * slopes * counts)[quadratic.eigenvalues <= 0].sum(axis=0)


def _slides_steadily(objective: Objective, quadratic: Quadratic, ends: Endings) -> Mask:
    """For any other rule: all through the second half it went further down, and it is below the level spot."""
    if quadratic.bounded_below:
        return np.zeros(len(ends.steps), dtype=bool)
    drops = _drop(objective, quadratic, ends.glimpses[:, :-1], ends.glimpses[:, 1:])
    steady, loss = (drops >= 0).all(axis=0) & (drops[-2:] > 0).any(axis=0), objective.function.value(ends.glimpses)
    ceiling = np.inf if quadratic.centre is None else objective.function.value(quadratic.centre)
    slides: Mask = steady & (loss[-1] < np.minimum(loss[0], ceiling)) & ~ends.fired & (ends.steps >= SHORTEST_TREND)
    return slides
