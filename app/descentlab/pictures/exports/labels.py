"""Finding each label a place beside its mark: inside the frame, clear of other labels, and if possible of lines."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from descentlab.mathematics.arrays import Array
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.exports.lettering import shortened, width_of, write

_SIZE = 12.5
_SIDES = np.array([[1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1], [0, 1], [0, -1]])
_SPACING, _MOST_POINTS = 5, 1500


def spread(line: Array) -> Array:
    """Points at even distances along a clipped line."""
    lengths = np.hypot(*np.diff(line, axis=0).T)
    (drawn,) = np.nonzero(lengths > 0)
    if not len(drawn):
        return np.asarray(line[np.isfinite(line).all(axis=1)][:1])
    ends = np.cumsum(lengths[drawn])
    along = np.linspace(0, ends[-1], min(2 + int(ends[-1] / _SPACING), _MOST_POINTS))
    which = np.searchsorted(ends, along)
    first = drawn[which]
    short = ((ends[which] - along) / lengths[first])[:, None]
    return np.asarray(line[first + 1] - short * (line[first + 1] - line[first]))


class Labels:
    def __init__(self, axes: Axes, frame: Frame, paper: str, ink: Array) -> None:
        self._axes, self._frame, self._paper, self._ink = axes, frame, paper, ink
        self._taken = np.empty((0, 4))  # centres and half sizes
        self.texts: list[Text] = []

    def add(self, text: str, color: str, anchors: Array, gap: float) -> None:
        """The most fitting anchor comes first. A label with no room is left out."""
        text = shortened(text, self._frame.width - 12, _SIZE)
        half = np.array([width_of(text, _SIZE) / 2 + 3, 0.75 * _SIZE])
        reach = np.where(_SIDES.all(axis=1), 0.6 * gap, gap)[:, None]
        centres = (anchors[:, None] + _SIDES * (reach + half)).reshape(-1, 2)
        free = self._frame.holds(centres - half) & self._frame.holds(centres + half)
        free &= ~(abs(centres[:, None] - self._taken[:, :2]) < half + self._taken[:, 2:]).all(axis=2).any(axis=1)
        if not free.any():
            return
        crossed = (abs(centres[:, None] - self._ink) < half + 1).all(axis=2).sum(axis=1)
        x, y = centres[np.where(free, crossed + np.arange(len(centres)) / 32, np.inf).argmin()]
        self._taken = np.vstack([self._taken, [x, y, *half]])
        backing = {"boxstyle": "round,pad=0.18", "facecolor": self._paper, "alpha": 0.72, "linewidth": 0}
        self.texts.append(write(self._axes, x, y, text, _SIZE, color, ha="center", bbox=backing, zorder=9))
