"""Losses made from a formula: one that a user types, and the ellipse on which methods are compared."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from descentlab.mathematics.arrays import Point, norm
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.vocabulary import VARIABLES
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Facts, Objective, with_exact_facts

TYPED = "typed"


def ellipse(kappa: float, L: float, angle: float) -> Objective:
    """The surface of that name, for studies that need it without reading its file."""
    axes = {"u": "x cos(angle pi/180) + y sin(angle pi/180)", "v": "y cos(angle pi/180) - x sin(angle pi/180)"}
    function = Formula(
        "1/2 (mu u^2 + L v^2)", {"kappa": kappa, "L": L, "angle": angle}, {"mu": "L/kappa"} | axes, VARIABLES
    )
    scale = Box((-2.6, -2.6), (2.6, 2.6))
    objective = with_exact_facts(Objective("ellipse", "Ellipse", function, function.tex, scale, (-2.0, 1.8)))
    suggestions = {"all": {"eta": 1.8 / L}, "nesterov-schedule": {"eta": 0.9 / L}}  # where a search for η begins
    return replace(objective, facts=replace(objective.facts, L=L, mu=L / kappa), suggestions=suggestions)


def with_home(objective: Objective, home: Box, start: Point) -> Objective:
    """A formula has no file to say where it is of interest, so its user does. Any other surface has its own."""
    if objective.home and (home, start) != (objective.home, objective.start):
        return _at_home(objective, home, start)
    return objective


@lru_cache(maxsize=256)  # results are shared by surface, so a class that opens one link must get one surface
def _at_home(objective: Objective, home: Box, start: Point) -> Objective:
    return replace(objective, home=home, start=start)


@lru_cache(maxsize=256)
def typed_surface(text: str, is_surface: bool = False) -> Objective:
    """A formula in one letter is a curve, unless it `is_surface`."""
    function = Formula(text).as_surface() if is_surface else Formula(text)
    variables = function.variables
    scale, named = Box.around((0,) * len(variables), 6.0), (TYPED, "Your formula", function, function.tex)
    facts = Facts(convex=not function.is_quadratic and function.is_convex)
    return with_exact_facts(Objective(*named, scale, _defined_start(function), variables, facts, home=scale))


def _defined_start(function: Formula) -> Point:
    """The first of a few round points where the formula has a value and a slope to follow."""
    corners = np.resize([[-2, 2, 2, -2], [1.8, 1.8, -1.8, -1.8], [1.5, 1.5, -1.5, -1.5]], (len(function.variables), 4))
    candidates = np.concatenate([corners, corners / 2, corners / 4, corners / 20], axis=1)
    with np.errstate(all="ignore"):
        slope = norm(function.grad(candidates))
    return tuple(candidates[:, np.argmax(np.isfinite(slope) * (1 + (slope > 0.05) * (slope < 1e4)))].tolist())
