"""Sliders: what a position along one means, and what is marked on it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from descentlab.experiment.kinds import Real
from descentlab.experiment.runs import opening_values
from descentlab.experiment.settings import SETTINGS
from descentlab.numerals import rounded
from descentlab.page.visit import Visit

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

    def position_of(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        return (scale(min(max(value, self.low), self.high)) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def value_at(self, position: float) -> float | str:
        for landmark in self.landmarks:
            if abs(self.position_of(landmark.value) - position) < _SNAP:
                return landmark.exact
        if self.logarithmic:
            return rounded(self.low * (self.high / self.low) ** position)
        return round(
            self.low + (self.high - self.low) * position, 2 - math.ceil(math.log10((self.high - self.low) / 3))
        )


def slider_for(visit: Visit, name: str) -> Slider:
    """Its range depends on the surface and the method but never on the value, so it holds still under the thumb."""
    setting, surface, run = SETTINGS[name], visit.experiment.objective, visit.experiment.runs[visit.selected]
    assert isinstance(setting, Real)
    if name == "eta":
        return _eta_slider(visit)
    assert setting.slider
    low, high = setting.slider
    if name == "sigma":
        high = max(high * surface.suggestions.get("sgd", {}).get("sigma", 1), opening_values(surface, run.method)[name])
    return Slider(low, high, setting.logarithmic)


def _eta_slider(visit: Visit) -> Slider:
    surface, recipe = visit.experiment.objective, visit.experiment.recipe(visit.selected)
    L, linear = surface.facts.L, recipe.method.linear
    if not (L and linear):
        usual = opening_values(surface, recipe.method)["eta"]
        return Slider(usual / 100, usual * 20, logarithmic=True)
    landmarks = [Landmark("1/L", 1 / L, "1/L")]
    limit = linear.limit(recipe.beta) / L
    if surface.quadratic and surface.quadratic.bounded_below and recipe.clip is None:
        landmarks.append(Landmark("2/L" if not recipe.beta else "edge", limit, limit, is_edge=True))
    elif not recipe.beta:
        landmarks.append(Landmark("2/L", limit, limit))  # descent is sure below it; above, nothing is
    return Slider(0.01 / L, 20 / L, logarithmic=True, landmarks=tuple(landmarks))
