"""Nesterov's lower bound on the loss chart, and which runs it covers."""

from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.theory.guarantees.lower_bound import GapFloor, lower_bound
from descentlab.pictures.charts.axes import Axis
from descentlab.pictures.charts.chart import Area, Line, Mark
from descentlab.pictures.scene import Scene


@dataclass(frozen=True)
class Coverage:
    bound: GapFloor | None  # None if it covers no run
    covered: tuple[str, ...]
    exempt: tuple[tuple[str, str], ...]  # each other run's name, and the reason

    @property
    def sentences(self) -> list[str]:
        said = [f"The lower bound does not cover {name}: {reason}." for name, reason in self.exempt]
        if not self.bound:
            return said
        why = "From 0, each gradient reaches only one more variable"
        return [f"{why}, so {', '.join(self.covered)} cannot go below the lower bound.", *said]

    def marks(self, across: Axis, up: Axis) -> list[Mark]:
        """Steps never outnumber evaluations, so it holds whichever of them the axis counts."""
        if not self.bound:
            return []
        k = np.arange(across.scale == "log", min(self.bound.dimension - 1, int(across.value_at(across.high))) + 1)
        heights, bottom = self.bound.at(k), up.value_at(up.low)
        under = np.append(k, [k[-1], k[0]]), np.append(np.maximum(heights, bottom), [bottom, bottom])
        return [Area(*under, "muted", alpha=0.16), Line(k, heights, "ink", "lower bound", width=1)]


def coverage(scene: Scene) -> Coverage | None:
    """None on a loss that the bound is not about."""
    named = [(name, lower_bound(run)) for name, run in zip(scene.names, scene.runs, strict=True)]
    if named[0][1] is None:
        return None
    bound = next((each for _, each in named if isinstance(each, GapFloor)), None)
    covered = tuple(name for name, each in named if isinstance(each, GapFloor))
    return Coverage(bound, covered, tuple((name, each) for name, each in named if isinstance(each, str)))
