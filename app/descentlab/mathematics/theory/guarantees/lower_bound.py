"""Nesterov's lower bound: on his chain, a method that steps along its gradients gains one variable a step."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.losses.textbook import WorstCase
from descentlab.mathematics.running.run import Run


class GapFloor(NamedTuple):
    """No gap of a covered run is below it."""

    L: float
    dimension: int

    @property
    def statement(self) -> str:
        return "fₖ − f* ≥ (L/8)(1/(k + 1) − 1/(n + 1)) for k < n"

    @property
    def tex(self) -> str:
        return r"f_k - f^* \ge \tfrac{L}{8} \left( \tfrac{1}{k + 1} - \tfrac{1}{n + 1} \right), \;\; k \lt n"

    def at(self, k: PerPoint) -> Array:
        """NaN from step n on, where it says nothing."""
        n = self.dimension
        return np.asarray(np.where(np.less(k, n), self.L / 8 * (1 / np.add(k, 1.0) - 1 / (n + 1)), np.nan))


def lower_bound(run: Run) -> GapFloor | str | None:
    """The bound, or a clause that says why it does not cover this run. None on any other loss.

    Schedules, clipping and weight decay only rescale gradients and earlier steps, so they keep a run in the span.
    An adaptive method, such as Adam, leaves the span, but the proof needs only that it is zero-respecting.
    """
    function, method = run.objective.function, run.recipe.method
    if not isinstance(function, WorstCase):
        return None
    if method.is_own:
        return "a rule of your own is not known to step along its gradients"
    if not method.is_zero_respecting:
        if method.matrix_power:
            return "it uses the Hessian, so its steps are not combinations of its gradients"
        return "its steps are not known to be combinations of its gradients"
    if run.recipe.sigma:
        return "noise moves every variable at once"
    return "it does not start at 0" if run.path[0].any() else GapFloor(function.L, function.dim)
