"""The loss as a method sees it: noisy, clipped, decayed, and counted."""

import math
from collections.abc import Callable
from itertools import count
from typing import cast

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, dot
from descentlab.mathematics.losses.curvature import hessian_times
from descentlab.mathematics.losses.function import Function, MeanOverRows
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.draws import normal_draws, row_draws
from descentlab.mathematics.methods.method import Steps
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.weight_decay import penalised

Gradient = Callable[[Array], Array]


class Oracle:
    def __init__(self, objective: Objective, recipe: Recipe, start: Array) -> None:
        self._function: Function = objective.function
        self._whole = penalised(objective.function, recipe.penalty)
        self.is_quadratic = objective.function.is_quadratic
        self.gradients = self.values = self.trials = 0
        self.no_line_minimum: PerPoint = np.False_  # a line search found none
        self.far_down_the_line: PerPoint = np.nan  # the loss where that search gave up
        self.known: tuple[Array, Array] | None = None  # a point and its true gradient, already paid for by a driver

        seen: Gradient = self._true_grad
        if objective.rows and recipe.draws_rows(objective.rows):
            seen = _from_drawn_rows(cast(MeanOverRows, objective.function), recipe)
        if recipe.sigma:
            seen = _with_noise(seen, recipe, start)
        if recipe.clip is not None:
            seen = _clipped(seen, recipe.clip)
        if recipe.penalty:  # after clipping, as in torch
            seen = _with_decay(seen, recipe.penalty)
        self._seen = seen

    def grad(self, x: Array) -> Array:
        self.gradients += 1
        return self._seen(x)

    def value(self, x: Array) -> PerPoint:
        self.values += 1
        return self._whole.value(x)

    def hess(self, x: Array) -> Array:
        return self._whole.hess(x)

    def trial(self, x: Array) -> PerPoint:
        self.trials += 1
        return self.value(x)

    def trial_grad(self, x: Array) -> Array:
        self.trials += 1
        return self.grad(x)

    def trial_curvature(self, x: Array, direction: Array) -> PerPoint:
        """On a quadratic one look at the curvature settles a search; it costs what one more gradient would."""
        self.trials += 1
        self.gradients += 1
        return dot(direction, hessian_times(self._function, x, direction))

    def give_up(self, runs: PerPoint, far: Array) -> None:
        """These runs' searches went all the way to `far` and found no minimum."""
        self.no_line_minimum = self.no_line_minimum | runs
        self.far_down_the_line = np.where(runs, self._function.value(far), self.far_down_the_line)

    def _true_grad(self, x: Array) -> Array:
        known = self.known
        return known[1] if known and known[0] is x else self._function.grad(x)


def launch(objective: Objective, recipe: Recipe, x: Array) -> tuple[Oracle, Steps]:
    """The steps after `x`, not yet computed, and the oracle that counts their cost."""
    f = Oracle(objective, recipe, x)
    own_settings = {name: getattr(recipe, name) for name in recipe.method.settings}
    return f, recipe.method.rule(f, x, recipe.etas(), **own_settings)


def _from_drawn_rows(function: MeanOverRows, recipe: Recipe) -> Gradient:
    draws = row_draws(recipe, function.rows)

    def grad(x: Array) -> Array:
        rows = next(draws, None)
        return function.grad(x) if rows is None else function.batch_grad(x, rows)

    return grad


def _with_noise(inner: Gradient, recipe: Recipe, start: Array) -> Gradient:
    draws = normal_draws(recipe.seed, start)
    sizes = (recipe.sigma / math.sqrt(len(start) * recipe.batch_at(k)) for k in count())
    return lambda x: inner(x) + next(sizes) * next(draws)


def _with_decay(inner: Gradient, weight: float) -> Gradient:
    return lambda x: inner(x) + weight * x


def _clipped(inner: Gradient, clip: float) -> Gradient:
    def grad(x: Array) -> Array:
        g = inner(x)
        shortened: Array = g * (clip / np.maximum(np.sqrt(dot(g, g)), clip))
        return shortened

    return grad
