"""Charts of one quantity along the runs."""

from collections.abc import Sequence

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis, log_axis, signed_axis
from descentlab.pictures.charts.chart import Track
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.scene import Scene

_DEEPEST, _HIGHEST = 1e-18, 1e6  # of the first value: how far one run may stretch the axis that others share


def effort(scene: Scene, run: Run) -> Integers:
    """What the foot of the chart counts, at each iterate."""
    return run.evaluations if scene.viewing.axis == "evaluations" else np.arange(run.steps + 1)


def effort_axis(scene: Scene) -> Axis:
    label = "gradient and function evaluations" if scene.viewing.axis == "evaluations" else "step k"
    most = max(int(effort(scene, run)[-1]) for run in scene.runs)
    if scene.viewing.scale == "log-log":
        return log_axis(label, 1, max(most, 10))
    return linear_axis(label, 0, max(most, 4), whole=True)


def decay_axis(scene: Scene, label: str, series: Sequence[Array], *, up_to: float = 0.0) -> Axis:
    """A log axis for a quantity that should fall to zero, given one series for each run. It reaches `up_to`."""
    own = series[scene.selected]
    low, high = finite_range(series, positive=True) or (0.1, 1.0)
    first = own[0] if 0 < own[0] < np.inf else high
    if np.median(own) > _DEEPEST * first:
        low = max(low, _DEEPEST * first)
    calm = [each for each, run in zip(series, scene.runs, strict=True) if run.outcome is not Outcome.DIVERGED]
    if calm and (reach := finite_range(calm, positive=True)):
        high = min(high, max(reach[1], _HIGHEST * first))
    high = max(high, up_to)
    with_zero = any((each <= 0).any() for each in series)
    return log_axis(label, min(low, high / 100) if with_zero else low, high, with_zero=with_zero)


def loss_axis(scene: Scene) -> tuple[Axis, list[Array]]:
    """f − f* on a log axis where f* is known, and otherwise f itself."""
    gaps = [run.gap for run in scene.runs if run.gap is not None]
    if gaps:
        return decay_axis(scene, "f − f*", gaps), gaps
    losses = [run.loss for run in scene.runs]
    calm = [run.loss for run in scene.runs if run.outcome is not Outcome.DIVERGED]
    low, high = finite_range(calm or losses) or (0.0, 1.0)
    if low > 0 and high > 1e3 * low:
        return decay_axis(scene, "loss f", losses), losses
    return signed_axis("loss f", low, high), losses


def tracks(scene: Scene, series: Sequence[Array]) -> list[Track]:
    """One for each run, the selected one last so that it lies on top."""
    drawn = []
    for index, (run, values) in enumerate(zip(scene.runs, series, strict=True)):
        steps = thinned(values)
        across = effort(scene, run)[steps].astype(float)
        if scene.viewing.scale == "log-log":
            across[across == 0] = np.nan  # a log axis has no place for the start
        selected = index == scene.selected
        drawn.append(Track(across, values[steps], run_color(index), steps=steps, dash=DASHES[index], selected=selected))
    return sorted(drawn, key=lambda track: track.selected)
