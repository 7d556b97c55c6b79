"""Choosing the slice on which a loss of more than two variables is seen, and saying what it leaves out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.arrays import Array, norm
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Slice
from descentlab.mathematics.losses.principal import Outline, principal_directions
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.running.single import descend
from descentlab.numerals import rounded_at
from descentlab.tasks.pausable import Task, share
from descentlab.tasks.session_cache import SessionCache

_FARTHEST = 100  # times the size of the loss's own box: beside a run that goes further, nothing else could be seen
_MARGIN = 0.3  # of the paths' extent, on each side
_NEAR = 0.05  # of the way from the start to the end
_MOST_STRETCH = 4  # of one side over the other, for equal scales


@dataclass(frozen=True)
class SlicedRun:
    """What the readout needs of a run, without the whole of its iterates."""

    run: Run
    plane: Slice
    variables: Sequence[int]  # those whose values are given
    places: Array = field(compare=False)


def slice_for(experiment: Experiment, runs: Sequence[Run], cache: SessionCache) -> Task[Slice]:
    """It follows from the settings alone, so a link gives the same picture. Unfinished runs get a makeshift."""
    objective, pair, starts = experiment.objective, experiment.sliced_variables, experiment.slice_starts()
    if not all(run.is_finished for run in runs):
        return _fitted(objective, [_Trace.of(run, len(runs)) for run in runs], pair)
    recipes = tuple(replace(run.recipe, origin="") for run in runs)

    def fit() -> Task[Slice]:
        traces = []
        for index, (run, recipe, start) in enumerate(zip(runs, recipes, starts, strict=True)):
            if tuple(run.path[0]) != start:  # the start has been moved on the slice since it was fitted
                run = yield from share(descend(objective, recipe, start), index, len(runs))
            traces.append(_Trace.of(run, len(runs)))
        return _fitted(objective, traces, pair)

    return (yield from cache.shared("slice", (objective, recipes, starts, pair), fit))


def caption(objective: Objective, plane: Slice, held: float | None, whose: str = "") -> str:
    """`held` is the share of a path's variance, and `whose` names that path if there are several."""
    others = "the other" if objective.dimension == 3 else "the others"
    where = f", with {others} as at the start" if plane.variables else ", along two principal directions"
    holds = "" if held is None else f" It holds {_percent(held)} of the variance of {whose or 'the path'}."
    scales = "" if plane.equal_scales else " The axes have different scales."
    projected = "A projected path need not have the loss shown under it."
    return f"A slice of {objective.dimension:,} variables{where}.{holds} {projected}{scales}"


def _percent(held: float) -> str:
    """Rounded down, so that nearly all is never called all."""
    return "over 99.9%" if held > 0.999 else f"{math.floor(1000 * held + 1e-9) / 10:g}%"


@dataclass(frozen=True)
class _Trace:
    """What a slice is fitted to of one run."""

    outline: Outline
    end: Array
    loss: float  # there
    has_left: bool

    @classmethod
    def of(cls, run: Run, among: int) -> "_Trace":
        path, reach = run.path, norm(run.objective.scale.sides)
        with np.errstate(all="ignore"):
            has_left = run.outcome.is_runaway or not norm(path[-1] - path[0]) < _FARTHEST * reach
            if has_left:  # only the way out is of interest
                near = norm((path[:1000] - path[0]).T) <= reach
                path = path[: max(2, near.argmin()) if not near.all() else 1000]
        return cls(Outline.of(path, among), path[-1].copy(), float(run.loss[len(path) - 1]), has_left)


def _fitted(objective: Objective, traces: Sequence[_Trace], pair: tuple[int, int] | None) -> Slice:
    start = traces[0].outline.points[0]
    staying = [trace for trace in traces if not trace.has_left]
    outlines = [trace.outline for trace in staying or traces]
    if pair:
        plane = Slice.along(objective, pair, tuple(start.tolist()))
    else:
        origin, directions = _destination(objective, staying) if staying else start, principal_directions(outlines)
        leads = directions @ (outlines[0].points[0] - origin if staying else origin - traces[0].end)
        across, up = (directions * np.where(leads * [1, -1] > 0, -1, 1)[:, None]).tolist()  # from the top left
        names, side = ("direction 1", "direction 2"), float(objective.scale.sides.min())
        window = Window(-side / 2, side / 2, -side / 2, side / 2)
        plane = Slice(tuple(origin.tolist()), (tuple(across), tuple(up)), names, window, box=objective.scale)
    points = [*(each.points for each in outlines), *(trace.outline.points[:1] for trace in traces)]
    window = _holding(plane, plane.places_of(np.vstack(points).T))
    is_square = max(window.width, window.height) <= _MOST_STRETCH * min(window.width, window.height)
    return replace(plane, window=window, equal_scales=is_square)


def _destination(objective: Objective, traces: Sequence[_Trace]) -> Array:
    """The lowest end or, if that is near one, a proved minimum: the contours then show what the runs came to."""
    best = min(traces, key=lambda trace: trace.loss)
    near = _NEAR * norm(best.end - best.outline.points[0])
    return np.array(next((each for each in objective.minima if norm(best.end - each) < near), best.end))


def _holding(plane: Slice, places: Array) -> Window:
    """Along two variables it is never smaller than their own ranges."""
    if plane.variables:
        if plane.window.contains(places).all():
            return plane.window
        places = np.hstack([places, np.reshape(plane.window, (2, 2))])
    places = np.clip(np.nan_to_num(places), -1e59, 1e59)
    low, high = places.min(axis=1), places.max(axis=1)
    extent = float((high - low).max())
    if not extent > 1e-9 * max(abs(places).max(), *map(abs, plane.origin)):
        return plane.window
    halves = (0.5 + _MARGIN) * np.maximum(high - low, 0 if plane.variables else extent / 2)
    edges = (
        rounded_at(middle + side * half, half, 3)
        for middle, half in zip(((low + high) / 2).tolist(), halves.tolist(), strict=True)
        for side in (-1, 1)
    )
    return Window(*edges)
