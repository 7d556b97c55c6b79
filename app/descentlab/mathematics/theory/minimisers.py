"""How far points are from the nearest proved minimum."""

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, dot
from descentlab.mathematics.surface import Surface


def squared_distance(surface: Surface, x: Array) -> PerPoint | None:
    """|x − x*|² to the nearest x*. None unless the minima are known, as points or as a straight line."""
    if floor := surface.floor:
        origin = np.zeros(2)
        if not floor.is_quadratic or floor.hess(origin).any():
            return None
        height, normal = floor.value(x), floor.grad(origin)
        return height * height / dot(normal, normal)
    if not surface.minima:
        return None
    offsets = (np.array([x[0] - a, x[1] - b]) for a, b in surface.minima)
    return np.min([dot(offset, offset) for offset in offsets], axis=0)
