"""What is exactly known of a loss with a constant Hessian."""

from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, apply
from descentlab.mathematics.function import Function

_ROUNDING = 8 * np.finfo(float).eps


def determinant(hessian: Array) -> PerPoint:
    """Exactly 0 where it is 0 but for rounding. The test does not depend on the units of x and y."""
    diagonal, cross = hessian[0, 0] * hessian[1, 1], hessian[0, 1] * hessian[0, 1]
    return np.where(abs(diagonal - cross) <= _ROUNDING * (abs(diagonal) + cross), 0.0, diagonal - cross)


def eigenvalues(hessian: Array) -> Array:
    """The lower, then the upper. The smaller in size comes from the determinant, so it keeps its digits."""
    a, b, c = hessian[0, 0], hessian[0, 1], hessian[1, 1]
    larger = (a + c) / 2 + np.copysign(np.hypot((a - c) / 2, b), a + c)
    smaller = determinant(hessian / np.where(larger == 0, 1.0, larger)) * larger
    first, second = np.where(b == 0, a, larger), np.where(b == 0, c, smaller)
    return np.array([np.minimum(first, second), np.maximum(first, second)])


def pseudo_solve(hessian: Array, g: Array) -> Array:
    """H⁺g for symmetric 2×2 matrices."""
    a, b, c = hessian[0, 0], hessian[0, 1], hessian[1, 1]
    det = determinant(hessian)
    singular = det == 0
    if not singular.any():
        solved: Array = np.array([c * g[0] - b * g[1], a * g[1] - b * g[0]]) / det
        return solved
    # A symmetric matrix of rank one has the pseudo-inverse H / trace².
    numerator = np.where(singular, apply(hessian, g), [c * g[0] - b * g[1], a * g[1] - b * g[0]])
    denominator = np.where(singular, (a + c) * (a + c), det)
    return np.asarray(numerator / np.where(denominator == 0, 1.0, denominator))


@dataclass(frozen=True, eq=False)
class Quadratic:
    hessian: Array
    eigenvalues: Array  # rising
    directions: Array  # row i belongs to eigenvalue i
    centre: Array | None  # the stationary point nearest the origin; None on a slope that never levels

    @classmethod
    def of(cls, function: Function) -> "Quadratic":
        origin = np.zeros(2)
        hessian, slope = function.hess(origin), function.grad(origin)
        values, directions = eigenvalues(hessian), np.linalg.eigh(hessian)[1].T
        tilted = (abs(directions[values == 0] @ slope) > 1e-12 * np.hypot(*slope)).any()
        size = 2.0 ** np.frexp(abs(hessian).max())[1]  # a power of two, so that scaling rounds nothing
        return cls(hessian, values, directions, None if tilted else 0.0 - pseudo_solve(hessian / size, slope / size))

    @property
    def saddle(self) -> Array | None:
        return self.centre if self.eigenvalues[0] < 0 < self.eigenvalues[1] else None

    @property
    def bounded_below(self) -> bool:
        return self.centre is not None and bool(self.eigenvalues[0] >= 0)
