"""The data, and the model at the playhead."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from descentlab.experiment.catalogue import LoadedSurface
from descentlab.experiment.data import Sample
from descentlab.experiment.fitted import best_fit, penalty
from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.losses.fits import probability
from descentlab.mathematics.methods.draws import row_draws
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Run
from descentlab.numerals import counted
from descentlab.pictures.charts.axes import Axis, linear_axis
from descentlab.pictures.charts.chart import Chart, Dots, Flipbook, Line, Mark
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task

MOST_DOTS = 1000
MOST_LIT = 64  # rows of one batch
MOST_RESIDUALS = 50  # more would merge into a wash
PLACES_ON_AN_AXIS = 500  # about one for each pixel
_ROWS_PER_PAUSE = 100_000
_STEPS_PER_PAUSE = 128
_BEND = np.array([0.55, 1.1, 1.65, 2.25, 3, 4, 5.5, np.inf])
_LOG_ODDS = np.array([*-_BEND[::-1], 0, *_BEND])  # joined by straight pieces, these stay within 0.006 of the curve


@dataclass(frozen=True, eq=False)
class _Paper:
    """The axes and the rows. Marks are placed in shares of each axis, since flipbooks travel in single precision,
    which could not tell apart the values of a feature such as a timestamp."""

    sample: Sample
    x: Axis
    y: Axis

    def rows(self, rows: Integers) -> tuple[Array, Array]:
        v = self.sample.v[rows]
        return _share(self.x, self.sample.u[rows]), _share(self.y, v > 0 if self.sample.labels else v)

    def curves(self, w: Array, b: Array) -> tuple[Array, Array]:
        """One row for each (w, b). The points sit at fixed heights, so a steep curve is as true as a gentle one."""
        levels = _LOG_ODDS if self.sample.labels else np.array([self.y.low, self.y.high])
        with np.errstate(all="ignore"):
            left, right = (np.reshape(w * u + b, (-1, 1)) for u in (self.x.low, self.x.high))
            met = np.clip(levels, np.minimum(left, right), np.maximum(left, right))
            across = np.where(left == right, np.linspace(0, 1, len(levels)), (met - left) / (right - left))
            return across, _share(self.y, probability(met) if self.sample.labels else met)


def fit_picture(scene: Scene) -> Task[Chart | None]:
    if not scene.experiment.loaded.sample or scene.objective.variables != ("w", "b"):
        return None
    inputs = *scene.runs, scene.selected, scene.experiment.loaded.sample
    return (yield from scene.cache.result("fit", inputs, partial(_chart, scene)))


def _chart(scene: Scene) -> Task[Chart]:
    loaded = scene.experiment.loaded
    assert loaded.sample
    paper, still = yield from scene.cache.result("fit paper", (scene.objective, loaded.sample), partial(_paper, loaded))
    marks = [*still]
    if has_residuals := not loaded.sample.labels and loaded.sample.rows <= MOST_RESIDUALS:
        marks.append(_residuals(scene, paper))
    if scene.run.recipe.draws_rows(loaded.sample.rows):
        marks.append((yield from _lit_batches(scene, paper)))
    for index in sorted(range(len(scene.runs)), key=lambda index: index == scene.selected):
        run = scene.runs[index]
        steps = _pages(run)
        x, y = paper.curves(*loaded.in_data_units(run.path[steps].T))
        width = 2.5 if index == scene.selected else 1.5
        marks.append(
            Flipbook(x, y, run_color(scene.look_of(index)), steps=steps, width=width, dash=DASHES[scene.look_of(index)])
        )
        yield 0.0
    feature, target = loaded.sample.names
    shape = "probability curve" if loaded.sample.labels else "line"
    description = f"{target} against {feature} for {counted(loaded.sample.rows, 'row')}, with each run's {shape}."
    description += " Upright strokes are the selected run's residuals." * has_residuals
    return Chart(_in_shares(paper.x), _in_shares(paper.y), marks, description)


def _paper(loaded: LoadedSurface) -> Task[tuple[_Paper, list[Mark]]]:
    yield 0.0
    sample = loaded.sample
    assert sample
    (feature, target), shown = sample.names, np.arange(sample.rows)
    if sample.rows > MOST_DOTS:  # at random, since every nth row could keep time with a pattern in the table
        shown = np.random.default_rng(0).choice(sample.rows, MOST_DOTS, replace=False)
        feature += f" (showing {MOST_DOTS:,} of {sample.rows:,} rows)"
    if sample.labels:
        y = Axis(f"chance that {target} = {sample.labels[1]}", -0.08, 1.08, ((0, "0"), (0.5, "0.5"), (1, "1")))
    else:
        y = _axis_round(target, sample.v)
    paper = _Paper(sample, _axis_round(feature, sample.u), y)
    few = len(shown) <= 100
    marks: list[Mark] = [Dots(*paper.rows(shown), "muted", alpha=0.7 if few else 0.35, radius=2.8 if few else 2)]
    if best := best_fit(loaded):
        across, up = paper.curves(*np.array(best))
        label = "best penalized fit" if penalty(loaded) else "best fit"
        marks.append(Line(across[0], up[0], "muted", label, width=1.2, dash=(3, 3)))
    return paper, marks


def _axis_round(label: str, values: Array) -> Axis:
    low, high = float(values.min()), float(values.max())
    pad = (high - low) / 15 or abs(high) / 2
    axis = linear_axis(label, low - pad, high + pad, snug=True)
    if max(abs(axis.low), abs(axis.high)) >= 10_000:
        return axis
    return replace(axis, ticks=tuple((at, text.replace(",", "")) for at, text in axis.ticks))  # they may be years


def _share(axis: Axis, values: ArrayLike) -> Array:
    return np.asarray((np.asarray(values, float) - axis.low) / (axis.high - axis.low))


def _in_shares(axis: Axis) -> Axis:
    return replace(axis, low=0.0, high=1.0, ticks=tuple((float(_share(axis, at)), text) for at, text in axis.ticks))


@lru_cache(maxsize=8)
def _kept_steps(budget: int) -> Integers:
    """They do not depend on the path, so a drag can keep the batches that were drawn for them."""
    return thinned(np.arange(budget + 1.0))


def _pages(run: Run) -> Integers:
    kept = _kept_steps(run.recipe.steps)
    return np.append(kept[kept < run.steps], run.steps)


def _residuals(scene: Scene, paper: _Paper) -> Flipbook:
    """A stroke from each row to the selected run's line.

    Exports carry these, so like the dots there they give away neither the rows' last digits nor their order.
    """
    places = np.round(np.array(paper.rows(np.arange(paper.sample.rows))) * PLACES_ON_AN_AXIS) / PLACES_ON_AN_AXIS
    across, up = places[:, np.lexsort(places[::-1])]
    steps = _pages(scene.run)
    w, b = scene.experiment.loaded.in_data_units(scene.run.path[steps].T)[:, :, None]
    with np.errstate(all="ignore"):
        on_line = np.clip(_share(paper.y, w * (paper.x.low + across * (paper.x.high - paper.x.low)) + b), 0, 1)
    moved = np.diff(np.round(on_line * PLACES_ON_AN_AXIS), axis=0, prepend=-1).any(axis=1)  # most late steps do not
    steps = steps[moved]
    y = np.stack(np.broadcast_arrays(up, on_line[moved], np.nan), axis=-1).reshape(len(steps), -1)
    return Flipbook(
        np.repeat(across, 3), y, run_color(scene.look_of(scene.selected)), alpha=0.55, steps=steps, width=1.2
    )


def _lit_batches(scene: Scene, paper: _Paper) -> Task[Flipbook]:
    """At step k, the rows that the step from k to k + 1 uses. So the last step has none."""
    recipe, steps = scene.run.recipe, _pages(scene.run)
    inputs = paper, recipe.seed, recipe.batch, recipe.schedule, recipe.period, recipe.steps
    drawn = yield from scene.cache.result("fit batches", inputs, partial(_batches, recipe, paper))
    x, y = drawn[:, : len(steps)].copy()
    x[-1] = y[-1] = np.nan
    return Flipbook(x, y, run_color(scene.look_of(scene.selected)), alpha=0.85, steps=steps, radius=4.5)


def _batches(recipe: Recipe, paper: _Paper) -> Task[Array]:
    page_of = {step: page for page, step in enumerate(_kept_steps(recipe.steps).tolist())}
    lit = np.full((len(page_of), min(recipe.batch_at(recipe.steps - 1), MOST_LIT)), -1)
    since_pause = 0
    for k, rows in enumerate(row_draws(recipe, paper.sample.rows)):
        if k in page_of:
            lit[page_of[k], : len(rows)] = rows[:MOST_LIT]
        since_pause += len(rows) + _ROWS_PER_PAUSE // _STEPS_PER_PAUSE
        if since_pause >= _ROWS_PER_PAUSE:
            since_pause = 0
            yield k / recipe.steps
    return np.where(lit < 0, np.nan, np.array(paper.rows(lit)))
