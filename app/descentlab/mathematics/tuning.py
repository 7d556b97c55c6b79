"""A search for the best η and β that tries the same number of settings for every method."""

from dataclasses import replace

import numpy as np

from descentlab.mathematics.arrays import Array, Work, share
from descentlab.mathematics.chunking import evaluation_cost
from descentlab.mathematics.endings import endings
from descentlab.mathematics.outcomes import LEVEL, Judge
from descentlab.mathematics.quadratic import eigenvalues
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.run import Outcome
from descentlab.mathematics.stopping import STOPPING_RULES
from descentlab.mathematics.suggestions import suggested
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Point
from descentlab.numerals import rounded

ROUNDS = 3
TRIALS_PER_ROUND = 400
LONGEST_TRIAL = 20_000  # steps
BUDGET = 2e10  # array operations; on a costly loss it shortens the trials, alike for every method
_FIRST_HORIZON = 64
_HORIZON_GROWTH = 4


def tune(surface: Surface, recipe: Recipe, start: Point) -> Work[dict[str, float]]:
    """The settings that meet the stopping rule soonest or, if none does, end lowest. Empty if no trial went downhill.

    Each round lays a grid over log η and log(1 − β), and the next round zooms in on its best cell.
    """
    method = recipe.method
    if not method.has_eta:
        return {}
    if STOPPING_RULES[recipe.stop].looks_back:  # these reward standing still
        recipe = replace(recipe, stop="gradient")
    usual = np.log10(suggested(surface, method)["eta"])
    ranges = {"eta": (usual - 2.5, usual + 2)} | ({"beta": (-3.0, 0.0)} if "beta" in method.settings else {})
    side = round(TRIALS_PER_ROUND ** (1 / len(ranges)))
    affordable = int(BUDGET / (ROUNDS * TRIALS_PER_ROUND * evaluation_cost(surface)))
    judge, longest = Judge(surface), min(recipe.steps, LONGEST_TRIAL, max(affordable, _FIRST_HORIZON))

    best: dict[str, float] = {}
    best_score = (np.inf, np.inf)
    # Only the winner's count matters, so the first round looks no further ahead than it has to.
    horizon = longest if recipe.stop == "budget" else min(_FIRST_HORIZON, longest)
    for round_ in range(ROUNDS):
        axes = np.meshgrid(*(np.linspace(low, high, side) for low, high in ranges.values()))
        logs = {name: axis.ravel() for name, axis in zip(ranges, axes, strict=True)}
        candidates = {name: _settings_at(name, values) for name, values in logs.items()}
        trial = replace(recipe, eta=candidates["eta"], beta=candidates.get("beta", recipe.beta))
        while True:
            steps, loss = yield from share(_scores(judge, trial, start, horizon), round_, ROUNDS)
            if round_ or horizon == longest or np.isfinite(steps).any():
                break
            horizon = min(_HORIZON_GROWTH * horizon, longest)
        cell = np.lexsort((loss, steps))[0]
        if (steps[cell], loss[cell]) < best_score:
            best_score = steps[cell], loss[cell]
            best = {name: float(values[cell]) for name, values in candidates.items()}
        if not best or best_score[0] == 0:
            return {}
        horizon = int(min(horizon, best_score[0]))
        for name, (low, high) in ranges.items():
            reach = 2.5 * (high - low) / (side - 1)
            ranges[name] = logs[name][cell] - reach, logs[name][cell] + reach
    return best


def _scores(judge: Judge, trial: Recipe, start: Point, horizon: int) -> Work[tuple[Array, Array]]:
    """Each trial's steps, infinite unless it arrived; and its last loss, infinite if it must not be chosen."""
    surface = judge.surface
    ends = yield from endings(surface, trial, np.array(start), horizon)
    judged = yield from share(judge(trial, ends), 99, 100)
    with np.errstate(all="ignore"):
        downhill = judged.among(Outcome.MINIMUM, Outcome.UNFINISHED)
        downhill &= judged.loss <= surface.function.value(np.array(start))
    # A small gradient also stops a run on a plateau or beside a saddle. The rules that know f* or μ cannot.
    trusted = STOPPING_RULES[trial.stop].needs is not None
    arrived = downhill & ends.fired & (judged.among(Outcome.MINIMUM) | trusted)
    for cell in (downhill & ends.fired & ~arrived).nonzero()[0]:
        with np.errstate(all="ignore"):
            lower, upper = eigenvalues(surface.function.hess(ends.points[:, cell]))
        downhill[cell] = lower >= -1e-3 * abs(upper)
        arrived[cell] = downhill[cell] and trial.tol > LEVEL  # a loose tolerance is meant to stop short
        yield 1.0
    return np.where(arrived, ends.steps, np.inf), np.where(downhill, judged.loss, np.inf)


def _settings_at(name: str, logs: Array) -> Array:
    """Rounded, so that the value shown is the value that was tried."""
    if name == "eta":
        return np.array([rounded(value, 4) for value in np.clip(10**logs, 1e-15, 1e6)])
    return np.round(np.clip(1 - 10**logs, 0, 0.9999), 4)
