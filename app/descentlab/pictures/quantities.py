"""What the Loss view can chart that no rate theorem bounds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.pictures import directions, sharpness
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis, log_axis
from descentlab.pictures.charts.chart import Chart, Dots, Line, Mark, Track
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.progress import (
    decay_axis,
    effort,
    effort_axis,
    loss_axis,
    places_of_steps,
    plain_axis,
    track_of,
    tracks,
)
from descentlab.pictures.scene import Scene
from descentlab.pictures.step_sizes import meaning, sizes_of
from descentlab.tasks.pausable import Task, share

_MOST_VARIABLES = 6  # on one chart
_CERTIFICATE = "The certificate |∇f|²/2μ is never below the true gap f − f*, and can be worked out without knowing f*."


class Plotted(NamedTuple):
    chart: Chart
    own: Array | None  # the selected run's values, at every step, if the chart draws them


def _plotted(scene: Scene, axis: Axis, series: Sequence[Array], under: Sequence[Mark] = ()) -> Plotted:
    chart = Chart(effort_axis(scene), axis, [*under, *tracks(scene, series)], f"{axis.label} along each run.")
    return Plotted(chart, series[scene.selected])


def _beside(scene: Scene, values: Array, label: str) -> Line:
    """A second series of the selected run, to compare its own with."""
    track = track_of(scene, scene.selected, values)
    return Line(track.x, track.y, "muted", label)


def plot(scene: Scene, quantity: str) -> Task[tuple[list[Plotted], list[str]]]:
    """The charts, and what they show where their axes do not say it all."""
    if quantity == "step-size":
        return [(yield from _step_size(scene))], [meaning(scene.run.recipe)]
    if quantity == "sharpness":
        chart, found = yield from sharpness.sharpness_chart(scene)
        own = found[scene.selected]
        values = np.interp(np.arange(scene.run.steps + 1), own.steps, own.curvature)
        return [Plotted(chart, values)], sharpness.explained(own, scene.run)
    if quantity == "directions":
        (lines, *colors), values = directions.direction_charts(scene)
        return [Plotted(lines, values), *(Plotted(each, None) for each in colors)], directions.explained(scene)
    if quantity == "coordinates":
        return _coordinates(scene)
    if quantity == "certificate":
        return [_certificate(scene)], [_CERTIFICATE]
    return ([_best(scene)], []) if quantity == "best" else ([loss(scene)], [])


def loss(scene: Scene, label: str = "loss") -> Plotted:
    """Beside the held-out loss, if there is one."""
    losses = [run.loss for run in scene.runs]
    held_out = [run.held_out_loss for run in scene.runs if run.held_out_loss is not None]
    if not held_out:
        return _plotted(scene, loss_axis(scene, label, losses), losses)
    axis = loss_axis(scene, label, [np.column_stack(both).ravel() for both in zip(losses, held_out, strict=True)])
    training, tested = tracks(scene, losses), tracks(scene, held_out)
    if len(losses) == 1:
        training, tested = [replace(training[0], label="training")], [replace(tested[0], color="ink")]
    else:
        tested = [replace(each, dash=(1, 3)) for each in tested]
    marks: list[Mark] = [replace(each, label="held out" * each.selected, selected=False) for each in tested]
    marks += training
    for index, (run, values) in enumerate(zip(scene.runs, held_out, strict=True)):
        best = np.array([run.best_step])
        words = f"lowest, at step {run.best_step:,}" * (index == scene.selected)
        color = "ink" if len(losses) == 1 else scene.color_of(index)
        marks.append(Dots(places_of_steps(scene, run, best), values[best], color, words, radius=4.5, shape="ring"))
    description = "The training loss along each run, and the held-out loss with its lowest point."
    return Plotted(Chart(effort_axis(scene), axis, marks, description), losses[scene.selected])


def _best(scene: Scene) -> Plotted:
    """With theory, as a gap where f* is known, like the loss."""
    gaps = [run.gap for run in scene.runs if run.gap is not None and scene.viewing.theory]
    losses = gaps or [run.loss for run in scene.runs]
    lowest = [np.fmin.accumulate(each) for each in losses]
    own = losses[scene.selected]
    spanned = [*lowest[: scene.selected], own, *lowest[scene.selected + 1 :]]
    axis = decay_axis(scene, "best f − f* so far", spanned) if gaps else loss_axis(scene, "best loss so far", spanned)
    rises = (own > lowest[scene.selected]).any()
    return _plotted(
        scene, axis, lowest, [replace(_beside(scene, own, "at each step"), alpha=0.5, width=1)] * int(rises)
    )


def _step_size(scene: Scene) -> Task[Plotted]:
    sizes = []
    for index, run in enumerate(scene.runs):
        found = yield from share(sizes_of(scene, index), index, len(scene.runs))
        sizes.append(found[: max(run.steps, 1)])
    low, high = finite_range(sizes, positive=True) or (0.1, 1.0)
    if scene.viewing.chart_scale == "linear":
        return _plotted(scene, linear_axis("step size", 0, 1.05 * high), sizes)
    with_zero = any((each <= 0).any() for each in sizes)
    return _plotted(scene, log_axis("step size", low / 1.05, 1.05 * high, with_zero=with_zero), sizes)


def _coordinates(scene: Scene) -> tuple[list[Plotted], list[str]]:
    """A lone run's variables share a chart. In a race each has its own, since colours and dashes tell the runs."""
    names = scene.variable_names[: _MOST_VARIABLES if len(scene.runs) == 1 else 2]
    count = scene.objective.dimension
    remarks = [f"These are the first {len(names)} of {count:,} variables."] * (len(names) < count)
    if len(scene.runs) > 1 or len(names) == 1:
        columns = [[run.path[:, index] for run in scene.runs] for index in range(len(names))]
        return [
            _plotted(scene, plain_axis(scene, *each), each[1]) for each in zip(names, columns, strict=True)
        ], remarks
    path = scene.run.path[:, : len(names)]
    lines = [
        replace(track_of(scene, 0, path[:, index]), label=name, dash=DASHES[index]) for index, name in enumerate(names)
    ]
    colors = ["ink"] if len(lines) == 2 else map(run_color, range(1, len(lines)))  # dashes alone tell only a few apart
    lines[1:] = [replace(line, color=color, selected=False) for line, color in zip(lines[1:], colors, strict=True)]
    axis = plain_axis(scene, " and ".join(names) if count == 2 else "value", [path])
    return [Plotted(Chart(effort_axis(scene), axis, lines, f"{axis.label} along the run."), path[:, 0])], remarks


def has_certificate(scene: Scene) -> bool:
    return bool(scene.objective.facts.mu) and scene.run.gap is not None


def _certificate(scene: Scene) -> Plotted:
    gaps, mu = [run.gap for run in scene.runs if run.gap is not None], scene.objective.facts.mu or np.nan
    with np.errstate(all="ignore"):
        bound = scene.run.gradient_norm**2 / (2 * mu)
    line = _beside(scene, bound, "certificate")
    # A thin line would vanish under a run that lies on it.
    is_exact = np.allclose(bound, gaps[scene.selected], rtol=0.02, atol=1e-14 * bound[0])
    marks: list[Mark] = [replace(line, alpha=0.2, width=8)]
    if not is_exact:  # named from above its later peaks, where the name cannot be taken for the gap's
        k = len(bound) // 3 + int(np.nan_to_num(bound[len(bound) // 3 :]).argmax()) if bound[-1] < bound[0] else 0
        name = Dots([effort(scene, scene.run)[k]], [bound[k]], "ink", line.label, radius=0)
        marks = [replace(line, color="ink", label="", dash=(2, 3)), name]
    spanned = [np.column_stack([gap, bound]).ravel() if i == scene.selected else gap for i, gap in enumerate(gaps)]
    plotted = _plotted(scene, decay_axis(scene, "f − f*", spanned), gaps, marks)
    if len(gaps) > 1:
        return plotted
    named = [replace(mark, label="true gap") if isinstance(mark, Track) else mark for mark in plotted.chart.marks]
    return plotted._replace(chart=replace(plotted.chart, marks=named))
