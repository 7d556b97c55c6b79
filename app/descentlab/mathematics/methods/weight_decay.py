"""Weight decay that is added to the gradient makes a run descend another loss than the one that is shown."""

from dataclasses import dataclass, replace

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint, dot, shifted
from descentlab.mathematics.losses.curvature import hessian_times
from descentlab.mathematics.losses.function import Function, MeanOverRows
from descentlab.mathematics.losses.objective import Facts, Objective
from descentlab.mathematics.losses.quadratic import Quadratic
from descentlab.mathematics.methods.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Penalised:
    """f + λ|x|²/2."""

    function: Function
    weight: float

    @property
    def tex(self) -> str:
        return self.function.tex

    @property
    def cost(self) -> int:
        return self.function.cost

    @property
    def is_quadratic(self) -> bool:
        return self.function.is_quadratic

    def value(self, x: Array) -> PerPoint:
        return self.function.value(x) + self.weight / 2 * (x * x).sum(axis=0)

    def grad(self, x: Array) -> Array:
        return self.function.grad(x) + self.weight * x

    def hess(self, x: Array) -> Array:
        return shifted(self.function.hess(x), self.weight)

    def hessian_times(self, x: Array, v: Array) -> Array:
        return hessian_times(self.function, x, v) + self.weight * v


@dataclass(frozen=True, eq=False)
class PenalisedOverRows(Penalised):
    function: MeanOverRows

    @property
    def rows(self) -> int:
        return self.function.rows

    def batch_grad(self, x: Array, rows: Integers) -> Array:
        return self.function.batch_grad(x, rows) + self.weight * x


def penalised(function: Function, weight: float) -> Function:
    if not weight:
        return function
    return PenalisedOverRows(function, weight) if isinstance(function, MeanOverRows) else Penalised(function, weight)


def descended(objective: Objective, recipe: Recipe) -> Objective:
    """The loss whose gradient the method is given, but for noise and clipping. No facts are claimed of a new one."""
    if not (weight := recipe.penalty):
        return objective
    function = penalised(objective.function, weight)
    whole = replace(objective, function=function, facts=Facts(), minima=(), minima_curve=None)
    if known := objective.quadratic:  # the directions are the same, which spares factoring the Hessian again
        vars(whole)["quadratic"] = _raised(known, weight, function.grad(np.zeros(objective.dimension)))
    return whole


def _raised(quadratic: Quadratic, weight: float, slope: Array) -> Quadratic:
    values, slopes = quadratic.eigenvalues + weight, quadratic.directions @ slope
    values[abs(values) <= 1e-15 * weight] = 0.0
    if (abs(slopes[values == 0]) > 1e-12 * np.sqrt(dot(slope, slope))).any():
        return Quadratic(values, quadratic.directions, None)
    return Quadratic(values, quadratic.directions, -(slopes / np.where(values, values, np.inf)) @ quadratic.directions)
