"""The landscape: contours, minima, and the runs across them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from descentlab.experiment.run_names import short_names
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.judging.minima_search import find_minima
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Breakdown, Run
from descentlab.numerals import coordinates
from descentlab.pictures.charts.axes import linear_axis
from descentlab.pictures.charts.chart import Chart, Contours, Dots, Line, Mark, Track
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.contours import contours, rough_side, zero_curve
from descentlab.pictures.curve import curve, tangent
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task
from descentlab.tasks.shared_cache import SharedCache

_POINTS_COMPARED = 30
_MARGIN = 1.3  # contours reach past the picture, so that a short pan uncovers nothing blank
_ASPECT_RATIO_STEP = 1.3  # as wide as the browser's tolerance, so that learning the exact shape moves no contour
_minima: SharedCache[tuple[Point, ...]] = SharedCache(64)
_still_marks: SharedCache[list[Mark]] = SharedCache(64)


def visible(plane: Plane, window: Window, aspect: float) -> Window:
    """The window, widened to fill a picture of this shape with equal scales."""
    if not plane.equal_scales:
        return window
    return window.resized(max(window.width, window.height * aspect), max(window.height, window.width / aspect))


def found_minima(objective: Objective, box: Box) -> Task[tuple[Point, ...]]:
    """Local minima by numerical search, where nothing is proved."""
    if objective.minima or objective.minima_curve or objective.quadratic or objective.rows or objective.dimension > 2:
        return ()
    return (yield from _minima.get(objective, box, lambda: find_minima(objective.function, box)))


def landscape(scene: Scene) -> Task[Chart]:
    objective, window = scene.objective, scene.window
    shown, covers = _extent(scene)
    is_curve = objective.dimension == 1
    background = None if is_curve else (yield from _contours(scene, shown, covers))
    still = partial(_mark_loss, objective, scene.plane, shown, covers)
    marks = [*(yield from _still_marks.get(objective, (scene.plane, covers), still))]
    marks += [tangent(scene.run, window, scene.color)] if is_curve else []
    bows = _bows(scene.runs, scene.plane, window)
    names = short_names([run.recipe for run in scene.runs], objective.rows, briefest=True)
    for index in scene.drawing_order:
        name = names[index] if len(names) > 1 or scene.run.recipe.label else ""
        marks += _mark_run(scene, index, (yield from scene.projection(index)).places, name, bows[index])
    sliced = f" {scene.slice_caption}" * scene.is_sliced
    (across, up), start = scene.axis_names, " and ".join(map(coordinates, dict.fromkeys(scene.experiment.starts())))
    return Chart(
        linear_axis(across, window.left, window.right, snug=True),
        linear_axis(up, window.bottom, window.top, snug=True),
        _without_previews(marks) if scene.viewing.withholds_the_ending else marks,
        f"{'The curve' if is_curve else 'Contours'} of {objective.title}, with runs from {start}.{sliced}",
        background,
        scene.plane.equal_scales,
        aspect=scene.aspect,
        is_curve=is_curve,
    )


def is_rough(scene: Scene) -> bool:
    """Whether the landscape or the 3D surface may be only a stand-in."""
    return _lacks_contours(scene) or (scene.is_3d and _may_be_rough(scene))


def _may_be_rough(scene: Scene) -> bool:
    return scene.is_rough and rough_side(scene.objective, scene.plane) is not None


def _lacks_contours(scene: Scene) -> bool:
    return _may_be_rough(scene) and not scene.cache.latest("contours", (scene.objective, scene.plane, *_extent(scene)))


def _extent(scene: Scene) -> tuple[Window, Window]:
    """What is shown, and what the contours cover. Pictures of nearly the same shape share their contours."""
    steps = round(math.log(scene.aspect / Scene.aspect, _ASPECT_RATIO_STEP))
    shown = visible(scene.plane, scene.window, Scene.aspect * _ASPECT_RATIO_STEP**steps)
    return shown, shown.resized(_MARGIN * shown.width, _MARGIN * shown.height)


def _contours(scene: Scene, shown: Window, covers: Window) -> Task[Contours]:
    """Once begun, the proper ones go on from request to request, and once made they are never rough again."""
    inputs = scene.objective, scene.plane, shown, covers
    if _lacks_contours(scene):
        return (yield from scene.cache.shared("rough contours", inputs, partial(contours, *inputs, rough=True)))
    return (yield from scene.cache.shared("contours", inputs, partial(contours, *inputs)))


def _mark_loss(objective: Objective, plane: Plane, shown: Window, covers: Window) -> Task[list[Mark]]:
    """The minima, and for one variable the curve itself."""
    marks: list[Mark] = (yield from curve(objective.function, shown)) if objective.dimension == 1 else []
    color = "muted" if marks else "white"
    if objective.minima_curve and objective.dimension == 2:
        x, y = zero_curve(objective.minima_curve, covers)
        marks.append(Line(x, y, color, "minima", width=2.5))
    if objective.minima:
        x, y = plane.places_of(np.transpose(objective.minima))
        if all(map(plane.holds, objective.minima)):
            marks.append(Dots(x, y, color, "minimum", radius=8, shape="ring"))
        else:
            marks.append(Dots(x, y, color, "minimum (off the slice)", radius=8, shape="dashed-ring"))
    if found := (yield from found_minima(objective, plane.box_in(shown))):
        x, y = plane.places_of(np.transpose(found))
        marks.append(Dots(x, y, color, "minimum (found, not proved)", radius=8, shape="dashed-ring"))
    return marks


def _bows(runs: Sequence[Run], plane: Plane, window: Window) -> list[float]:
    """On a curve every run hops. On a surface only those do that a straight line would hide under one another.

    A longer first step bows further, so that the arcs nest and do not cross.
    """
    with np.errstate(all="ignore"):
        strides = [np.abs(np.diff(run.path[:2], axis=0)).sum() for run in runs]
    ranks = np.argsort(np.argsort(strides, kind="stable")).tolist()
    if runs[0].objective.dimension == 1:
        return [0.2 + 0.01 * rank for rank in ranks]
    bows = [0.0] * len(runs)
    early = [plane.places_of(run.path[:_POINTS_COMPARED].T).T / [window.width, window.height] for run in runs]
    with np.errstate(all="ignore"):
        for first, second in combinations(range(len(runs)), 2):
            if _lies_along(early[first], early[second]) or _lies_along(early[second], early[first]):
                for index in (first, second):
                    bows[index] = (-1) ** ranks[index] * (0.2 + 0.08 * (ranks[index] // 2))
    return bows


def _lies_along(points: Array, path: Array) -> bool:
    """Nearly all of the way that `points` go is within a line's width of `path`."""
    if min(len(points), len(path)) < 2:
        return False
    hops, offsets = np.diff(path, axis=0), points[1:, None] - path[:-1]
    shares = np.clip(np.nan_to_num((offsets * hops).sum(axis=-1) / (hops * hops).sum(axis=-1)), 0, 1)
    near = np.linalg.norm(offsets - shares[..., None] * hops, axis=-1).min(axis=1) < 0.004
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=-1)
    return bool(lengths @ near > 0.85 * lengths.sum())


def _mark_run(scene: Scene, index: int, places: Array, name: str, bow: float) -> Sequence[Mark]:
    run, look = scene.runs[index], scene.look_of(index)
    color = run_color(look)
    steps = thinned(*places[: run.objective.dimension])
    x, y = places[:, steps]
    track = Track(
        x, y, color, name, steps=steps, dash=DASHES[look], dotted=True, bow=bow, hops=run.objective.dimension == 1
    )
    if index == scene.selected:
        exit_words = "out of view" if run.is_finished else ""  # it may yet come back
        track = replace(track, selected=True, exit_words=exit_words, whole=places.T)
    is_apart = (run.path[0] != scene.run.path[0]).any()  # the selected run's start has the handle
    start = [Dots(x[:1], y[:1], color, radius=7, shape="ring")] if is_apart else []
    return [*start, *_mark_breakdown(run, scene.plane, color), track]


def _without_previews(marks: Sequence[Mark]) -> list[Mark]:
    """For "predict how it ends": a run shows only as far as it has been played."""
    return [replace(mark, previewed=False) if isinstance(mark, Track) else mark for mark in marks]


def _mark_breakdown(run: Run, plane: Plane, color: str) -> list[Mark]:
    """The step that could not be taken, where it has a place on the plane."""
    if run.beyond is None or run.stopped_by != Breakdown.DOMAIN:
        return []
    x, y = plane.places_of(np.array([run.path[-1], run.beyond]).T)
    words = "undefined here" if plane.holds(tuple(run.beyond)) else "undefined (off the slice)"
    y = np.where(np.isnan(y), y[0], y)  # on a curve, level with where it left
    return [Line(x, y, color, dash=(2, 4)), Dots(x[1:], y[1:], color, words, radius=5, shape="cross")]
