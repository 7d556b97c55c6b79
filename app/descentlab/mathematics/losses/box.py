"""A range of each variable, in any number of them."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, Point
from descentlab.mathematics.losses.window import Window


class Box(NamedTuple):
    low: Point
    high: Point

    @classmethod
    def around(cls, centre: Point | Array, sides: Array | float) -> "Box":
        return cls(*(tuple(np.add(centre, sign * sides / 2).tolist()) for sign in (-1, 1)))

    @classmethod
    def of(cls, window: Window) -> "Box":
        return cls((window.left, window.bottom), (window.right, window.top))

    @property
    def window(self) -> Window:
        """Over the first two variables."""
        return Window(self.low[0], self.high[0], self.low[1], self.high[1])

    @property
    def sides(self) -> Array:
        return np.subtract(self.high, self.low, dtype=float)

    @property
    def centre(self) -> Array:
        return np.asarray(np.add(self.low, self.high) / 2)

    def contains(self, x: Array) -> Mask:
        return np.asarray(np.all((self.low <= x.T) & (self.high >= x.T), axis=-1).T)

    def grown_to(self, point: Point) -> "Box":
        return Box(tuple(map(min, self.low, point)), tuple(map(max, self.high, point)))

    def same_spot(self, point: Point, other: "Box") -> Point:
        """`point` if it is in this box; else the point that sits here as it does in `other`."""
        if self.contains(np.array(point)):
            return point
        return tuple((self.low + np.subtract(point, other.low) / other.sides * self.sides).tolist())

    def sample(self, side: int) -> Array:
        """A grid with `side` points along each of one or two variables; in more, side² random points."""
        if len(self.low) > 2:
            return np.random.RandomState(0).uniform(self.low, self.high, (side * side, len(self.low))).T
        return np.reshape(np.meshgrid(*map(np.linspace, self.low, self.high, [side] * 2)), (len(self.low), -1))
