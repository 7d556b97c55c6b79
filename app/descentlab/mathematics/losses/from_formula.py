"""Losses made from a formula: one that a user types, and the ellipse on which methods are compared."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from descentlab.mathematics.arrays import Point
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Objective, with_exact_facts
from descentlab.mathematics.losses.window import Window

TYPED = "typed"
_TYPED_SCALE = Box((-3, -3), (3, 3))


def ellipse(kappa: float, L: float, angle: float) -> Objective:
    """The surface of that name, for studies that need it without reading its file."""
    axes = {"u": "x cos(angle pi/180) + y sin(angle pi/180)", "v": "y cos(angle pi/180) - x sin(angle pi/180)"}
    function = Formula("1/2 (mu u^2 + L v^2)", {"kappa": kappa, "L": L, "angle": angle}, {"mu": "L/kappa"} | axes)
    scale = Box((-2.6, -2.6), (2.6, 2.6))
    objective = with_exact_facts(Objective("ellipse", "Ellipse", function, function.tex, scale, (-2.0, 1.8)))
    suggestions = {"all": {"eta": 1.8 / L}, "nesterov-schedule": {"eta": 0.9 / L}}  # where a search for η begins
    return replace(objective, facts=replace(objective.facts, L=L, mu=L / kappa), suggestions=suggestions)


def with_home(objective: Objective, home: Window, start: Point) -> Objective:
    """A formula has no file to say where it is of interest, so its user does. Any other surface has its own."""
    if objective.home and (home, start) != (objective.home.window, objective.start):
        return _at_home(objective, home, start)
    return objective


@lru_cache(maxsize=256)  # results are shared by surface, so a class that opens one link must get one surface
def _at_home(objective: Objective, home: Window, start: Point) -> Objective:
    return replace(objective, home=Box.of(home), start=start)


@lru_cache(maxsize=256)
def typed_surface(text: str) -> Objective:
    function = Formula(text)
    named = TYPED, "Your formula", function, function.tex
    return with_exact_facts(Objective(*named, _TYPED_SCALE, _defined_start(function), home=_TYPED_SCALE))


def _defined_start(function: Formula) -> tuple[float, float]:
    """The first of a few round points where the formula has a value and a slope to follow."""
    corners = np.array([[-2, 2, 2, -2], [1.8, 1.8, -1.8, -1.8]])
    candidates = np.concatenate([corners, corners / 2, corners / 4, corners / 20], axis=1)
    with np.errstate(all="ignore"):
        slope = np.hypot(*function.grad(candidates))
    x, y = candidates[:, np.argmax(np.isfinite(slope) * (1 + (slope > 0.05) * (slope < 1e4)))]
    return float(x), float(y)
