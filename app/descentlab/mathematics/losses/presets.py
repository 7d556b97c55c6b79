"""Surfaces from formulas: the files in `surfaces/`, and what users type."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from descentlab.locations import SURFACES
from descentlab.mathematics.arrays import Point
from descentlab.mathematics.formula import Formula, evaluate
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Objective, with_exact_facts
from descentlab.mathematics.losses.window import Window

TYPED = "typed"
_TYPED_SCALE = Box((-3, -3), (3, 3))


@dataclass(frozen=True, eq=False)
class Preset:
    """One file's keys. A number under `facts` or `suggest` may be an expression in the dials."""

    name: str
    title: str
    formula: str
    window: list[float]
    start: list[float]
    format: int = 2
    teaches: str = ""
    order: int = 100
    tex: str | None = None
    minima: list[list[float]] = field(default_factory=list)
    floor: str | None = None
    dials: dict[str, float] = field(default_factory=dict)
    let: dict[str, str] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    suggest: dict[str, dict[str, Any]] = field(default_factory=dict)

    def objective(self, dials: Mapping[str, float] | None = None) -> Objective:
        return _build(self, tuple({**self.dials, **(dials or {})}.items()))


def read_preset(path: Path) -> Preset:
    return Preset(name=path.stem.lower(), **tomllib.loads(path.read_text(encoding="utf-8-sig")))


@cache
def presets() -> dict[str, Preset]:
    """In the menu's order. A teacher's folder adds to this."""
    found = sorted(map(read_preset, SURFACES.glob("*.toml")), key=lambda preset: (preset.order, preset.name))
    return {preset.name: preset for preset in found}


@lru_cache(maxsize=64)
def _build(preset: Preset, dial_items: tuple[tuple[str, float], ...]) -> Objective:
    dials = dict(dial_items)

    def numbers(table: Mapping[str, Any]) -> dict[str, Any]:
        return {key: evaluate(value, dials, key) if isinstance(value, str) else value for key, value in table.items()}

    function = Formula(preset.formula, dials, preset.let)
    objective = Objective(
        name=preset.name,
        title=preset.title,
        function=function,
        tex=preset.tex or function.tex,
        scale=Box.of(Window(*map(float, preset.window))),
        start=(float(preset.start[0]), float(preset.start[1])),
        minima=tuple((float(x), float(y)) for x, y in preset.minima),
        minima_curve=Formula(preset.floor, dials, preset.let) if preset.floor else None,
        suggestions={method: numbers(table) for method, table in preset.suggest.items()},
    )
    objective = with_exact_facts(objective)
    return replace(objective, facts=replace(objective.facts, **numbers(preset.facts)))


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
