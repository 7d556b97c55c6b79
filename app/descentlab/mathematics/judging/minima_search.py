"""Searching a box of a loss of one or two variables for its minima."""

import numpy as np

from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.ranges import UNKNOWN, lower_bound
from descentlab.mathematics.judging.level_spots import kind_of, level_spot_near, reach_in
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.function import Function, values_on
from descentlab.mathematics.running.run import Outcome
from descentlab.tasks.pausable import Task

_MOST_MINIMA = 48


def find_minima(function: Function, box: Box) -> Task[tuple[Point, ...]]:
    """Local minima in the box, lowest first. They are found, not proved, and there may be others."""
    n = len(box.low)
    size, stencil = 81 if n == 2 else 801, Box.around((0,) * n, 2.0).sample(5)[:, None]
    grid = box.sample(size).reshape(n, *[size] * n)
    loss = np.nan_to_num((yield from values_on(function, grid)), nan=np.inf, posinf=np.inf)
    around, inside = np.lib.stride_tricks.sliding_window_view(loss, (3,) * n), (slice(1, -1),) * n
    inner, neighbours = loss[inside], tuple(range(n, 2 * n))
    dips = (inner == around.min(axis=neighbours)) & (inner < around.max(axis=neighbours))
    x = grid[:, *inside][:, dips][:, np.argsort(inner[dips], kind="stable")[:_MOST_MINIMA]]
    cell = box.sides / (size - 1)
    for halving in range(28):  # closing in by values alone also works at a kink
        trials = x[:, :, None] + cell[:, None, None] * 0.5**halving * stencil
        losses = np.nan_to_num((yield from values_on(function, trials)), nan=np.inf)
        x = trials[:, np.arange(x.shape[1]), losses.argmin(axis=1)]

    found: list[Array] = []
    reach, bound = reach_in(box), lower_bound(function) if isinstance(function, Formula) else UNKNOWN
    for candidate in x.T:
        with np.errstate(all="ignore"):
            spot = level_spot_near(function, candidate, 12 * reach)  # a thin curved valley leaves candidates far off
            if spot is None or not box.contains(spot) or any((abs(spot - other) < reach).all() for other in found):
                continue
            if np.isfinite(function.value(spot)) and kind_of(function, spot, reach, bound) is Outcome.MINIMUM:
                found.append(spot)
        yield 1.0
    with np.errstate(all="ignore"):
        return tuple(tuple(spot.tolist()) for spot in sorted(found, key=function.value))
