"""What a model predicts as a run goes on: a curve, a boundary between classes, or predictions against the truth."""

from dataclasses import replace
from functools import partial

import contourpy
import numpy as np

from descentlab.experiment.catalogue import LoadedSurface
from descentlab.experiment.data import Sample
from descentlab.experiment.fitting import Fit
from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.losses.fits import probability
from descentlab.mathematics.running.run import Run
from descentlab.numerals import counted
from descentlab.pictures.charts.axes import Axis
from descentlab.pictures.charts.chart import Chart, Counter, Flipbook, Line, Mark, Shading
from descentlab.pictures.charts.thinning import frame_steps
from descentlab.pictures.rows import (
    Scatter,
    axis_around,
    chance_axis,
    line_of,
    lit_batches,
    share_of,
    showing,
    some_rows,
)
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task

MOST_FRAMES = 160
MOST_PREDICTED = 300  # rows whose predictions move
_FEWEST_FRAMES = 48  # several runs share the frames, down to this many each, as have runs that are still being made
_POINTS_ON_A_CURVE = 200
_GRID_SIDE = 44
_LONGEST_BOUNDARY = 600  # points
_FAR = 1e3  # in lengths of an axis; single precision would overflow on a diverging run
_OPERATIONS_PER_PAUSE = 3_000_000


def model_chart(scene: Scene, exact_at: int | None) -> Task[Chart]:
    loaded = scene.experiment.loaded
    assert loaded.sample
    assert loaded.fit
    last = max(run.steps for run in scene.runs)
    frames = frame_steps(last, max(MOST_FRAMES // len(scene.runs) * scene.is_finished, _FEWEST_FRAMES))
    ends = [run.steps for run in scene.runs] + [min(exact_at or 0, last)]
    kept = np.array(sorted({*(frames[:1] if scene.shows_ends else frames), *ends}))
    features = len(loaded.sample.features)
    if features > 2 or (features == 2 and not loaded.sample.labels):
        chart = yield from _against_the_truth(scene, loaded, loaded.fit, kept)
    else:
        scatter = scene.cache.value("model scatter", (loaded.fit, loaded.sample), partial(Scatter.of, loaded))
        chart = yield from (_curves if features == 1 else _boundaries)(scene, loaded.fit, scatter, kept)
        if scene.run.recipe.draws_rows(scatter.sample.rows):
            chart = replace(chart, marks=[*chart.marks, (yield from lit_batches(scene, scatter, kept))])
    skips_steps = len(kept) <= last
    return replace(chart, marks=[*chart.marks, *[Counter(1, 1, "muted", "model at step", steps=kept)] * skips_steps])


def _predicted(fit: Fit, run: Run, kept: Integers, features: Array) -> Task[tuple[Integers, Array]]:
    """The run's own steps among those kept, and a row of predictions for each."""
    steps = kept[kept <= run.steps]
    cost = features.shape[1] * max(8, run.objective.function.cost // fit.rows.training.rows)
    size, blocks = max(1, _OPERATIONS_PER_PAUSE // cost), []
    for first in range(0, len(steps), size):
        blocks.append(fit.predict(run.path[steps[first : first + size]].T, features))
        yield first / len(steps)
    return steps, np.concatenate(blocks)


def _heights(axis: Axis, sample: Sample, outputs: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.clip(share_of(axis, probability(outputs) if sample.labels else outputs), -_FAR, _FAR)


def _spread(axis: Axis, count: int) -> Array:
    return np.linspace(axis.low, axis.high, count)


def _curves(scene: Scene, fit: Fit, scatter: Scatter, kept: Integers) -> Task[Chart]:
    marks, u = scatter.dots(is_large=True), _spread(scatter.x, _POINTS_ON_A_CURVE)
    for index in scene.drawing_order:
        steps, outputs = yield from _predicted(fit, scene.runs[index], kept, u[None])
        marks.append(line_of(scene, index, share_of(scatter.x, u), _heights(scatter.y, scatter.sample, outputs), steps))
    (feature, target), shape = scatter.sample.names, "probability curve" if scatter.sample.labels else "fitted curve"
    return scatter.chart(marks, f"{target} against {feature} for {_count(scatter)}, with each run's {shape}.")


def _boundaries(scene: Scene, fit: Fit, scatter: Scatter, kept: Integers) -> Task[Chart]:
    grid = np.reshape(np.meshgrid(_spread(scatter.x, _GRID_SIDE), _spread(scatter.y, _GRID_SIDE)), (2, -1))
    shading: list[Mark] = []
    lines = []
    for index in scene.drawing_order:
        steps, outputs = yield from _predicted(fit, scene.runs[index], kept, grid)
        log_odds = outputs.reshape(-1, _GRID_SIDE, _GRID_SIDE)
        x, y = yield from _even_odds(log_odds)
        lines.append(line_of(scene, index, x, y, steps))
        if index == scene.selected:
            chances = np.rint(127.5 * (1 + np.tanh(np.nan_to_num(log_odds) / 2))).astype(np.uint8)
            shading = [Shading((0, 1), (0, 1), steps=steps, chances=chances)]
    first, second, target = scatter.sample.names
    description = (
        f"{second} against {first} for {_count(scatter)}, coloured by {target}. The ground is shaded by the chance "
        "that the selected run gives each class, and each run's line is where the two chances are equal."
    )
    return scatter.chart([*shading, *lines, *scatter.dots(is_large=True)], description)


def _even_odds(log_odds: Array) -> Task[Array]:
    """Shape `(2, frames, points)`, with NaN between the pieces of a line and after the last."""
    lines = []
    for frame, grid in enumerate(log_odds):
        tracer = contourpy.contour_generator(z=grid, line_type=contourpy.LineType.ChunkCombinedNan)
        (found,) = tracer.lines(0.0)[0]
        lines.append(np.empty((0, 2)) if found is None else np.asarray(found)[:_LONGEST_BOUNDARY] / (len(grid) - 1))
        if frame % 32 == 31:
            yield frame / len(log_odds)
    padded = np.full((2, len(lines), max(2, *map(len, lines))), np.nan)
    for frame, line in enumerate(lines):
        padded[:, frame, : len(line)] = line.T
    return padded


def _against_the_truth(scene: Scene, loaded: LoadedSurface, fit: Fit, kept: Integers) -> Task[Chart]:
    """Of the selected run alone, since clouds of dots would hide each other."""
    sample, marks = loaded.sample, list[Mark]()
    assert sample
    title = f"actual {sample.target}{showing(sample.rows, MOST_PREDICTED)}"
    if sample.labels:
        x, y = Axis(title, -2, 2, ((-1, sample.labels[0]), (1, sample.labels[1]))), chance_axis(sample)
        marks.append(Line((0, 1), share_of(y, (0.5, 0.5)), "muted", "even odds", width=1.2, dash=(3, 3)))
    else:
        # The usual start is kept in sight, unless that would squeeze the rows into a corner.
        low, high = sample.v.min(), sample.v.max()
        opening = np.nan_to_num(fit.predict(np.array(scene.objective.start), sample.features[:, :MOST_PREDICTED]))
        heights = np.append(np.clip(opening, 2 * low - high, 2 * high - low), (low, high))
        x, y = axis_around(title, sample.v), axis_around(f"predicted {sample.target}", heights)
        marks.append(Line((0, 1), share_of(y, (x.low, x.high)), "muted", "predicted = actual", width=1.2, dash=(3, 3)))
    training, held_out = some_rows(fit.rows.training, fit.rows.held_out, MOST_PREDICTED)
    for rows in (each for each in (training, held_out) if each and each.rows):
        steps, outputs = yield from _predicted(fit, scene.run, kept, rows.features)
        apart = np.random.RandomState(0).uniform(-0.6, 0.6, rows.rows) if sample.labels else 0.0
        across, up = share_of(x, rows.v + apart), _heights(y, sample, outputs)
        color, is_held = scene.color, rows is held_out
        marks.append(
            Flipbook(across, up, color, alpha=1 if is_held else 0.7, steps=steps, radius=3.4, is_hollow=is_held)
        )
    scatter = Scatter(fit.rows.training, fit.rows.held_out, x, y)
    description = f"The selected run's prediction against the actual {sample.target}, for {_count(scatter)}."
    return scatter.chart(marks, description + " Dots are spread sideways to keep them apart." * bool(sample.labels))


def _count(scatter: Scatter) -> str:
    held_out = f" and {scatter.held_out.rows:,} held out" if scatter.held_out else ""
    return counted(scatter.sample.rows, "row") + held_out
