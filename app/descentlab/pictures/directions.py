"""On a quadratic, the selected run's error along each eigendirection."""

from dataclasses import replace

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Run
from descentlab.numerals import numeral
from descentlab.pictures.charts.axes import Axis, finite_range, linear_axis, log_axis
from descentlab.pictures.charts.chart import Chart, Line, Mark, Raster
from descentlab.pictures.charts.palette import DASHES, run_color
from descentlab.pictures.progress import effort_axis, track_of
from descentlab.pictures.scene import Scene
from descentlab.pictures.viridis import VIRIDIS

MOST_LINES = 5
_MOST_ROWS, _MOST_COLUMNS = 100, 200
_DECADES = 6  # of the colours, below the largest first error
_DEEPEST, _HIGHEST = 1e-12, 1e4  # of the largest first error: how far the axis may stretch


def has_directions(objective: Objective) -> bool:
    quadratic = objective.quadratic
    return bool(quadratic and quadratic.centre is not None and quadratic.eigenvalues.any())


def _curved(run: Run, most: int) -> Integers:
    """Rising, and spread evenly if there are too many. Along a flat direction no place is an error."""
    assert run.objective.quadratic
    curved = run.objective.quadratic.eigenvalues.nonzero()[0]
    return np.asarray(curved[np.linspace(0, len(curved) - 1, min(len(curved), most)).round().astype(int)])


def errors(run: Run, which: Integers, steps: Integers | slice = slice(None)) -> Array:
    """One row for each of these eigendirections, which is turned so that the run starts on its positive side."""
    quadratic = run.objective.quadratic
    assert quadratic
    assert quadratic.centre is not None
    directions = quadratic.directions[which]
    with np.errstate(all="ignore"):
        directions = directions * np.where(directions @ (run.path[0] - quadratic.centre) < 0, -1, 1)[:, None]
        return np.asarray(directions @ run.path[steps].T - (directions @ quadratic.centre)[:, None])


def direction_charts(scene: Scene) -> tuple[list[Chart], Array]:
    """Lines for a few directions and, if there are more, all as colours. Also the first line's heights."""
    run, across = scene.run, effort_axis(scene)
    assert run.objective.quadratic
    which = _curved(run, MOST_LINES)
    is_signed = scene.viewing.chart_scale == "linear"
    series = errors(run, which) if is_signed else abs(errors(run, which))
    first = float(abs(series[:, :2]).max()) or 1.0
    low, high = finite_range(series, positive=not is_signed) or (0.1, 1.0)
    if is_signed:
        up = linear_axis("error", max(min(low, 0), -10 * first), min(high, 10 * first))
    else:
        high = min(high, _HIGHEST * first)
        up = log_axis("size of the error", min(max(low, _DEEPEST * first), high / 10), high)
    marks: list[Mark] = [
        Line([across.value_at(across.low), across.value_at(across.high)], [0, 0], "border")
    ] * is_signed
    for rank, (curvature, values) in enumerate(zip(run.objective.quadratic.eigenvalues[which], series, strict=True)):
        # In a race, the runs' own colours would be taken for the runs.
        color = run_color(rank) if len(scene.runs) == 1 else "ink"
        track = track_of(scene, scene.selected, values)
        dash = () if len(scene.runs) == 1 else DASHES[rank]
        marks.append(replace(track, color=color, label=f"λ = {numeral(curvature, 2)}", dash=dash, selected=False))
    lines = Chart(across, up, marks, "The error along some eigendirections, each named by its curvature.")
    return [lines, *([_all_as_colors(run)] if _has_more(run) and run.steps else [])], series[0]


def _has_more(run: Run) -> bool:
    return len(_curved(run, MOST_LINES + 1)) > MOST_LINES


def _all_as_colors(run: Run) -> Chart:
    assert run.objective.quadratic
    which, columns = _curved(run, _MOST_ROWS), min(run.steps + 1, _MOST_COLUMNS)
    steps = ((np.arange(columns) + 0.5) * (run.steps + 1) / columns).astype(np.int64)
    sizes = abs(errors(run, which, steps))
    with np.errstate(all="ignore"):
        fallen = -np.log10(sizes / (abs(errors(run, which, slice(1))).max() or sizes.max() or 1.0)) / _DECADES
    pixels = VIRIDIS[(np.nan_to_num(fallen).clip(0, 1) * (len(VIRIDIS) - 1)).astype(int)]
    # Enlarged, since a painter may blur a few pixels into one another.
    pixels = pixels.repeat(_MOST_ROWS // len(which), axis=0).repeat(_MOST_COLUMNS // columns, axis=1)
    rows = np.unique(np.linspace(0, len(which) - 1, 4).round().astype(int)).tolist()
    ticks = tuple((row + 0.5, numeral(run.objective.quadratic.eigenvalues[which[row]], 2)) for row in rows)
    across, up = (
        linear_axis("step k", 0, run.steps + 1, whole=True, snug=True),
        Axis("curvature λ", 0, len(which), ticks),
    )
    raster = Raster(pixels, Window(across.low, across.high, up.low, up.high))
    return Chart(across, up, [], "The size of the error along each eigendirection, as colours.", raster)


def explained(scene: Scene) -> list[str]:
    run = scene.run
    assert run.objective.quadratic
    whose = f"{scene.names[scene.selected]}’s" if len(scene.runs) > 1 else "the"
    goal = "minimum" if run.objective.quadratic.bounded_below else "level spot"
    said = [f"Each line is {whose} distance from the {goal} along one eigendirection, whose curvature is λ."]
    if run.recipe.method.linear and run.recipe.method.memoryless and not (run.recipe.penalty or run.recipe.clip):
        said[0] += " Each step multiplies it by 1 − ηλ." * (not run.recipe.is_noisy(run.objective.rows))
    said[0] += " A line that crosses 0 has overshot." * (scene.viewing.chart_scale == "linear")
    if _has_more(run) and run.steps:
        count = np.count_nonzero(run.objective.quadratic.eigenvalues)
        shown = f"all {count:,}" if count <= _MOST_ROWS else f"{_MOST_ROWS} of the {count:,}"
        key = "yellow is as large as the largest first error, and dark purple a millionth of that"
        said.append(f"The colours show {shown} directions: {key}.")
    return said
