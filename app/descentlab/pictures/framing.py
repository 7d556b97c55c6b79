"""Windows that bring the start and the runs into view."""

import math
from collections.abc import Sequence

import numpy as np

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.pictures.landscape import visible
from descentlab.pictures.scene import Scene

_SETTLED = (Outcome.MINIMUM, Outcome.SADDLE, Outcome.MAXIMUM, Outcome.NOISE_FLOOR)
_RUNAWAY = (Outcome.DIVERGED, Outcome.UNBOUNDED)
_MARGIN = 0.15  # of the extent, on each side


def is_out_of_view(scene: Scene) -> bool:
    """The start is outside the picture, or the end of a run that has settled."""
    points = [scene.experiment.start, *(run.path[-1] for run in scene.runs if run.outcome in _SETTLED)]
    return not visible(scene.plane, scene.experiment.window, scene.aspect).contains(np.transpose(points)).all()


def round_runs(plane: Plane, start: Point, runs: Sequence[Run]) -> Window:
    """Runaways are left out, since beside them nothing else could be seen."""
    return _round(plane, np.vstack([start, *(run.path for run in runs if run.outcome not in _RUNAWAY)]))


def round_start(plane: Plane, start: Point, aspect: float) -> Window:
    """The surface's own window, grown if the start is outside it."""
    own = plane.window
    if visible(plane, own, aspect).contains(np.array(start)):
        return own
    return _round(plane, np.array([start, (own.left, own.bottom), (own.right, own.top)]))


def frame_start(experiment: Experiment, aspect: float, last_start: Point | None = None) -> None:
    """Bring the start into view, unless somebody chose the window. One that was made for `last_start` is nobody's."""
    plane = experiment.loaded.plane
    if experiment.window in (plane.window, last_start and round_start(plane, last_start, aspect)):
        experiment.update({"window": round_start(plane, experiment.start, aspect)})


def _round(plane: Plane, points: Array) -> Window:
    """No smaller than the surface's own window, and with edges of few digits, which keep the link short."""
    edges: list[float] = []
    finite = points[np.isfinite(points).all(axis=1)]
    for values, least in zip(finite.T, (plane.window.width, plane.window.height), strict=True):
        low, high = float(values.min()), float(values.max())
        middle = (low + high) / 2
        half = max((0.5 + _MARGIN) * (high - low), least / 2, 1e-6 * abs(middle))
        digits = 1 - math.floor(math.log10(half))
        edges += round(middle - half, digits), round(middle + half, digits)
    return Window(*edges)
