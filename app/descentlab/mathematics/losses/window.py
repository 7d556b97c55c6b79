"""A rectangle of the plane."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, Point


class Window(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def resized(self, width: float, height: float) -> "Window":
        x, y = self.centre
        return Window(x - width / 2, x + width / 2, y - height / 2, y + height / 2)

    def contains(self, x: Array) -> Mask:
        inside: Mask = (self.left <= x[0]) & (x[0] <= self.right) & (self.bottom <= x[1]) & (x[1] <= self.top)
        return inside

    def grid(self, columns: int, rows: int) -> Array:
        """Evenly spaced points, edges included, of shape `(2, rows, columns)`."""
        xs, ys = np.linspace(self.left, self.right, columns), np.linspace(self.bottom, self.top, rows)
        return np.array(np.meshgrid(xs, ys))
