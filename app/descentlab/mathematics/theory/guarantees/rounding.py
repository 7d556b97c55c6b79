"""How large rounding errors are, measured on the function itself."""

import numpy as np

from descentlab.mathematics.arrays import EPSILON, Array, apply, norm
from descentlab.mathematics.losses.curvature import eigenvalues, hessian_times, principal_curvatures
from descentlab.mathematics.losses.function import Function
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.bounds import Quantity

_NUDGES = np.array([[0, 3, -7, 13, -23, 37, -53, 71], [0, -11, 5, 29, -17, -43, 61, 47]])
_MARGIN = 4  # a few probes miss the worst error


def _nudged(x: Array) -> Array:
    return np.asarray(x[:, None] * (1 + EPSILON * np.resize(_NUDGES, (len(x), 8))))


def value_error(function: Function, x: Array) -> float:
    """How far f moves when only the last digits of `x` do. Cancellation inside a formula shows up here."""
    values = function.value(_nudged(x))
    return _MARGIN * float(np.ptp(values) + EPSILON * abs(values).max())


def rounding_level(run: Run, quantity: Quantity) -> float:
    """Roughly the size below which rounding, not the method, decides `quantity`. Judged at the run's lowest point."""
    function, recipe, x = run.objective.function, run.recipe, run.path[run.loss.argmin()]
    with np.errstate(all="ignore"):
        probes, quadratic = _nudged(x), run.objective.quadratic
        if len(x) <= 2:
            hessian = function.hess(x)
            curvatures, explained = eigenvalues(hessian), apply(hessian, probes - x[:, None])
        else:
            curvatures = quadratic.eigenvalues if quadratic else principal_curvatures(function, x, np.ones(len(x)))[0]
            explained = np.transpose([hessian_times(function, x, probe - x) for probe in probes.T])
        slopes = function.grad(probes) - explained
        error, grain = value_error(function, x), _MARGIN * EPSILON * norm(x)
        sizes = np.sort(abs(curvatures))
        steepest = sizes[-1]
        if not 0 < steepest < np.inf:
            return float(np.nan_to_num({"gap": error, "distance": grain * grain, "gradient": 0.0}[quantity]))
        mu = sizes[sizes > 0][0]

        # A run stalls when its step ηg no longer changes x, and near η = 2/L each step's error is slow to die away.
        pace = 1 / steepest
        if recipe.method.stability_limit(recipe.beta) or (recipe.method.backtracks and recipe.method.memoryless):
            pace = min(pace, recipe.eta)
        if (
            recipe.method.linear
            and (room := recipe.method.linear.limit(recipe.beta) / steepest - recipe.eta) > 1e-9 * pace
        ):
            pace = min(pace, room)
        slope_error = _MARGIN * np.ptp(slopes, axis=1).sum()
        gradient = (slope_error * max(1, min(recipe.eta, 2 / steepest) / pace) + grain / pace) ** 2
        if recipe.method.backtracks:  # backtracking stalls when it cannot see f fall
            gradient += error / (min(pace, 2 * recipe.shrink * (1 - recipe.c) / steepest) * (1 - recipe.c))
        level = {"gap": error + gradient / (2 * mu), "distance": gradient / mu / mu, "gradient": gradient}[quantity]
    return float(np.nan_to_num(level, posinf=0))
