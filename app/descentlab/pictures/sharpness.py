"""The sharpness along runs, under the edge that each one's step size sets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.studies.sharpness import Sharpness, sharpness
from descentlab.pictures.charts.axes import Axis, finite_range, log_axis, signed_axis
from descentlab.pictures.charts.chart import Area, Chart, Line, Mark
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.progress import effort_axis, places_of_steps, run_track
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task, share

_MOST_STEPS = 600


def sharpness_of(scene: Scene, index: int) -> Task[Sharpness]:
    run = scene.runs[index]
    return scene.cache.result(f"sharpness {index}", run, partial(_measured, run))


def _measured(run: Run) -> Task[Sharpness]:
    if run.objective.dimension <= 2:
        return sharpness(run, thinned(*run.path.T))
    return sharpness(run, np.linspace(0, run.steps, min(run.steps + 1, _MOST_STEPS)).round().astype(np.int64))


def curvature_axis(label: str, found: Sequence[Sharpness], scale: str = "auto") -> Axis:
    # A schedule sends the edge towards infinity, so only its lowest point must show.
    lowest_edges = [each.edge.min() for each in found if each.edge is not None]
    low, high = finite_range([*(each.curvature for each in found), lowest_edges]) or (0.0, 1.0)
    high = min(high, 1e300)
    if low > 0 and (high > 100 * low if scale == "auto" else scale != "linear"):
        return log_axis(label, max(low, 1e-300), 2 * high)
    return signed_axis(label, max(min(low, 0), -1e300), high + abs(high) / 4)


def edge_marks(found: Sharpness, places: Array | Integers, across: Axis, up: Axis) -> list[Mark]:
    """The shading above the edge, and then its line. Both go on to the end of the axis."""
    if found.edge is None:
        return []
    left, right, top = across.value_at(across.low), across.value_at(across.high), up.value_at(up.high)
    x, edge = np.append(np.nan_to_num(places, nan=left), right), np.append(found.edge, found.edge[-1])
    return [
        Area(np.append(x, [right, left]), np.append(np.minimum(edge, top), [top, top]), "bad", alpha=0.08),
        Line(x, edge, "bad", f"edge: {found.edge_name}", dash=(5, 4)),
    ]


def sharpness_chart(scene: Scene) -> Task[tuple[Chart, list[Sharpness]]]:
    """In a race each edge wears its run's colour, and nothing is shaded."""
    found = []
    for index in range(len(scene.runs)):
        found.append((yield from share(sharpness_of(scene, index), index, len(scene.runs))))
    across, up = effort_axis(scene), curvature_axis("sharpness", found, scene.viewing.scale)
    edges: list[Mark] = []
    runs = []
    for index, each in enumerate(found):
        places = places_of_steps(scene, scene.runs[index], each.steps)
        marks = edge_marks(each, places, across, up)
        color = scene.color_of(index)
        edges += [replace(line, color=color, label=each.edge_name or "") for line in marks[1:]] if found[1:] else marks
        runs.append(run_track(scene, index, places, each.curvature, each.steps))
    runs.sort(key=lambda track: track.selected)
    return Chart(across, up, [*edges, *runs], "The Hessian's largest eigenvalue along each run."), found


def explained(found: Sharpness, run: Run) -> list[str]:
    sampled = f" It is measured at {len(found.steps):,} of the steps." * (len(found.steps) <= run.steps)
    meaning = f"The sharpness is the Hessian’s largest eigenvalue.{sampled}"
    if found.edge is None:
        return [meaning, f"No edge is drawn: {found.why_no_edge}."]
    edge = f"On a quadratic, this method with a constant η is stable only below {found.edge_name}."
    local = " Here that is a local guide: a run may hover at the edge, or swing and be thrown somewhere flatter."
    clipped = " Clipping limits how wide it swings." * (run.recipe.clip is not None)
    return [meaning, edge + local * (not run.objective.quadratic) + clipped]
