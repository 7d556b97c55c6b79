"""Sliders: what a position along one means, and what is marked on it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.parameter_types import Real, Whole
from descentlab.experiment.settings.per_run import opening_values
from descentlab.numerals import rounded
from descentlab.session.session import Session

_SNAP = 0.006  # of the track: a thumb this near a landmark takes its exact value


class Landmark(NamedTuple):
    label: str
    value: float
    exact: float | str  # what landing on it sets
    is_edge: bool = False


@dataclass(frozen=True)
class Slider:
    low: float
    high: float
    logarithmic: bool
    landmarks: tuple[Landmark, ...] = ()
    is_whole: bool = False

    def position_of(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        return (scale(min(max(value, self.low), self.high)) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def value_at(self, position: float) -> float | str:
        for landmark in self.landmarks:
            if abs(self.position_of(landmark.value) - position) < _SNAP:
                return landmark.exact
        if self.logarithmic:
            value = rounded(self.low * (self.high / self.low) ** position)
            return round(value) if self.is_whole else value
        return round(
            self.low + (self.high - self.low) * position, 2 - math.ceil(math.log10((self.high - self.low) / 3))
        )


def slider_for(session: Session, name: str) -> Slider:
    """Its range depends on the surface and the method but never on the value, so it holds still under the thumb."""
    setting, objective, run = SETTINGS[name], session.experiment.objective, session.experiment.runs[session.selected]
    assert isinstance(setting, Real)
    if name == "eta":
        return _during_task(session, _eta_slider(session))
    assert setting.softbounds
    low, high = setting.softbounds
    if name == "sigma":
        high = max(
            high * objective.suggestions.get("sgd", {}).get("sigma", 1), opening_values(objective, run.method)[name]
        )
    return Slider(low, high, setting.logarithmic, is_whole=isinstance(setting, Whole))


def _during_task(session: Session, slider: Slider) -> Slider:
    """Its ends are multiples of 1/L, so without its marks it spans whole decades."""
    if not (assignment := session.assignment):
        return slider
    if not assignment.allows("marks"):
        ends = 10.0 ** math.floor(math.log10(slider.low)), 10.0 ** math.ceil(math.log10(slider.high))
        return Slider(*ends, logarithmic=True)
    if assignment.allows("expressions"):
        return slider
    return replace(slider, landmarks=tuple(mark._replace(exact=mark.value) for mark in slider.landmarks))


def _eta_slider(session: Session) -> Slider:
    objective, recipe = session.experiment.objective, session.experiment.recipe(session.selected)
    L, linear = objective.facts.L, recipe.method.linear
    if not (L and linear):
        usual = opening_values(objective, recipe.method)["eta"]
        return Slider(usual / 100, usual * 20, logarithmic=True)
    landmarks = [Landmark("1/L", 1 / L, "1/L")]
    limit = linear.limit(recipe.beta) / (L + recipe.penalty)
    if objective.quadratic and objective.quadratic.bounded_below and recipe.clip is None and not recipe.eta_of_k:
        if (steepest := float(objective.quadratic.eigenvalues[-1])) < L * (1 - 1e-9):  # L is only a bound
            limit = linear.limit(recipe.beta) / (steepest + recipe.penalty)
        landmarks.append(Landmark("2/L" if limit == 2 / L else "edge", limit, limit, is_edge=True))
    elif not (recipe.beta or recipe.penalty):
        landmarks.append(Landmark("2/L", limit, limit))  # descent is sure below it; above, nothing is
    return Slider(0.01 / L, 20 / L, logarithmic=True, landmarks=tuple(landmarks))
