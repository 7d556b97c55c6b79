"""The rows of a fit on their axes, which every picture of a model is drawn over."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from descentlab.experiment.catalogue import LoadedSurface
from descentlab.experiment.data import Sample
from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.methods.draws import row_draws
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.pictures.charts.axes import Axis, linear_axis
from descentlab.pictures.charts.chart import Chart, Dots, Flipbook, Mark
from descentlab.pictures.charts.palette import CLASS_COLORS, DASHES, run_color
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task

MOST_DOTS = 1000
MOST_LIT = 64  # rows of one batch
_ROWS_PER_PAUSE = 100_000
_STEPS_PER_PAUSE = 128


@dataclass(frozen=True, eq=False)
class Scatter:
    """The target against one feature, or two features against each other.

    Marks are placed in shares of each axis, since flipbooks travel in single precision, which could not tell apart
    the values of a feature such as a timestamp.
    """

    sample: Sample  # the training rows
    held_out: Sample | None
    x: Axis
    y: Axis

    @classmethod
    def of(cls, loaded: LoadedSurface) -> "Scatter":
        assert loaded.sample
        assert loaded.fit
        sample, rows = loaded.sample, loaded.fit.rows
        x = axis_around(sample.names[0] + showing(sample.rows, MOST_DOTS), sample.u)
        if len(sample.features) == 2:
            y = axis_around(sample.names[1], sample.features[1])
        else:
            y = chance_axis(sample) if sample.labels else axis_around(sample.target, sample.v)
        return cls(rows.training, rows.held_out, x, y)

    def places(self, sample: Sample) -> Array:
        up = sample.features[1] if len(sample.features) == 2 else sample.v > 0 if sample.labels else sample.v
        return np.array([share_of(self.x, sample.u), share_of(self.y, up)])

    def rows(self, rows: Integers) -> Array:
        return self.places(self.sample)[:, rows]

    def dots(self, is_large: bool = False) -> list[Mark]:
        """Held-out rows are hollow. In the plane, only colour tells the classes apart."""
        training, held_out = some_rows(self.sample, self.held_out, MOST_DOTS)
        few = training.rows <= 100 + 200 * is_large
        radius = (3.6 if is_large else 2.8) if few else 2
        marks: list[Mark] = []
        if len(training.features) == 2 and training.labels:
            for sign, color, name in zip((-1, 1), CLASS_COLORS, training.labels, strict=True):
                x, y = self.places(training)[:, training.v == sign]
                marks.append(Dots(x, y, color, f"{training.target} = {name}", radius=radius, shape="disc"))
                if held_out and (held_out.v == sign).any():
                    x, y = self.places(held_out)[:, held_out.v == sign]
                    marks.append(Dots(x, y, color, radius=radius, shape="hollow"))
            return marks
        x, y = self.places(training)
        marks.append(Dots(x, y, "muted", alpha=0.7 if few else 0.35, radius=radius))
        if held_out:
            x, y = self.places(held_out)
            marks.append(Dots(x, y, "ink", radius=radius, shape="hollow"))
        return marks

    def chart(self, marks: list[Mark], description: str) -> Chart:
        x = replace(self.x, label=f"{self.x.label}; hollow = held out") if self.held_out else self.x
        return Chart(in_shares(x), in_shares(self.y), marks, description)


def some_rows(training: Sample, held_out: Sample | None, most: int) -> tuple[Sample, Sample | None]:
    """At random, since every nth row could keep time with a pattern in the table."""
    if (rows := training.rows + (held_out.rows if held_out else 0)) <= most:
        return training, held_out
    shown = np.random.default_rng(0).choice(rows, most, replace=False)
    is_held = shown >= training.rows
    return training.only(shown[~is_held]), held_out and held_out.only(shown[is_held] - training.rows)


def showing(rows: int, most: int) -> str:
    return f" (showing {most:,} of {rows:,} rows)" * (rows > most)


def chance_axis(sample: Sample) -> Axis:
    assert sample.labels
    return Axis(f"chance that {sample.target} = {sample.labels[1]}", -0.08, 1.08, ((0, "0"), (0.5, "0.5"), (1, "1")))


def axis_around(label: str, values: Array) -> Axis:
    low, high = float(values.min()), float(values.max())
    pad = (high - low) / 15 or abs(high) / 2
    axis = linear_axis(label, low - pad, high + pad, snug=True)
    if max(abs(axis.low), abs(axis.high)) >= 10_000:
        return axis
    return replace(axis, ticks=tuple((at, text.replace(",", "")) for at, text in axis.ticks))  # they may be years


def share_of(axis: Axis, values: ArrayLike) -> Array:
    return np.asarray((np.asarray(values, float) - axis.low) / (axis.high - axis.low))


def in_shares(axis: Axis) -> Axis:
    return replace(axis, low=0.0, high=1.0, ticks=tuple((float(share_of(axis, at)), text) for at, text in axis.ticks))


def line_of(scene: Scene, run: int, x: Array, y: Array, steps: Integers) -> Flipbook:
    look = scene.look_of(run)
    return Flipbook(x, y, run_color(look), steps=steps, width=2.5 if run == scene.selected else 1.5, dash=DASHES[look])


def lit_batches(scene: Scene, scatter: Scatter, kept: Integers) -> Task[Flipbook]:
    """At each of the `kept` steps k, the rows that the step from k to k + 1 uses. So the last step has none."""
    recipe, steps = scene.run.recipe, np.append(kept[kept < scene.run.steps], scene.run.steps)
    draws = recipe.seed, recipe.batch, recipe.sampling, recipe.schedule, recipe.period, recipe.steps
    inputs = scatter, draws, kept.tobytes()
    drawn = yield from scene.cache.result("fit batches", inputs, partial(_batches, recipe, scatter, kept))
    x, y = drawn[:, : len(steps)].copy()
    x[-1] = y[-1] = np.nan
    color = scene.color
    if len(scatter.sample.features) == 2:  # a ring leaves the class's colour in sight
        return Flipbook(x, y, color, steps=steps, radius=6.5, is_hollow=True)
    return Flipbook(x, y, color, alpha=0.85, steps=steps, radius=4.5)


def _batches(recipe: Recipe, scatter: Scatter, kept: Integers) -> Task[Array]:
    page_of = {step: page for page, step in enumerate(kept.tolist())}
    lit = np.full((len(page_of), min(recipe.batch_at(recipe.steps - 1), MOST_LIT)), -1)
    since_pause = 0
    for k, rows in zip(range(kept[-1] + 1), row_draws(recipe, scatter.sample.rows), strict=False):
        if k in page_of:
            lit[page_of[k], : len(rows)] = rows[:MOST_LIT]
        since_pause += len(rows) + _ROWS_PER_PAUSE // _STEPS_PER_PAUSE
        if since_pause >= _ROWS_PER_PAUSE:
            since_pause = 0
            yield k / recipe.steps
    return np.where(lit < 0, np.nan, scatter.rows(lit))
