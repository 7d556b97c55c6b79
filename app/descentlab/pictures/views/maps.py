"""Maps over settings and over starts. A click on a cell makes that cell's run."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.theory.guarantees.stability import Stability, misses_the_steepest, stability
from descentlab.mathematics.theory.studies.maps import SIDE, Map, Span, settings_spans, start_spans, survey
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis, log_axis, signed_axis
from descentlab.pictures.charts.chart import Chart, Dots, Line, Mark, Raster
from descentlab.pictures.curve import curve
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.pictures.views.map_colors import Key, paint
from descentlab.tasks.pausable import finish, share, then_result
from descentlab.tasks.session_cache import AsJob

_LABELS = {"eta": "learning rate η", "beta": "momentum β"}
_MOST_RINGS = 8
_Painted: TypeAlias = tuple[Map, Raster, Key]


@dataclass(frozen=True, eq=False)
class Findings:
    map: Map
    exact: Stability | str | None  # on a map of settings: the exact theory, or why there is none
    raster: Raster
    key: Key
    spared: bool  # the start has no slope in the direction that sets the exact edge

    @property
    def of_starts(self) -> bool:
        return self.exact is None

    @property
    def fastest(self) -> tuple[dict[str, Any], int] | None:
        """The settings of the cell that is stopped at a minimum soonest, and its steps."""
        cell = self.map.fastest
        return cell and (self.map.settings(*cell), int(self.map.steps[cell]))

    @property
    def stopped_short(self) -> bool:
        """The stopping rule ends more runs away from a minimum than at one."""
        fired = self.map.fired
        return bool((fired & self.map.ended(Outcome.UNFINISHED)).sum() > fired.sum() / 2)


def draw(scene: Scene) -> DrawingTask:
    objective, recipe, theme = scene.objective, scene.run.recipe, scene.viewing.theme
    where: Box | Point
    # What the map varies is left out of its inputs, so that changing it costs nothing.
    if (scene.viewing.map == "starts" or not recipe.method.has_eta) and objective.dimension <= 2:
        name, where = "start map", scene.plane.box_in(scene.experiment.window)
    else:
        name, where = "settings map", tuple(scene.run.path[0].tolist())
        recipe = replace(recipe, eta=1.0, beta=0.0, eta_of_k=None)
    inputs = objective, recipe, where, theme
    for item in scene.cache.drafts(name, inputs, partial(_findings, *inputs, scene.cache.as_job)):
        if not isinstance(item, Findings):
            yield item
        elif item.map.final:
            return _view(scene, item)
        else:
            yield _view(scene, item)
    raise AssertionError("A survey ends with its final map.")


def _findings(
    objective: Objective, recipe: Recipe, where: Box | Point, theme: str, as_job: AsJob
) -> Iterator[float | Findings]:
    if isinstance(where, Box):
        exact, start, spans = None, objective.start, start_spans(where)
    else:
        exact, start, spans = stability(objective, recipe), where, settings_spans(objective, recipe)
    spared = not isinstance(where, Box) and misses_the_steepest(objective, recipe, where)
    for item in then_result(as_job(partial(_painted, objective, recipe, start, spans, theme), has_drafts=True)):
        yield Findings(item[0], exact, item[1], item[2], spared) if isinstance(item, tuple) else item


def _painted(
    objective: Objective, recipe: Recipe, start: Point, spans: tuple[Span, ...], theme: str
) -> Generator[float | _Painted, None, _Painted]:
    progress = 0.0
    for item in survey(objective, recipe, start, spans):
        if isinstance(item, Map):
            raster, key = yield from share(paint(item, theme), int(99 * progress), 100)
            if item.final:
                return item, raster, key
            yield item, raster, key
        else:
            yield (progress := float(item))
    raise AssertionError("A survey ends with its final map.")


def _view(scene: Scene, findings: Findings) -> DrawnView:
    along_one, over_two = (_curve_chart, _starts_chart) if findings.of_starts else (_eta_chart, _plane_chart)
    draw = over_two if findings.map.spans[1:] else along_one
    return DrawnView([draw(scene, findings)], findings)


def _axis(span: Span, label: str = "") -> Axis:
    label = label or _LABELS[span.name]
    if span.logarithmic:
        return log_axis(label, 10**span.low, 10**span.high, snug=True)
    return linear_axis(label, span.low, span.high, snug=True)


def _here(scene: Scene, x: float, y: float, label: str) -> list[Mark]:
    """Ringed in white and ink, so that it shows on any cell."""
    return [
        Dots([x], [y], "ink", label, radius=7),
        Dots([x], [y], "paper", radius=6),
        Dots([x], [y], scene.color, radius=4.5),
    ]


def _this_run(scene: Scene, up: float) -> list[Mark]:
    """An η that is an expression in k has no place among the map's."""
    recipe = scene.run.recipe
    return [] if recipe.eta_of_k else _here(scene, recipe.eta, up, "this run")


def _starts_chart(scene: Scene, findings: Findings) -> Chart:
    cells = findings.map
    marks: list[Mark] = []
    if points := [points[0] for points in cells.minima if len(points) == 1]:
        x, y = np.transpose(points)
        few, dark = len(points) <= _MOST_RINGS, "ink" if scene.viewing.theme == "light" else "paper"
        marks.append(Dots(x, y, dark, radius=5, shape="ring") if few else Dots(x, y, dark, radius=1.5))
    across, up = scene.run.path[0]
    marks += _here(scene, across, up, "start")
    x_axis, y_axis = map(_axis, cells.spans, scene.plane.names)
    description = "A map over start points of which minimum is reached, and in how many steps."
    return Chart(x_axis, y_axis, marks, description, findings.raster, scene.plane.equal_scales, cells.settings_at)


def _curve_chart(scene: Scene, findings: Findings) -> Chart:
    """The loss of one variable. A strip below shows how the run from each start ends."""
    cells, window, run = findings.map, scene.experiment.window, scene.run
    y_axis, strip = _above_strip(linear_axis(scene.plane.names[1], window.bottom, window.top, snug=True), findings)
    marks = finish(curve(scene.objective.function, window)) + _here(scene, run.path[0, 0], run.loss[0], "start")
    description = "The loss, over a strip that shows which minimum each start reaches, and in how many steps."
    return Chart(_axis(cells.spans[0], scene.plane.names[0]), y_axis, marks, description, strip, pick=cells.settings_at)


def _above_strip(y_axis: Axis, findings: Findings) -> tuple[Axis, Raster]:
    """The axis with room at its foot, and the map's one row as a strip there."""
    height = (y_axis.high - y_axis.low) / 9
    y_axis = replace(y_axis, low=y_axis.low - 1.5 * height)
    covers = findings.raster.covers._replace(bottom=y_axis.low, top=y_axis.low + height)
    return y_axis, Raster(findings.raster.pixels[: SIDE // 12], covers)


def _plane_chart(scene: Scene, findings: Findings) -> Chart:
    cells, exact, recipe = findings.map, findings.exact, scene.run.recipe
    marks: list[Mark] = []
    if isinstance(exact, Stability):
        betas = np.linspace(0, 1, 41)
        etas, roomy = exact.largest_eta(betas), min(0.1, 0.9, key=exact.largest_eta)
        marks.append(Line(etas, betas, "bad", width=2))
        marks.append(Dots([exact.largest_eta(roomy) + etas.max() / 40], [roomy], "bad", "exact edge", radius=0))
        if best := exact.optimum:
            marks.append(
                Dots([best.settings["eta"]], [best.settings["beta"]], "ink", "best rate", radius=5, shape="ring")
            )
    marks += _this_run(scene, recipe.beta)
    x_axis, y_axis = map(_axis, cells.spans)
    description = "A map over η and β of the steps needed to reach a minimum."
    return Chart(x_axis, y_axis, marks, description, findings.raster, pick=cells.settings_at)


def _eta_chart(scene: Scene, findings: Findings) -> Chart:
    """Steps against η or, if the rule stops no run at a minimum, the last loss. A strip below shows how runs end."""
    cells, exact, run = findings.map, findings.exact, scene.run
    f_star = scene.objective.facts.f_star
    if cells.fastest:
        heights = np.where(cells.fired & cells.ended(Outcome.MINIMUM), np.maximum(cells.steps, 1), np.nan)[0]
        own, y_axis = max(run.steps, 1), log_axis("steps to the minimum", np.nanmin(heights), np.nanmax(heights))
        own_shows = run.outcome is Outcome.MINIMUM and run.stopped_by != "budget"
    else:
        shown = ~(cells.ended(Outcome.DIVERGED) | cells.ended(Outcome.UNBOUNDED) | cells.ended(Outcome.UNDEFINED))
        heights, own = np.where(shown, cells.loss - (f_star or 0), np.nan)[0], run.loss[-1] - (f_star or 0)
        y_axis, own_shows = _loss_axis(heights, f_star is not None), run.outcome is not Outcome.DIVERGED
    y_axis, strip = _above_strip(y_axis, findings)
    upright = [y_axis.value_at(y_axis.low), y_axis.value_at(y_axis.high)]

    marks: list[Mark] = [Line(cells.axes["eta"], heights, "ink"), Dots(cells.axes["eta"], heights, "ink", radius=1)]
    if isinstance(exact, Stability):
        marks.append(Line([exact.largest_eta(0.0)] * 2, upright, "bad", exact.edge, width=2))
        if best := exact.optimum:
            marks.append(Line([best.settings["eta"]] * 2, upright, "good", "best rate", dash=(4, 3)))
    height = float(y_axis.place(own))
    if not (own_shows and strip.covers.top <= height <= y_axis.high):
        height = strip.covers.centre[1]
    marks += _this_run(scene, y_axis.value_at(height))
    return Chart(_axis(cells.spans[0]), y_axis, marks, f"{y_axis.label} against η.", strip, pick=cells.settings_at)


def _loss_axis(heights: Array, are_gaps: bool) -> Axis:
    if are_gaps and (reach := finite_range([heights], positive=True)):
        low, high = reach
        return log_axis("f − f* at the end", low, high, with_zero=bool((heights <= 0).any()))
    return signed_axis("f − f* at the end" if are_gaps else "loss at the end", *finite_range([heights]) or (0.0, 1.0))
