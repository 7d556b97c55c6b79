"""The largest curvature along a run, against the most that the step size can bear."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, norm, quiet
from descentlab.mathematics.losses.curvature import LANCZOS_STEPS, extreme_curvatures, hessian_times, lanczos
from descentlab.mathematics.losses.function import Function
from descentlab.mathematics.running.run import Run
from descentlab.tasks.pausable import Task, share

_OPERATIONS, _OPERATIONS_PER_PAUSE, _FEWEST_POINTS = 10_000_000, 500_000, 32
_MOST_FORMED = 12  # variables: with more, a few products cost less than the whole Hessian
_MOST_POINTS, _PRODUCT_OPERATIONS = 200, 20_000_000  # when it is by products
_PRODUCTS_PER_CHECK, _RESIDUAL = 4, 1e-4


@dataclass(frozen=True, eq=False)
class Sharpness:
    steps: Integers
    curvature: Array  # the Hessian's largest eigenvalue at each of `steps`
    edge: Array | None  # 2/η for GD: above it, a quadratic with that curvature is unstable. None if not known
    edge_name: str | None = None
    why_no_edge: str | None = None  # a clause


@quiet
def sharpness(run: Run, steps: Integers) -> Task[Sharpness]:
    """At `steps`, or at as many of them as a costly loss allows."""
    objective, recipe, function = run.objective, run.recipe, run.objective.function
    by_products = objective.dimension > _MOST_FORMED and hasattr(function, "hessian_times")
    cost = function.cost * (objective.dimension // 2 or 1)
    affordable = min(_MOST_POINTS, _PRODUCT_OPERATIONS // function.cost) if by_products else _OPERATIONS // cost
    steps = steps[np.linspace(0, len(steps) - 1, min(len(steps), max(_FEWEST_POINTS, affordable))).round().astype(int)]
    curvature = np.empty(len(steps))
    if objective.quadratic:
        curvature[:] = objective.quadratic.eigenvalues[-1]
    elif by_products:
        random, guess = np.random.RandomState(0), np.zeros(objective.dimension)
        for index, k in enumerate(steps):
            # Something of every direction is mixed in, or one that has overtaken the last leader would be missed.
            guess = guess + random.standard_normal(len(guess)) / np.sqrt(10 * len(guess))
            curvature[index], guess = yield from share(
                _largest_curvature(function, run.path[k], guess), index, len(steps)
            )
    else:
        size = max(1, _OPERATIONS_PER_PAUSE // (cost + objective.dimension**3))
        for first in range(0, len(steps), size):
            part = slice(first, first + size)
            curvature[part] = extreme_curvatures(function, run.path[steps[part]].T)[1]
            yield first / len(steps)
    if (reason := _why_no_edge(run)) or not (linear := recipe.method.linear):
        return Sharpness(steps, curvature, None, why_no_edge=reason)
    etas = np.array([recipe.eta_at(min(k, recipe.steps - 1)) for k in steps.tolist()])
    name = linear.edge.replace("L", "η") + " − λ" * bool(recipe.penalty)
    return Sharpness(steps, curvature, linear.limit(recipe.beta) / etas - recipe.penalty, name)


def _why_no_edge(run: Run) -> str | None:
    method = run.recipe.method
    if method.is_adaptive:
        return f"{method.label} rescales each variable, so its limit is on another matrix than the Hessian"
    if method.searches:
        return "a line search shortens a step that is too long"
    if not method.linear:
        return "it is worked out only for GD, Momentum and Nesterov with a fixed β"
    if run.recipe.draws_rows(run.objective.rows):
        return "it holds for full batches, and each mini-batch has a curvature of its own"
    return None


def _largest_curvature(function: Function, x: Array, guess: Array) -> Task[tuple[float, Array]]:
    """The largest eigenvalue, from below, and a blend of the leading directions to start the next point from."""
    for basis, projected, left_out in lanczos(partial(hessian_times, function, x), guess):
        if not np.isfinite(projected[-1]).all():
            return np.nan, guess / norm(guess)
        if not left_out or not len(basis) % _PRODUCTS_PER_CHECK:
            values, mixtures = np.linalg.eigh(projected)
            if left_out * abs(mixtures[-1, -1]) <= _RESIDUAL * abs(values[-1]):
                break
            yield len(basis) / LANCZOS_STEPS
    return float(values[-1]), (mixtures[:, -3:] @ np.array([0.3, 0.3, 1.0])[-len(basis) :]) @ basis
