"""Where a method with a constant step is stable on a quadratic, and where it is fastest. Both are exact."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import PerPoint
from descentlab.mathematics.method import Edge, Method
from descentlab.mathematics.outcomes import explored
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Point


class Optimum(NamedTuple):
    """The best rate from the worst start. From a particular start other settings may finish sooner."""

    settings: dict[str, float]
    rate: float  # what each step multiplies the distance to the minimum by, in the long run
    formula: str


def _gd(L: float, mu: float) -> Optimum:
    return Optimum({"eta": 2 / (L + mu)}, (L - mu) / (L + mu), "η = 2/(L+μ)")


def _momentum(L: float, mu: float) -> Optimum:
    high, low = math.sqrt(L), math.sqrt(mu)
    rate = (high - low) / (high + low)
    return Optimum({"eta": 4 / (high + low) ** 2, "beta": rate * rate}, rate, "η = 4/(√L+√μ)², β = ((√κ−1)/(√κ+1))²")


def _nesterov(L: float, mu: float) -> Optimum:
    """On quadratics this beats the η = 1/L of Nesterov's guarantee, which has to serve every strongly convex loss."""
    root = math.sqrt(3 * L / mu + 1)
    settings = {"eta": 4 / (3 * L + mu), "beta": (root - 2) / (root + 2)}
    return Optimum(settings, 1 - 2 / root, "η = 4/(3L+μ), β = (√(3κ+1)−2)/(√(3κ+1)+2)")


_OPTIMA: dict[str, Callable[[float, float], Optimum]] = {
    "gd": _gd,
    "sgd": _gd,
    "momentum": _momentum,
    "nesterov": _nesterov,
}


def optimum(method: Method, L: float, mu: float) -> Optimum | None:
    """Without noise, for curvatures from μ > 0 to L."""
    return _OPTIMA[method.name](L, mu) if method.edge and method.name in _OPTIMA else None


class Stability(NamedTuple):
    edge: Edge
    L: float
    optimum: Optimum | None  # noise changes what is best, though not what is stable

    def largest_eta(self, beta: PerPoint) -> PerPoint:
        """Stable exactly below this."""
        return self.edge.limit(beta) / self.L


def stability(surface: Surface, recipe: Recipe) -> Stability | str:
    """The exact region, or the end of the sentence "No exact edge is drawn, because …"."""
    quadratic, edge, L, mu = surface.quadratic, recipe.method.edge, surface.facts.L, surface.facts.mu
    if quadratic is None:
        return "this surface is not a quadratic"
    if not (quadratic.bounded_below and L and mu):
        return "this surface has no valley floor to settle on"
    if not 1e-100 < L < 1e100:
        return "it lies beyond the step sizes that a run may have"
    if edge is None:
        return "it is drawn for GD, SGD, Momentum and Nesterov only"
    if recipe.clip is not None:
        return "clipping shortens the steps"
    if recipe.decays or recipe.warmup:
        return "η changes along the run"
    if recipe.draws_rows(surface.rows):
        return "each batch of rows has a curvature of its own"
    return Stability(edge, L, None if recipe.sigma else optimum(recipe.method, L, mu))


def misses_the_steepest(surface: Surface, recipe: Recipe, start: Point) -> bool:
    """On a quadratic, whether nothing but rounding can move a run from `start` along the steepest direction."""
    quadratic = surface.quadratic
    if quadratic is None or recipe.is_noisy(surface.rows):
        return False
    with np.errstate(all="ignore"):
        g = surface.function.grad(np.array(start, dtype=float))
        moves = explored(quadratic, g, g)
    return not moves[np.isclose(quadratic.eigenvalues, quadratic.eigenvalues.max(), rtol=1e-12, atol=0)].any()
