"""What is exactly known of a loss with a constant Hessian."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array, norm
from descentlab.mathematics.losses.curvature import eigenvalues, pseudo_solve
from descentlab.mathematics.losses.function import Function


@dataclass(frozen=True, eq=False)
class Quadratic:
    eigenvalues: Array  # rising
    directions: Array  # row i belongs to eigenvalue i
    centre: Array | None  # the stationary point nearest the origin; None on a slope that never levels

    @classmethod
    def of(cls, function: Function, dimension: int) -> "Quadratic":
        own: Callable[[], Quadratic] | None = getattr(function, "in_closed_form", None)
        if own:
            return own()
        origin = np.zeros(dimension)
        hessian, slope = function.hess(origin), function.grad(origin)
        values, directions = eigenvalues(hessian), np.linalg.eigh(hessian)[1].T
        tilted = (abs(directions[values == 0] @ slope) > 1e-12 * norm(slope)).any()
        size = 2.0 ** np.frexp(abs(hessian).max())[1]  # a power of two, so that scaling rounds nothing
        return cls(values, directions, None if tilted else 0.0 - pseudo_solve(hessian / size, slope / size))

    @property
    def saddle(self) -> Array | None:
        return self.centre if self.eigenvalues[0] < 0 < self.eigenvalues[-1] else None

    @property
    def bounded_below(self) -> bool:
        return self.centre is not None and bool(self.eigenvalues[0] >= 0)
