"""A loss of one variable as a curve, and the tangent that travels along it with the ball."""

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.losses.function import Function, values_on
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Area, Flipbook, Line, Mark
from descentlab.pictures.charts.thinning import thinned
from descentlab.tasks.pausable import Task

_SAMPLES = 901
_TANGENT_LENGTH = 0.26  # of the window, on each side of the ball


def curve(function: Function, window: Window) -> Task[list[Mark]]:
    """Over three windows' width, so that a pan uncovers nothing blank."""
    x = np.linspace(window.left - window.width, window.right + window.width, _SAMPLES)
    deep, high = window.bottom - 2 * window.height, window.top + 2 * window.height
    y = np.clip((yield from values_on(function, x[None])), deep, high)
    with np.errstate(all="ignore"):
        slopes = function.grad(x[None])[0]
        # Across a pole the loss jumps one way while both slopes point the other.
        poles = np.flatnonzero(
            (np.diff(y) * slopes[1:] < 0) & (np.diff(y) * slopes[:-1] < 0) & (abs(np.diff(y)) > window.height)
        )
    x, y = np.insert(x, poles + 1, x[poles]), np.insert(y, poles + 1, np.nan)
    beneath = np.append(np.nan_to_num(y, nan=deep), [deep, deep])
    return [Area(np.append(x, x[[-1, 0]]), beneath, "contour", alpha=0.1), Line(x, y, "contour", width=2.5)]


def tangent(run: Run, window: Window, color: str) -> Flipbook:
    steps = thinned(run.path[:, 0])
    x, y = run.path[steps], run.loss[steps, None]
    with np.errstate(all="ignore"):
        slopes: Array = run.objective.function.grad(x.T).T
        across = np.array([-_TANGENT_LENGTH, _TANGENT_LENGTH]) / np.hypot(1 / window.width, slopes / window.height)
        return Flipbook(x + across, y + slopes * across, color, steps=steps, width=2.2, dash=(6, 4))
