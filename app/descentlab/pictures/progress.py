"""Charts of one quantity along the runs."""

from collections.abc import Sequence

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis, log_axis, signed_axis
from descentlab.pictures.charts.chart import Track
from descentlab.pictures.charts.palette import DASHES
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.scene import Scene

_ACROSS = {"steps": "step k", "evaluations": "gradient and function evaluations", "epochs": "epochs"}
DEEPEST, HIGHEST = 1e-18, 1e6  # of the first value: how far one run may stretch the axis that others share
_HEADROOM, _RUNAWAY = 2, 1e4  # the same on a linear axis: beside runs that settle, and where none does


def counted_across(scene: Scene) -> str:
    """Only a fit has epochs."""
    return "steps" if scene.viewing.axis == "epochs" and not scene.objective.rows else str(scene.viewing.axis)


def effort(scene: Scene, run: Run) -> Array | Integers:
    """What the foot of the chart counts, at each iterate."""
    if scene.viewing.axis == "epochs" and run.epochs is not None:
        return run.epochs
    return run.evaluations if scene.viewing.axis == "evaluations" else np.arange(run.steps + 1)


def places_of_steps(scene: Scene, run: Run, steps: Integers) -> Array:
    across = effort(scene, run)[steps].astype(float)
    if scene.viewing.chart_scale == "log-log":
        across[across == 0] = np.nan  # a log axis has no place for the start
    return across


def effort_axis(scene: Scene) -> Axis:
    label, efforts = _ACROSS[counted_across(scene)], [effort(scene, run) for run in scene.runs]
    # While a run is being made, the axis has room for the rest of it.
    shares = [1.0 if run.is_finished else run.recipe.steps / max(run.steps, 1) for run in scene.runs]
    most = max(round(float(each[-1]) * share, 6) for each, share in zip(efforts, shares, strict=True))
    if scene.viewing.chart_scale == "log-log":
        return log_axis(label, min([1.0, *(float(each[1]) for each in efforts if each[1:].any())]), max(most, 10))
    if counted_across(scene) == "epochs" and 0 < most < 4:
        return linear_axis(label, 0, most)
    return linear_axis(label, 0, max(most, 4), whole=True)


def _without_diverged(scene: Scene, series: Sequence[Array]) -> list[Array]:
    return [each for each, run in zip(series, scene.runs, strict=True) if run.outcome is not Outcome.DIVERGED]


def plain_axis(scene: Scene, label: str, series: Sequence[Array], *, up_to: float = 0.0) -> Axis:
    """A linear axis, given one series for each run. One that diverges leaves it, rather than flatten the others."""
    low, high = finite_range(series) or (0.0, 1.0)
    calm = _without_diverged(scene, series)
    least, most = finite_range([*calm, *(each[: 1 if calm else 2] for each in series)]) or (low, high)
    room = ((most - least) or abs(most)) * (_HEADROOM - 1 if calm else _RUNAWAY)
    low, high = max(low, least - room), min(high, most + room)
    high = max(high, min(up_to, _HEADROOM * high)) if up_to else high
    return linear_axis(label, 0.0 if 0 < low < high / 4 else low, high)


def decay_axis(scene: Scene, label: str, series: Sequence[Array], *, up_to: float = 0.0) -> Axis:
    """For a quantity that should fall to zero, given one series for each run. A log axis reaches `up_to`."""
    if scene.viewing.chart_scale == "linear":
        return plain_axis(scene, label, series, up_to=up_to)
    own = series[scene.selected]
    low, high = finite_range(series, positive=True) or (0.1, 1.0)
    first = own[0] if 0 < own[0] < np.inf else high
    if np.median(own) > DEEPEST * first:
        low = max(low, DEEPEST * first)
    calm = _without_diverged(scene, series)
    if calm and (reach := finite_range(calm, positive=True)):
        high = min(high, max(reach[1], HIGHEST * first))
    high = max(high, up_to)
    with_zero = any((each <= 0).any() for each in series)
    return log_axis(label, min(low, high / 100) if with_zero else low, high, with_zero=with_zero)


def loss_axis(scene: Scene, label: str, losses: Sequence[Array]) -> Axis:
    """For f itself, which may have either sign. Unless a log axis was asked for, it has one only where that helps."""
    if scene.viewing.chart_scale == "linear":
        return plain_axis(scene, label, losses)
    calm = _without_diverged(scene, losses)
    low, high = finite_range(calm or losses) or (0.0, 1.0)
    is_asked_for = scene.viewing.scale != "auto" and not any((each < 0).any() for each in losses)
    if is_asked_for or (low > 0 and high > 1e3 * low):
        return decay_axis(scene, label, losses)
    return signed_axis(label, low, high)


def run_track(scene: Scene, index: int, across: Array, values: Array, steps: Integers) -> Track:
    """In the run's own colour and dashes, and under its name if it has rivals."""
    name, selected = scene.names[index] if len(scene.runs) > 1 else "", index == scene.selected
    return Track(
        across, values, scene.color_of(index), name, steps=steps, dash=DASHES[scene.look_of(index)], selected=selected
    )


def track_of(scene: Scene, index: int, values: Array) -> Track:
    """A run's `values`, one for each step from the first."""
    steps = thinned(values)
    return run_track(scene, index, places_of_steps(scene, scene.runs[index], steps), values[steps], steps)


def tracks(scene: Scene, series: Sequence[Array]) -> list[Track]:
    return [track_of(scene, index, series[index]) for index in scene.drawing_order]
