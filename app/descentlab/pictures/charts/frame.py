"""A chart in a rectangle of a given size, and the part of a line that falls inside it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from descentlab.mathematics.arrays import Array, Mask
from descentlab.mathematics.losses.window import Window
from descentlab.pictures.charts.chart import Chart

_FARTHEST = 1e300


@dataclass(frozen=True)
class Frame:
    """Points have shape `(n, 2)`, and are measured from the frame's lower left corner."""

    chart: Chart
    width: float
    height: float

    @cached_property
    def box(self) -> Window:
        """The positions on show: with equal scales, more than the chart asks for."""
        box, aspect = self.chart.window, self.width / self.height
        wide = max(box.width, box.height * aspect)
        return box.resized(wide, wide / aspect) if self.chart.equal_scales else box

    def at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """From positions along the axes."""
        box = self.box
        with np.errstate(all="ignore"):
            across = (np.atleast_1d(x) - box.left) * (self.width / box.width)
            up = (np.atleast_1d(y) - box.bottom) * (self.height / box.height)
        return np.asarray(np.column_stack(np.broadcast_arrays(across, up)).clip(-_FARTHEST, _FARTHEST))

    def holds(self, points: Array) -> Mask:
        x, y = points[..., 0], points[..., 1]
        return np.asarray((x >= -0.5) & (x <= self.width + 0.5) & (y >= -0.5) & (y <= self.height + 0.5))

    def clip(self, points: Array) -> Array:
        """The part of a line inside the frame, with NaN between its pieces.

        A diverging run reaches coordinates that neither a renderer nor a PDF reader can handle.
        """
        inside = self.holds(points)
        if inside.all():
            return points
        # Measured from each segment's nearer end, since the far one may have no digits left at the frame's size.
        size = abs(points).max(axis=1)
        flipped = (size[:-1] > size[1:])[:, None]
        near, far = np.where(flipped, points[1:], points[:-1]), np.where(flipped, points[:-1], points[1:])
        with np.errstate(all="ignore"):
            span = far - near
            edges = (np.array([[-0.5, -0.5], [self.width + 0.5, self.height + 0.5]])[:, None] - near) / span
            enter = np.maximum(edges.min(axis=0).max(axis=1), 0)
            leave = np.minimum(edges.max(axis=0).min(axis=1), 1)
            a, b = near + enter[:, None] * span, near + leave[:, None] * span
        seen = (enter <= leave) & (abs(near).max(axis=1) < 1e12)
        pieces = np.stack([np.where(flipped, b, a), np.where(flipped, a, b), np.full_like(a, np.nan)], axis=1)
        runs_on = inside[1:] & np.append(seen[1:], False)  # the next segment begins where this one ends
        return np.asarray(pieces[np.column_stack([seen, seen & ~runs_on, seen & ~runs_on])])
