"""The loss along the line of one step, with the descent lemma's parabola and Armijo's test."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, norm
from descentlab.mathematics.theory.studies.one_step import Step, multiple_of
from descentlab.numerals import rounded

_FEWEST_SAMPLES, _MOST_SAMPLES, _OPERATIONS = 16, 120, 750_000
_SHORTEST = 1e-11  # of the point's own size: on a shorter line the floats are too far apart to draw a curve
_FAINTEST = 1e-280  # a change in f that is about to underflow
_ROUNDING = 1e-13  # of the loss, with room for the cancellation inside a formula
_WIDEST_SEARCH = 9  # accepted steps: a longer first trial would squeeze the dip out of the picture


class Trial(NamedTuple):
    t: float
    change: float  # in f
    needed: float  # Armijo's test asks for a change no higher than this


@dataclass(frozen=True, eq=False)
class LineSlice:
    """The change in f from the step's start to `start + t·direction`.

    On a step straight against the gradient the direction is −∇f, so t is a learning rate. On any other it has
    length 1, so t is a distance.
    """

    direction: Array
    against_gradient: bool
    slope: float  # of the change, at t = 0
    L: float | None
    landing: float | None  # the step's own t; None where it has no end
    t: Array
    change: Array
    trials: list[Trial]  # of a backtracking search, the accepted one last
    c: float
    model_curvature: float | None = None  # along the direction, of the quadratic model that the step aims by

    def model(self, t: PerPoint) -> PerPoint:
        return None if self.model_curvature is None else t * self.slope + self.model_curvature / 2 * t * t

    def parabola(self, t: PerPoint) -> PerPoint:
        """The descent lemma's ceiling on the change, where L is known."""
        if self.L is None:
            return None
        distance = t * float(norm(self.direction))
        with np.errstate(all="ignore"):
            return t * self.slope + self.L / 2 * distance * distance

    def armijo(self, t: PerPoint) -> PerPoint:
        return self.c * t * self.slope

    @property
    def safest(self) -> float | None:
        """Where the parabola is lowest: 1/L against the gradient. At twice this it promises nothing."""
        return _safest(self.L, self.slope, self.direction)

    @property
    def promised(self) -> float | None:
        """The least that f falls on this step. If negative, f may rise by that much."""
        return None if self.L is None or self.landing is None else self._fall(self.parabola(self.landing))

    @property
    def actual(self) -> float | None:
        """How far f fell; NaN if it is undefined or overflows at the landing."""
        return None if self.landing is None else self._fall(self.change[np.searchsorted(self.t, self.landing)])

    def _fall(self, change: float) -> float:
        """Without the last digits, which could make a promise that is kept exactly read as broken."""
        if not math.isfinite(change):
            return math.nan
        return 0.0 if abs(change) < 1e-12 * abs(self.slope * (self.landing or 0)) else -rounded(float(change), 11)


def _safest(L: float | None, slope: float, direction: Array) -> float | None:
    length = float(norm(direction))
    return -slope / length / length / L if L and slope < 0 else None


def slice_along(step: Step) -> LineSlice | None:
    """None where the step has no length, or too little for floating point to resolve."""
    with np.errstate(all="ignore"):
        objective, length = step.run.objective, float(norm(step.vector))
        against_gradient = step.t is not None or not step.lands
        direction = -step.gradient if against_gradient else step.vector / length
        landing = None if not step.lands else length if step.t is None else step.t
        speed, slope = float(norm(direction)), float(step.gradient @ direction)
        if not (speed > 0 and landing != 0 and length != 0):
            return None

        trials = _trials(step, direction, slope)
        reach = _reach(
            landing or objective.scale.sides[0] / speed, _safest(objective.facts.L, slope, direction), trials
        )
        if not _SHORTEST * abs(step.start).max() < reach * speed < 1e300:
            return None
        samples = int(np.clip(_OPERATIONS // objective.function.cost, _FEWEST_SAMPLES, _MOST_SAMPLES))
        t = np.union1d(np.linspace(0, reach, samples), landing or 0.0)
        change = _change(step, direction, t)
        if abs(change).max() < _FAINTEST and speed * reach < _FAINTEST**0.25:
            return None
        L = objective.facts.L or (0.0 if objective.quadratic else None)  # on a plane the lemma is exact
        bend = None if step.model is None else float(direction @ step.model @ direction)
        return LineSlice(direction, against_gradient, slope, L, landing, t, change, trials, step.run.recipe.c, bend)


def _trials(step: Step, direction: Array, slope: float) -> list[Trial]:
    if not len(points := step.explanation.trials):
        return []
    changes = step.run.objective.function.value(points.T) - step.run.loss[step.k]
    ts = [multiple_of(direction, point - step.start) for point in points]
    return [Trial(t, float(change), step.run.recipe.c * t * slope) for t, change in zip(ts, changes, strict=True)]


def _reach(landing: float, safest: float | None, trials: list[Trial]) -> float:
    """Far enough to show the landing, 2/L, and the rejected trials: all of them, or else the last two."""
    shown = trials if trials and trials[0].t <= _WIDEST_SEARCH * landing else trials[-3:]
    lemma = max(1.3 * landing, 2.3 * safest) if safest else 2 * landing
    return max(lemma, 1.08 * shown[0].t) if shown else lemma


def _change(step: Step, direction: Array, t: Array) -> Array:
    """Near a minimum, differences of f drown in rounding long before its slopes do, so there the slopes are summed."""
    function, loss = step.run.objective.function, step.run.loss
    points = step.start[:, None] + direction[:, None] * t
    subtracted = function.value(points) - loss[step.k]
    slopes = direction @ function.grad(points)
    summed = np.append(0.0, np.cumsum(np.diff(t) * (slopes[1:] + slopes[:-1]) / 2))
    rounding = _ROUNDING * max(1.0, abs(loss[0]), abs(loss[step.k]))
    return summed if abs(summed - subtracted).max() <= rounding else np.asarray(subtracted)
