"""How far points are from the nearest proved minimum."""

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, apply, dot
from descentlab.mathematics.losses.objective import Objective


def squared_distance(objective: Objective, x: Array) -> PerPoint | None:
    """|x − x*|² to the nearest x*. None unless the minima are known, as points or as a flat set."""
    if (
        (quadratic := objective.quadratic)
        and quadratic.bounded_below
        and quadratic.eigenvalues[-1] > 0 == quadratic.eigenvalues[0]
    ):
        offset = apply(quadratic.directions[quadratic.eigenvalues > 0], (x.T - np.asarray(quadratic.centre)).T)
        return dot(offset, offset)
    if curve := objective.minima_curve:
        origin = np.zeros(len(x))
        if not curve.is_quadratic or curve.hess(origin).any():
            return None
        height, normal = curve.value(x), curve.grad(origin)
        return height * height / dot(normal, normal)
    offsets = [(x.T - minimum).T for minimum in objective.minima]
    return np.min([dot(offset, offset) for offset in offsets], axis=0) if offsets else None
