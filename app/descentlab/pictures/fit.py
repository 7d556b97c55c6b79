"""The data, and the model at the playhead. A line on one feature is drawn here, and any other model in `model`."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from descentlab.experiment.catalogue import LoadedSurface
from descentlab.experiment.fitted import best_fit, penalty
from descentlab.experiment.settings.viewing import Viewing
from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.losses.fits import probability
from descentlab.mathematics.running.run import Run
from descentlab.numerals import counted
from descentlab.pictures.charts.chart import Chart, Flipbook, Line, Mark
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.coarse_rows import PLACES_ON_AN_AXIS, coarse
from descentlab.pictures.model import model_chart
from descentlab.pictures.rows import Scatter, line_of, lit_batches, share_of
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task

MOST_RESIDUALS = 50  # more would merge into a wash
_BEND = np.array([0.55, 1.1, 1.65, 2.25, 3, 4, 5.5, np.inf])
_LOG_ODDS = np.array([*-_BEND[::-1], 0, *_BEND])  # joined by straight pieces, these stay within 0.006 of the curve


def fit_picture(scene: Scene, exact_at: int | None = None) -> Task[Chart | None]:
    """A model is drawn at only some steps of a long run, and `exact_at` is made one of them."""
    loaded = scene.experiment.loaded
    if not loaded.sample:
        return None
    looks = [*map(scene.look_of, range(len(scene.runs)))]
    inputs = *scene.runs, scene.selected, loaded.sample, looks, exact_at, scene.shows_ends
    if model_leads(loaded) and scene.shows_ends:  # too quick to be worth sharing
        return (yield from scene.cache.result("fit", inputs, partial(model_chart, scene, exact_at)))
    if model_leads(loaded):
        return (yield from scene.cache.shared("fit", inputs, partial(_model_chart, scene, exact_at)))
    return (yield from scene.cache.result("fit", inputs, partial(_chart, scene)))


def _model_chart(scene: Scene, exact_at: int | None) -> Task[Chart]:
    """From a copy, since other visitors may go on with the task after this one has changed the experiment."""
    return model_chart(
        replace(scene, experiment=scene.experiment.copy(), viewing=Viewing(run=scene.selected + 1)), exact_at
    )


def model_leads(loaded: LoadedSurface) -> bool:
    """Its picture is the large one. A single slope and intercept are better seen on their landscape."""
    return loaded.fit is not None and not (loaded.fit.is_linear and loaded.objective.dimension == 2)


def _chart(scene: Scene) -> Task[Chart]:
    loaded = scene.experiment.loaded
    assert loaded.sample
    scatter, still = yield from scene.cache.result(
        "fit scatter", (loaded.fit, loaded.sample), partial(_scatter_and_still_marks, loaded)
    )
    marks = [*still]
    if has_residuals := not loaded.sample.labels and scatter.sample.rows <= MOST_RESIDUALS:
        marks.append(_residuals(scene, scatter))
    if scene.run.recipe.draws_rows(scatter.sample.rows):
        marks.append((yield from lit_batches(scene, scatter, _kept_steps(scene.run.recipe.steps))))
    for index in scene.drawing_order:
        steps = _steps_drawn(scene, run := scene.runs[index])
        marks.append(line_of(scene, index, *_curves(scatter, *loaded.in_data_units(run.path[steps].T)), steps))
        yield 0.0
    feature, target = loaded.sample.names
    shape = "probability curve" if loaded.sample.labels else "line"
    description = f"{target} against {feature} for {counted(loaded.sample.rows, 'row')}, with each run's {shape}."
    description += " Upright strokes are the selected run's residuals." * has_residuals
    return scatter.chart(marks, description)


def _scatter_and_still_marks(loaded: LoadedSurface) -> Task[tuple[Scatter, list[Mark]]]:
    yield 0.0
    scatter = Scatter.of(loaded)
    marks = scatter.dots()
    if best := best_fit(loaded):
        across, up = _curves(scatter, *np.array(best))
        label = "best penalized fit" if penalty(loaded) else "best fit"
        marks.append(Line(across[0], up[0], "muted", label, width=1.2, dash=(3, 3)))
    return scatter, marks


def _curves(scatter: Scatter, w: Array, b: Array) -> tuple[Array, Array]:
    """One row for each (w, b). The points sit at fixed heights, so a steep curve is as true as a gentle one."""
    levels = _LOG_ODDS if scatter.sample.labels else np.array([scatter.y.low, scatter.y.high])
    with np.errstate(all="ignore"):
        left, right = (np.reshape(w * u + b, (-1, 1)) for u in (scatter.x.low, scatter.x.high))
        met = np.clip(levels, np.minimum(left, right), np.maximum(left, right))
        across = np.where(left == right, np.linspace(0, 1, len(levels)), (met - left) / (right - left))
        return across, share_of(scatter.y, probability(met) if scatter.sample.labels else met)


@lru_cache(maxsize=8)
def _kept_steps(budget: int) -> Integers:
    """They do not depend on the path, so a drag can keep the batches that were drawn for them."""
    return thinned(np.arange(budget + 1.0))


def _steps_drawn(scene: Scene, run: Run) -> Integers:
    kept = _kept_steps(0 if scene.shows_ends else run.recipe.steps)
    return np.append(kept[kept < run.steps], run.steps)


def _residuals(scene: Scene, scatter: Scatter) -> Flipbook:
    """A stroke from each row to the selected run's line. Exports carry these, so the rows are made coarse."""
    across, up = coarse(scatter.places(scatter.sample))
    steps = _steps_drawn(scene, scene.run)
    w, b = scene.experiment.loaded.in_data_units(scene.run.path[steps].T)[:, :, None]
    with np.errstate(all="ignore"):
        on_line = np.clip(
            share_of(scatter.y, w * (scatter.x.low + across * (scatter.x.high - scatter.x.low)) + b), 0, 1
        )
    moved = np.diff(np.round(on_line * PLACES_ON_AN_AXIS), axis=0, prepend=-1).any(axis=1)  # most late steps do not
    steps = steps[moved]
    y = np.stack(np.broadcast_arrays(up, on_line[moved], np.nan), axis=-1).reshape(len(steps), -1)
    return Flipbook(np.repeat(across, 3), y, scene.color, alpha=0.55, steps=steps, width=1.2)
