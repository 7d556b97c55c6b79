"""Searching a window of a loss of two variables for its minima."""

import numpy as np

from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.ranges import UNKNOWN, lower_bound
from descentlab.mathematics.judging.level_spots import kind_of, level_spot_near, reach_in
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.function import Function, values_on
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Outcome
from descentlab.tasks.pausable import Task

_STENCIL = Window(-1, 1, -1, 1).grid(5, 5).reshape(2, 1, 25)
_MOST_MINIMA = 48


def find_minima(function: Function, window: Window) -> Task[tuple[Point, ...]]:
    """Local minima in the window, lowest first. They are found, not proved, and there may be others."""
    size = 81
    grid = window.grid(size, size)
    loss = np.nan_to_num((yield from values_on(function, grid)), nan=np.inf, posinf=np.inf)
    around = np.lib.stride_tricks.sliding_window_view(loss, (3, 3))
    inner = loss[1:-1, 1:-1]
    dips = (inner == around.min(axis=(2, 3))) & (inner < around.max(axis=(2, 3)))
    x = grid[:, 1:-1, 1:-1][:, dips][:, np.argsort(inner[dips], kind="stable")[:_MOST_MINIMA]]
    cell = np.array([window.width, window.height]) / (size - 1)
    for halving in range(28):  # closing in by values alone also works at a kink
        trials = x[:, :, None] + cell[:, None, None] * 0.5**halving * _STENCIL
        losses = np.nan_to_num((yield from values_on(function, trials)), nan=np.inf)
        x = trials[:, np.arange(x.shape[1]), losses.argmin(axis=1)]

    found: list[Array] = []
    reach, bound = reach_in(Box.of(window)), lower_bound(function) if isinstance(function, Formula) else UNKNOWN
    for candidate in x.T:
        with np.errstate(all="ignore"):
            spot = level_spot_near(function, candidate, 12 * reach)  # a thin curved valley leaves candidates far off
            if spot is None or not window.contains(spot) or any((abs(spot - other) < reach).all() for other in found):
                continue
            if np.isfinite(function.value(spot)) and kind_of(function, spot, reach, bound) is Outcome.MINIMUM:
                found.append(spot)
        yield 1.0
    with np.errstate(all="ignore"):
        return tuple((float(x), float(y)) for x, y in sorted(found, key=function.value))
