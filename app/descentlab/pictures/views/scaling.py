"""Steps against the condition number, for the methods being compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.theory.studies import scaling
from descentlab.mathematics.theory.studies.scaling import KAPPAS, TURNED, Growth, growth
from descentlab.pictures.charts.axes import log_axis
from descentlab.pictures.charts.chart import Chart, Dots, Line, Mark
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.tasks.pausable import share

_BASELINES = ("gd", "momentum", "nesterov")  # shown beside a method that has no rival


class Curve(NamedTuple):
    growth: Growth
    look: int  # whose colour and dash it wears

    @property
    def name(self) -> str:
        return self.growth.method.label + (", turned" if self.growth.angle else "")

    @property
    def slope_text(self) -> str:
        slope = self.growth.slope
        return "none" if slope is None else f"{slope:z.2f}".replace("-", "−")


@dataclass(frozen=True)
class Findings:
    curves: tuple[Curve, ...]
    added: tuple[Method, ...]  # not among the runs, but shown for comparison
    set_up = scaling

    @property
    def slopes(self) -> dict[str, float | None]:
        return {curve.name: curve.growth.slope for curve in self.curves}

    @property
    def caption(self) -> list[str]:
        slopes = (f"{curve.name} {curve.slope_text}" for curve in self.curves)
        return [
            "Steps to cut the loss a millionfold on the ellipse, with settings chosen afresh for each κ.",
            f"Fitted slopes: {'; '.join(slopes)}.",
        ]


def draw(scene: Scene) -> DrawingTask:
    looks: dict[Method, int] = {}
    for index, run in enumerate(scene.runs):
        looks.setdefault(run.recipe.method.noiseless or run.recipe.method, scene.look_of(index))
    added = tuple(METHODS[name] for name in _BASELINES if len(looks) == 1 and METHODS[name] not in looks)
    spare = cycle([look for look in range(len(DASHES)) if look not in looks.values()] or range(len(DASHES)))
    looks |= {method: next(spare) for method in added}
    wanted = [(method, 0.0, look) for method, look in looks.items()]
    # A method that scales x and y apart has an easy time on an ellipse that lies along them.
    wanted += [(method, TURNED, next(spare)) for method in looks if method.is_adaptive]

    curves: tuple[Curve, ...] = ()
    for item in scene.cache.drafts("scaling", tuple(wanted), lambda: _curves(wanted)):
        if not isinstance(item, tuple):
            yield item
        elif len(curves := item) < len(wanted):
            yield DrawnView([_chart(curves)], Findings(curves, added))
    return DrawnView([_chart(curves)], Findings(curves, added))


def _curves(wanted: Sequence[tuple[Method, float, int]]) -> Iterator[float | tuple[Curve, ...]]:
    curves: tuple[Curve, ...] = ()
    for index, (method, angle, look) in enumerate(wanted):
        yield curves
        curves += (Curve((yield from share(growth(method, angle), index, len(wanted))), look),)
    yield curves


def _chart(curves: Sequence[Curve]) -> Chart:
    marks: list[Mark] = []
    for curve in curves:
        steps = [trial.steps or np.nan for trial in curve.growth.trials]
        color = run_color(curve.look)
        marks += [
            Line(KAPPAS, steps, color, curve.name, width=2, dash=DASHES[curve.look]),
            Dots(KAPPAS, steps, color),
        ]
    # Only their slopes mean anything, so they are set where they keep clear of the usual curves.
    ends = np.array([KAPPAS[0], KAPPAS[-1]])
    marks += [
        Line(ends, 10 * ends, "muted", "slope 1", width=1, dash=(3, 3)),
        Line(ends, np.sqrt(ends), "muted", "slope ½", width=1, dash=(3, 3)),
    ]
    x_axis = log_axis("condition number κ", KAPPAS[0] / 1.2, KAPPAS[-1] * 1.2, snug=True)
    y_axis = log_axis("steps", 0.7, 12 * KAPPAS[-1], snug=True)
    return Chart(x_axis, y_axis, marks, "Steps against the condition number on log-log axes, beside slopes 1 and ½.")
