"""f, its gradient and its curvature on a grid over one or two variables."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, dot
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import eigenvalues
from descentlab.mathematics.losses.function import Function, has_kinks
from descentlab.tasks.pausable import Task

_SIDE, _LINE = 25, 241
_OPERATIONS = 20_000_000  # a costly loss gets a coarser grid
_OPERATIONS_PER_PAUSE = 300_000


@dataclass(frozen=True, eq=False)
class Survey:
    """The last axis of each array runs over the points, row after row."""

    function: Function
    box: Box
    side: int
    points: Array
    values: Array
    gradients: Array
    hessians: Array
    curvatures: Array  # the Hessian's lower eigenvalue, then its upper

    @cached_property
    def sound(self) -> Mask:
        return np.asarray(np.isfinite(np.vstack([self.values, self.gradients, self.curvatures])).all(axis=0))

    @property
    def strides(self) -> tuple[int, ...]:
        """From a point to its neighbours: along each axis, then along the diagonals."""
        return (1, self.side, self.side + 1, self.side - 1) if len(self.points) == 2 else (1,)

    @property
    def has_kinks(self) -> bool:
        return has_kinks(self.function)

    @cached_property
    def lowest(self) -> float:
        return float(self.values[np.isfinite(self.values)].min(initial=np.inf))

    def pl_ratios(self, f_star: float | None) -> Array:
        """|∇f|²/2(f − f*), which PL keeps above μ. The lowest value seen stands in for an unknown f*."""
        gaps = self.values - (self.lowest if f_star is None else f_star)
        return np.asarray(np.where(gaps > 0, dot(self.gradients, self.gradients) / (2 * gaps), np.inf))

    def best(self, scores: Array, count: int) -> list[int]:
        """The sound points with the lowest finite scores. Of equals, those nearest the centre, which show best."""
        offsets = self.points - self.box.centre[:, None]
        order = np.lexsort((dot(offsets, offsets), scores))
        return [int(index) for index in order[(self.sound & np.isfinite(scores))[order]][:count]]


def survey(function: Function, box: Box) -> Task[Survey]:
    cost = function.cost + 10
    side = min(_SIDE, max(3, math.isqrt(_OPERATIONS // cost) | 1)) if len(box.low) == 2 else _LINE
    points = box.sample(side)
    size, parts = max(1, _OPERATIONS_PER_PAUSE // cost), []
    for first in range(0, points.shape[1], size):
        x = points[:, first : first + size]
        with np.errstate(all="ignore"):
            hessians = function.hess(x)
            parts.append((function.value(x), function.grad(x), hessians, eigenvalues(hessians)[[0, -1]]))
        yield first / points.shape[1]
    return Survey(function, box, side, points, *(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))
