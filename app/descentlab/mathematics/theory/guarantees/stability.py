"""Where a method with a constant step is stable on a quadratic, and where it is fastest. Both are exact."""

import math
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import PerPoint, Point
from descentlab.mathematics.judging.linear_runs import explored
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.method import Method, Optimum
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.weight_decay import descended


class Stability(NamedTuple):
    method: Method  # one with a linear theory
    L: float  # the largest curvature, with any weight decay added
    optimum: Optimum | None  # noise changes what is best, though not what is stable
    edge: str  # the largest stable η, in symbols

    def largest_eta(self, beta: PerPoint) -> PerPoint:
        """Stable exactly below this."""
        assert self.method.linear
        return self.method.linear.limit(beta) / self.L


def stability(objective: Objective, recipe: Recipe) -> Stability | str:
    """The exact region, or the end of the sentence "No exact edge is drawn, because …"."""
    quadratic, linear, L, mu = objective.quadratic, recipe.method.linear, objective.facts.L, objective.facts.mu
    if quadratic is None:
        return "this surface is not a quadratic"
    if not (quadratic.bounded_below and L and mu):
        return "this surface has no valley floor to settle on"
    if not 1e-100 < L < 1e100:
        return "it lies beyond the step sizes that a run may have"
    if linear is None:
        return "it is drawn for GD, SGD, Momentum and Nesterov only"
    if recipe.clip is not None:
        return "clipping shortens the steps"
    if recipe.decays or recipe.warmup:
        return "η changes along the run"
    if recipe.draws_rows(objective.rows):
        return "each batch of rows has a curvature of its own"
    is_attained = math.isclose(quadratic.eigenvalues[-1], L, rel_tol=1e-9)
    L, name = (L, "L") if is_attained else (float(quadratic.eigenvalues[-1]), "λₘₐₓ")
    if recipe.penalty:  # no rate is best for reaching a minimum that the run is held away from
        return Stability(recipe.method, L + recipe.penalty, None, linear.edge.replace("L", f"({name}+λ)"))
    return Stability(recipe.method, L, None if recipe.sigma else linear.optimum(L, mu), linear.edge.replace("L", name))


def misses_the_steepest(objective: Objective, recipe: Recipe, start: Point) -> bool:
    """On a quadratic, whether nothing but rounding can move a run from `start` along the steepest direction."""
    quadratic = objective.quadratic
    if quadratic is None or recipe.is_noisy(objective.rows):
        return False
    with np.errstate(all="ignore"):
        g = descended(objective, recipe).function.grad(np.array(start, dtype=float))
        moves = explored(quadratic, g, g)
    return not moves[np.isclose(quadratic.eigenvalues, quadratic.eigenvalues.max(), rtol=1e-12, atol=0)].any()
