"""Two quadratics in as many variables as one likes, with everything about them in closed form."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, dot
from descentlab.mathematics.formula.variables import numbered_variables
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Facts, Objective
from descentlab.mathematics.losses.quadratic import Quadratic


@dataclass(frozen=True)
class _ByProducts:
    """A quadratic whose Hessian is cheap to multiply by."""

    dim: int
    L: float
    is_quadratic = True

    @property
    def cost(self) -> int:
        return 3 * self.dim

    def hessian_times(self, x: Array, v: Array) -> Array:
        raise NotImplementedError

    def hess(self, x: Array) -> Array:
        matrix = self.hessian_times(x, np.eye(self.dim))
        return np.broadcast_to(matrix.reshape(matrix.shape + (1,) * (x.ndim - 1)), (self.dim, *x.shape))


@dataclass(frozen=True)
class Spectrum(_ByProducts):
    """Curvatures from L down to L/κ, evenly spaced in their logarithm, one along each axis."""

    kappa: float
    tex = r"\frac{1}{2} \sum_{i=1}^{n} \lambda_i x_i^2, \quad \lambda_i = L \kappa^{-\frac{i-1}{n-1}}"

    @cached_property
    def curvatures(self) -> Array:
        return np.asarray(self.L / self.kappa ** np.linspace(0, 1, self.dim))

    def hessian_times(self, x: Array, v: Array) -> Array:
        return np.asarray((self.curvatures * v.T).T)

    def grad(self, x: Array) -> Array:
        return self.hessian_times(x, x)

    def value(self, x: Array) -> PerPoint:
        return dot(x, self.grad(x)) / 2

    def in_closed_form(self) -> Quadratic:
        return Quadratic(self.curvatures[::-1], _axes(self.dim)[::-1], np.zeros(self.dim))


@dataclass(frozen=True)
class WorstCase(_ByProducts):
    """Nesterov's chain: each variable is tied to the next, so a gradient reaches one more of them at each step."""

    tex = r"\frac{L}{8} \left( x_1^2 + \sum_{i=1}^{n-1} (x_i - x_{i+1})^2 + x_n^2 - 2 x_1 \right)"

    def hessian_times(self, x: Array, v: Array) -> Array:
        return np.asarray(-self.L / 4 * np.diff(_links(v), axis=0) + 0.0)

    def grad(self, x: Array) -> Array:
        g = self.hessian_times(x, x)
        g[0] -= self.L / 4
        return g

    def value(self, x: Array) -> PerPoint:
        links = _links(x)
        return self.L / 4 * (dot(links, links) / 2 - x[0])

    def in_closed_form(self) -> Quadratic:
        shares = np.arange(1, self.dim + 1) / (self.dim + 1)
        return Quadratic(self.L * np.sin(np.pi / 2 * shares) ** 2, _sine_waves(self.dim), 1 - shares)


def _links(x: Array) -> Array:
    """The differences between neighbours, with 0 beyond both ends."""
    links = np.zeros((len(x) + 1, *x.shape[1:]))
    links[:-1] = x
    links[1:] -= x
    return links


@lru_cache(maxsize=4)  # a slider for L or κ must not make a matrix at each move
def _axes(dim: int) -> Array:
    return np.eye(dim)


@lru_cache(maxsize=4)
def _sine_waves(dim: int) -> Array:
    counts = np.arange(1.0, dim + 1)
    return np.asarray(np.sqrt(2 / (dim + 1)) * np.sin(np.pi / (dim + 1) * np.outer(counts, counts)))


@lru_cache(maxsize=16)
def spectrum(dim: int, kappa: float, L: float) -> Objective:
    function, origin = Spectrum(dim, L, kappa), (0.0,) * dim
    facts = Facts(L, L / kappa, convex=True, strongly_convex=True, f_star=0.0)
    named = "spectrum", "Spectrum", function, function.tex
    return Objective(*named, Box.around(origin, 3.0), (1.0,) * dim, numbered_variables(dim), facts, (origin,))


@lru_cache(maxsize=16)
def worst_case(dim: int, L: float) -> Objective:
    """L is the family's, as in the lower bound. The largest curvature is a little below it."""
    function = WorstCase(dim, L)
    exact = function.in_closed_form()
    assert exact.centre is not None
    f_star = -L / 8 * (1 - 1 / (dim + 1))
    facts = Facts(L, float(exact.eigenvalues[0]), convex=True, strongly_convex=True, f_star=f_star)
    named, minimum = ("worst-case", "Worst case", function, function.tex), tuple(exact.centre.tolist())
    return Objective(*named, Box.around((0.5,) * dim, 2.0), (0.0,) * dim, numbered_variables(dim), facts, (minimum,))
