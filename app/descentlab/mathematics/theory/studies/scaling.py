"""How the steps that a tuned method needs grow with the condition number."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Point
from descentlab.mathematics.losses.from_formula import ellipse
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.single import descend
from descentlab.mathematics.running.tuning import tune
from descentlab.tasks.pausable import Task, share
from descentlab.tasks.shared_cache import SharedCache

KAPPAS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
FITTED_FROM = 10  # below this κ a few steps finish a run, and the trend has not begun
L = 10.0
TOLERANCE = 1e-6
MOST_STEPS = 50_000
TURNED = 30.0  # degrees


class Trial(NamedTuple):
    kappa: float
    settings: dict[str, float]
    steps: int | None  # None if the budget ran out


@dataclass(frozen=True)
class Growth:
    method: Method
    angle: float  # of the ellipse and the start together
    tuning: str  # how its settings were chosen, in words
    trials: tuple[Trial, ...]

    @property
    def unfinished(self) -> list[float]:
        return [trial.kappa for trial in self.trials if trial.steps is None]

    @property
    def slope(self) -> float | None:
        """Of the least-squares line through log steps against log κ."""
        points = [(trial.kappa, trial.steps) for trial in self.trials if trial.steps and trial.kappa >= FITTED_FROM]
        if len(points) < 3:
            return None
        kappas, steps = np.log(points).T
        return float(np.polyfit(kappas, steps, deg=1)[0])


_growths: SharedCache[Growth] = SharedCache(64)


def growth(method: Method, angle: float = 0.0) -> Task[Growth]:
    """The same for every visitor, so it is measured once."""
    return _growths.get(_ellipse(1, angle), method, lambda: _measure(method, angle))


def start_at(angle: float) -> Point:
    """(1, 1), turned with the ellipse. Only a method that treats x and y apart can tell the difference."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return cos - sin, sin + cos


@cache
def _ellipse(kappa: float, angle: float) -> Objective:
    return ellipse(float(kappa), L, angle)


def _known_settings(method: Method, kappa: float) -> tuple[dict[str, float], str] | None:
    if linear := method.linear:
        best = (linear.textbook or linear.optimum)(L, L / kappa)
        return best.settings, best.formula
    if method.searches:
        return {}, "its own line search, with the usual settings"
    return ({"eta": eta}, f"η = {eta:g}") if (eta := method.defaults.get("eta")) and not method.is_own else None


def _measure(method: Method, angle: float) -> Task[Growth]:
    trials = []
    for index, kappa in enumerate(KAPPAS):
        trials.append((yield from share(_trial(method, kappa, angle), index, len(KAPPAS))))
    known = _known_settings(method, 1)
    return Growth(method, angle, known[1] if known else "the best that Tune's search finds", tuple(trials))


def _trial(method: Method, kappa: float, angle: float) -> Task[Trial]:
    objective, start = _ellipse(kappa, angle), start_at(angle)
    recipe = Recipe(method, MOST_STEPS, "gap", TOLERANCE, **method.defaults)  # type: ignore[arg-type]
    known = _known_settings(method, kappa)
    settings = known[0] if known else (yield from tune(objective, recipe, start))
    run = yield from share(descend(objective, replace(recipe, **settings), start), 99, 100)  # type: ignore[arg-type]
    return Trial(kappa, settings, run.steps if run.stopped_by == "gap" else None)
