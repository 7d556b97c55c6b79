"""The landscape: contours, minima, and the runs across them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from descentlab.mathematics.arrays import Point
from descentlab.mathematics.judging.minima_search import find_minima
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Breakdown, Run
from descentlab.numerals import numeral
from descentlab.pictures.charts.axes import linear_axis
from descentlab.pictures.charts.chart import Chart, Dots, Line, Mark, Track
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.contours import contours, zero_curve
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task
from descentlab.tasks.shared_cache import SharedCache

_MARGIN = 1.3  # contours reach past the picture, so that a short pan uncovers nothing blank
_ASPECT_RATIO_STEP = 1.3  # as wide as the browser's tolerance, so that learning the exact shape moves no contour
_minima: SharedCache[tuple[Point, ...]] = SharedCache(64)
_minimum_marks: SharedCache[list[Mark]] = SharedCache(64)


def visible(plane: Plane, window: Window, aspect: float) -> Window:
    """The window, widened to fill a picture of this shape with equal scales."""
    if not plane.equal_scales:
        return window
    return window.resized(max(window.width, window.height * aspect), max(window.height, window.width / aspect))


def found_minima(objective: Objective, window: Window) -> Task[tuple[Point, ...]]:
    """Local minima by numerical search, where nothing is proved."""
    if objective.minima or objective.minima_curve or objective.quadratic or objective.rows:
        return ()
    return (yield from _minima.get(objective, window, lambda: find_minima(objective.function, window)))


def landscape(scene: Scene) -> Task[Chart]:
    objective, window = scene.objective, scene.experiment.window
    # Pictures of nearly the same shape share their contours.
    steps = round(math.log(scene.aspect / Scene.aspect, _ASPECT_RATIO_STEP))
    shown = visible(scene.plane, window, Scene.aspect * _ASPECT_RATIO_STEP**steps)
    covers = shown.resized(_MARGIN * shown.width, _MARGIN * shown.height)
    background = yield from contours(objective, scene.plane, shown, covers)
    marks = [*(yield from _minimum_marks.get(objective, covers, lambda: _mark_minima(objective, shown, covers)))]
    for index in sorted(range(len(scene.runs)), key=lambda index: index == scene.selected):
        marks += _mark_run(scene, index)
    x, y = map(numeral, scene.experiment.start)
    across, up = scene.axis_names
    return Chart(
        linear_axis(across, window.left, window.right, snug=True),
        linear_axis(up, window.bottom, window.top, snug=True),
        marks,
        f"Contours of {objective.title}, with runs from ({x}, {y}).",
        background,
        scene.plane.equal_scales,
        aspect=scene.aspect,
    )


def _mark_minima(objective: Objective, shown: Window, covers: Window) -> Task[list[Mark]]:
    marks: list[Mark] = []
    if objective.minima_curve:
        x, y = zero_curve(objective.minima_curve, covers)
        marks.append(Line(x, y, "white", "minima", width=2.5))
    if objective.minima:
        x, y = np.transpose(objective.minima)
        marks.append(Dots(x, y, "white", "minimum", radius=8, shape="ring"))
    if found := (yield from found_minima(objective, shown)):
        x, y = np.transpose(found)
        marks.append(Dots(x, y, "white", "minimum (found, not proved)", radius=8, shape="dashed-ring"))
    return marks


def _mark_run(scene: Scene, index: int) -> Sequence[Mark]:
    run, color = scene.runs[index], run_color(index)
    steps = thinned(*run.path.T)
    x, y = run.path[steps].T
    name = scene.names[index] if len(scene.runs) > 1 else ""
    track = Track(x, y, color, name, steps=steps, dash=DASHES[index], dotted=True)
    if index == scene.selected:
        track = replace(track, selected=True, exit_words="out of view", whole=run.path)
    return [*_mark_breakdown(run, color), track]


def _mark_breakdown(run: Run, color: str) -> list[Mark]:
    """The step that could not be taken, where it has a place on the plane."""
    if run.beyond is None or run.stopped_by != Breakdown.DOMAIN:
        return []
    x, y = np.array([run.path[-1], run.beyond]).T
    return [Line(x, y, color, dash=(2, 4)), Dots(x[1:], y[1:], color, "undefined here", radius=5, shape="cross")]
