"""Windows that bring the start and the runs into view."""

from collections.abc import Sequence

import numpy as np

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.parameter_types import Coordinates
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.plane import Plane, Slice
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.numerals import rounded, rounded_at
from descentlab.pictures.charts.axes import finite_range
from descentlab.pictures.landscape import visible
from descentlab.pictures.scene import Scene

_SETTLED = (Outcome.MINIMUM, Outcome.SADDLE, Outcome.MAXIMUM, Outcome.NOISE_FLOOR)
_MARGIN = 0.15  # of the extent, on each side


def is_out_of_view(scene: Scene) -> bool:
    """The start is outside the picture, or the end of a run that has settled."""
    points = [*scene.experiment.starts(), *(run.path[-1] for run in scene.runs if run.outcome in _SETTLED)]
    places = scene.plane.places_of(np.transpose(points))
    shown = visible(scene.plane, scene.window, scene.aspect).contains(places)
    return not (shown | np.isnan(places[1])).all()


def window_around_runs(plane: Plane, starts: Point | Sequence[Point], runs: Sequence[Run]) -> Window:
    """Runaways are left out, since beside them nothing else could be seen."""
    if isinstance(plane, Slice):  # its own window is fitted to them
        return plane.window
    return _window_around(plane, np.vstack([starts, *(run.path for run in runs if not run.outcome.is_runaway)]))


def _window_around_starts(plane: Plane, starts: Sequence[Point], aspect: float) -> Window:
    """The surface's own window, grown if a start is outside it."""
    own = plane.window
    if isinstance(plane, Slice) or visible(plane, own, aspect).contains(plane.places_of(np.transpose(starts))).all():
        return own
    return _window_around(plane, np.array([*starts, *plane.box_in(own)]))


def frame_start(experiment: Experiment, aspect: float, last_starts: Sequence[Point] = ()) -> None:
    """Bring the starts into view, unless somebody chose the window. One made for `last_starts` is nobody's."""
    plane = experiment.loaded.plane
    if experiment.window in (plane.window, last_starts and _window_around_starts(plane, last_starts, aspect)):
        experiment.update({"window": _window_around_starts(plane, experiment.starts(), aspect)})


def home_window(experiment: Experiment, aspect: float) -> Window:
    """What "Restore view" returns to: the window that somebody chose, or else one that shows the starts."""
    plane, home = experiment.loaded.plane, experiment.loaded.home
    return _window_around_starts(plane, experiment.starts(), aspect) if home == plane.window else home


def _window_around(plane: Plane, points: Array) -> Window:
    """No smaller than the surface's own window, and with edges of few digits, which keep the link short."""
    edges: list[float] = []
    finite = points[np.isfinite(points).all(axis=1)]
    if finite.shape[1] == 1:
        return _window_on_curve(plane, finite[:, 0])
    for values, least in zip(finite.T, (plane.window.width, plane.window.height), strict=True):
        low, high = float(values.min()), float(values.max())
        middle = (low + high) / 2
        half = max((0.5 + _MARGIN) * (high - low), least / 2, 1e-6 * abs(middle))
        edges += rounded_at(middle - half, half), rounded_at(middle + half, half)
    return Window(*edges)


def _window_on_curve(plane: Plane, x: Array) -> Window:
    """As wide on the far side of the middle as on the near, since that is where a long step lands."""
    own = plane.window
    if not ((own.left <= x) & (x <= own.right)).all():
        middle = own.centre[0]
        half = rounded(float(min(1.5 * abs(x - middle).max(), Coordinates.farthest)), 2)
        own = plane.window_on(Box((middle - half,), (middle + half,)))
    loss = plane.places_of(x[None])[1]
    low, high = finite_range([loss[abs(loss) < Coordinates.farthest / 2], [own.bottom, own.top]]) or (0.0, 1.0)
    room = _MARGIN * (high - low)
    return own._replace(bottom=low - room * (low < own.bottom), top=high + room * (high > own.top))
