"""The landscape's filled contours."""

import contourpy
import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.losses.function import Function, values_on
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane, Slice
from descentlab.mathematics.losses.window import Window
from descentlab.pictures.charts.chart import Contours
from descentlab.tasks.pausable import Task
from descentlab.tasks.shared_cache import SharedCache

_BANDS = 14
_FINEST, _COARSEST = 240, 72  # grid points along a side
_GRID_OPERATIONS = 4e8  # a costly loss gets a coarser grid
_ROUGH_OPERATIONS, _ROUGHEST = 4e7, 13  # the same for the one that stands in until that is ready
_LIGHTENING = 0.72  # only the floor is dark, so that paths show on the slopes
_MOST_POINTS = 60_000
_cache: SharedCache[Contours] = SharedCache(48)


def contours(objective: Objective, plane: Plane, window: Window, covers: Window, rough: bool = False) -> Task[Contours]:
    """Drawn over all of `covers`, with levels that suit `window`."""
    side = rough_side(objective, plane) if rough else None
    side = side or int(np.clip(np.sqrt(_GRID_OPERATIONS / _cost(objective, plane)), _COARSEST, _FINEST))
    return _cache.get(objective, (plane, window, covers, side), lambda: _trace(objective, plane, window, covers, side))


def rough_side(objective: Objective, plane: Plane) -> int | None:
    """Of a first, coarse grid, where the proper one would keep the visitor waiting."""
    cost = _cost(objective, plane)
    is_costly = isinstance(plane, Slice) and cost * _FINEST**2 > 2 * _ROUGH_OPERATIONS
    return max(_ROUGHEST, int(np.sqrt(_ROUGH_OPERATIONS / cost))) if is_costly else None


def _cost(objective: Objective, plane: Plane) -> int:
    return plane.restrict(objective.function).cost + 10


def shows_a_minimum(objective: Objective, plane: Plane, window: Window) -> bool:
    return any(plane.holds(each) and window.contains(plane.places_of(np.array(each))) for each in objective.minima)


def levels(loss: Array, lowest: float | None = None) -> Array:
    """Rising levels, evenly spaced in a root of the loss: the root that puts about half of them below the median.

    That gives a bowl evenly spaced rings, a slope evenly spaced values, and a steep valley its floor.
    """
    low, middle, high = map(float, np.quantile(loss, [0, 0.5, 0.985]))
    low = low if lowest is None else lowest
    if not high - low > 1e-13 * abs(high):
        return np.array([])
    share = (middle - low) / (high - low)
    steps = np.arange(1, _BANDS) / (_BANDS - 1)
    if share > 0.75:  # a pit in a plain: the detail is near the top
        low = float(np.quantile(loss, 0.002))
    power = np.clip(np.round(0.3 - np.log2(max(share, 1e-9))), 1, 6)
    return np.asarray(low + (high - low) * (steps if power > 1 else steps * (1 - 1 / _BANDS)) ** power)


def _levels_around(loss: Array, saddle: float) -> Array:
    """Even steps up and down from a saddle, with one level through it to draw the cross."""
    side = _BANDS // 2
    steps = np.arange(1, side) / (side + 0.5)
    return np.concatenate(
        [saddle + (loss.min() - saddle) * steps[::-1], [saddle], saddle + (loss.max() - saddle) * steps]
    )


def _trace(objective: Objective, plane: Plane, window: Window, covers: Window, side: int) -> Task[Contours]:
    grid = covers.grid(side, side)
    loss = yield from values_on(plane.restrict(objective.function), grid)
    usable = abs(loss) < 1e300
    seen = loss[::2, ::2][(usable & window.contains(grid))[::2, ::2]]
    if not seen.size:
        return Contours((), (), covers)
    at_minimum = shows_a_minimum(objective, plane, window)
    saddle = objective.quadratic.saddle if objective.dimension == 2 and objective.quadratic else None
    if saddle is not None and seen.min() < (level := objective.function.value(saddle)) < seen.max():
        heights = _levels_around(seen, level)
    else:
        heights = levels(seen, objective.facts.f_star if at_minimum else None)
    tops = [*heights, np.inf]

    for stride in (1, 2, 4):  # a surface that ripples finer than the grid would send megabytes of outlines
        tracer = _tracer(grid[:, ::stride, ::stride], loss[::stride, ::stride])
        regions = []
        for top in reversed(tops):
            regions.append(_region_below(tracer, top))
            yield 1.0
        if sum(region.shape[1] for region in regions) <= _MOST_POINTS:
            break
    return Contours(tuple(regions), tuple(np.linspace(1, 0, len(tops)) ** _LIGHTENING), covers)


def zero_curve(function: Function, covers: Window) -> Array:
    """Where a function is zero, as `(2, n)` with NaN between the pieces."""
    grid = covers.grid(96, 96)
    (points,) = _tracer(grid, function.value(grid)).lines(0.0)[0]
    return np.empty((2, 0)) if points is None else np.asarray(points).T


def _tracer(grid: Array, loss: Array) -> contourpy.ContourGenerator:
    # contourpy leaves NaN cells blank, which is what an undefined place should be. Overflow is merely very high.
    heights = np.clip(loss, -1e300, 1e300)
    return contourpy.contour_generator(
        grid[0], grid[1], heights, fill_type="ChunkCombinedOffset", line_type="ChunkCombinedNan"
    )


def _region_below(tracer: contourpy.ContourGenerator, top: float) -> Array:
    (points,), (offsets,), *_ = tracer.filled(-np.inf, top)
    if points is None or offsets is None:
        return np.empty((2, 0))
    return np.ascontiguousarray(np.insert(points, offsets[1:-1].astype(np.intp), np.nan, axis=0).T, dtype=float)
