"""A search for the best η and β that spends the same number of trial runs on every method."""

from dataclasses import replace

import numpy as np

from descentlab.mathematics.arrays import Array, Work, share
from descentlab.mathematics.endings import endings
from descentlab.mathematics.quadratic import eigenvalues
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.stopping import STOPPING_RULES
from descentlab.mathematics.suggestions import suggested
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Point
from descentlab.numerals import rounded

ROUNDS = 3
TRIALS_PER_ROUND = 400
LONGEST_TRIAL = 20_000  # steps


def tune(surface: Surface, recipe: Recipe, start: Point) -> Work[dict[str, float]]:
    """The settings that meet the stopping rule soonest or, if none does, end lowest.

    Each round lays a grid over log η and log(1 − β), and the next round zooms in on its best cell.
    """
    method = recipe.method
    if not method.has_eta:
        return {}
    if STOPPING_RULES[recipe.stop].looks_back:  # these reward standing still
        recipe = replace(recipe, stop="gradient")
    recipe = replace(recipe, steps=min(recipe.steps, LONGEST_TRIAL))
    usual = np.log10(suggested(surface, method)["eta"])
    ranges = {"eta": (usual - 2.5, usual + 2)} | ({"beta": (-3.0, 0.0)} if "beta" in method.settings else {})
    side = round(TRIALS_PER_ROUND ** (1 / len(ranges)))

    best: dict[str, float] = {}
    best_score = (np.inf, np.inf)
    for round_ in range(ROUNDS):
        axes = np.meshgrid(*(np.linspace(low, high, side) for low, high in ranges.values()))
        logs = {name: axis.ravel() for name, axis in zip(ranges, axes, strict=True)}
        candidates = {name: _settings_at(name, values) for name, values in logs.items()}
        trial = replace(recipe, eta=candidates["eta"], beta=candidates.get("beta", recipe.beta))
        ends = yield from share(endings(surface, trial, np.array(start)), round_, ROUNDS)
        with np.errstate(all="ignore"):
            loss = np.where(ends.broke, np.inf, np.nan_to_num(surface.function.value(ends.points), nan=np.inf))
            lower, upper = eigenvalues(surface.function.hess(ends.points))
        # Stopping on a saddle or on a far plateau is no win, however soon.
        arrived = ends.fired & (lower >= -1e-3 * abs(upper)) & (loss <= surface.function.value(np.array(start)))
        steps = np.where(arrived, ends.steps, np.inf)
        cell = np.lexsort((loss, steps))[0]
        if (steps[cell], loss[cell]) < best_score:
            best_score = steps[cell], loss[cell]
            best = {name: float(values[cell]) for name, values in candidates.items()}
        if arrived.any():
            recipe = replace(recipe, steps=recipe.steps if recipe.schedule == "cosine" else max(1, int(best_score[0])))
        for name, (low, high) in ranges.items():
            reach = 2.5 * (high - low) / (side - 1)
            ranges[name] = logs[name][cell] - reach, logs[name][cell] + reach
    return best


def _settings_at(name: str, logs: Array) -> Array:
    """Rounded, so that the value shown is the value that was tried."""
    if name == "eta":
        return np.array([rounded(value, 4) for value in np.clip(10**logs, 1e-15, 1e6)])
    return np.round(np.clip(1 - 10**logs, 0, 0.9999), 4)
