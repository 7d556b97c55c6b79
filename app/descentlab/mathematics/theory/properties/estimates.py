"""Two ways to estimate L without ever forming the Hessian, as is done in many dimensions."""

import math

import numpy as np

from descentlab.mathematics.arrays import Array, Point, norm
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import armijo
from descentlab.mathematics.running.single import descend
from descentlab.tasks.pausable import Task

ROUNDS = 12
_FIRST_DIRECTION = (math.cos(0.4), math.sin(0.4))  # along no axis or diagonal, where eigenvectors like to lie


def power_method(objective: Objective, point: Point) -> Task[Array]:
    """|Hv| after each round of v ← Hv/|Hv|. It rises to the size of the largest eigenvalue at `point`.

    Each product Hv is a difference of two gradients.
    """
    grad, x, v = objective.function.grad, np.array(point), np.array(_FIRST_DIRECTION if len(point) == 2 else [1.0])
    if len(x) > 2:
        v = np.random.RandomState(0).standard_normal(len(x))
        v /= norm(v)
    h = 1e-6 * (objective.scale.sides.min() + 1e-3 * abs(x).max())
    sizes = np.full(ROUNDS, np.nan)
    for k in range(ROUNDS):
        with np.errstate(all="ignore"):
            product = (grad(x + h * v) - grad(x - h * v)) / (2 * h)
            size = norm(product)
        if not np.isfinite(size):
            break
        sizes[k] = size
        v = product / size if size else v
        yield k / ROUNDS
    return sizes


def backtracking(objective: Objective, point: Point) -> Task[Array]:
    """1/t for each step t that Armijo's search accepts on the way down from `point`.

    With c = ½ every t ≤ 1/L passes, so halving stops before t ≤ 1/2L, and 1/t is below 2L. A step that was never
    halved shows nothing, nor does one whose fall is lost in rounding; those are NaN.
    """
    estimates = np.full(ROUNDS, np.nan)
    with np.errstate(all="ignore"):
        slope = float(norm(objective.function.grad(np.array(point))))
    if not 1e-100 < slope < 1e100:
        return estimates
    first = 2.0 ** math.ceil(math.log2(4 * max(objective.scale.sides[0], *map(abs, point)) / slope))
    recipe = Recipe(armijo, ROUNDS, "gradient", 1e-5 * slope, eta=first, c=0.5, shrink=0.5)
    run = yield from descend(objective, recipe, point)
    halvings = np.diff(run.work[:, 2]) - 1
    telling = (halvings > 0) & (-np.diff(run.loss) > 1e-10 * abs(run.loss).max())
    estimates[: run.steps] = np.where(telling, 2.0**halvings / first, np.nan)
    return estimates
