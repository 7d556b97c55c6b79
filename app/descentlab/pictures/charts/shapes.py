"""What a painter is given: shapes, with every choice about their look already made.

The page's canvas, the replay and matplotlib all paint these, and decide nothing. Coordinates are positions along the
axes. Sizes are in CSS pixels, and colours are roles from the palette.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from descentlab.mathematics.arrays import Array, Integers

HAIRLINE = 0.0  # a width: the thinnest line that shows, however large the rest is drawn

Form = Literal["line", "area", "dot", "ring", "cross", "arrow", "arrowhead", "shading", "counter"]
Layer = Literal["under", "played", "over", "head"]
"""From the bottom up. `played` takes the points that the playhead has reached, and `head` the last of them."""


@dataclass(frozen=True, eq=False)
class Brush:
    """One way to paint a shape's points."""

    form: Form
    color: str
    layer: Layer = "under"
    alpha: float = 1.0
    width: float = 1.5
    dash: tuple[float, ...] = ()
    size: float = 0.0  # the radius of a dot, ring or cross, or the length of an arrow's head
    only: Integers | None = None  # which of the points, if not all


@dataclass(frozen=True, eq=False)
class Label:
    """The painter, who alone can measure the text, takes the first of these places that has room."""

    text: str
    color: str
    gap: float
    along: tuple[float, ...] = ()  # shares of the visible line; with none, it goes beside one of the first points
    only: Integers | None = None


@dataclass(frozen=True, eq=False)
class Shape:
    x: Array
    y: Array
    brushes: Sequence[Brush]  # painted in turn, so a halo comes first
    labels: Sequence[Label] = ()
    obstacle: Literal["line", "points", "none"] = "none"  # what labels keep clear of; with rows, in the last one
    steps: Integers | None = None  # of each point (a fraction inside a hop), or of each row if `y` has rows
    whole: Array | None = None  # the selected run before thinning, so that its head is at the very iterate
    cells: NDArray[np.uint8] | None = None  # a shading's grids: 0 is its first brush in full, 255 its second
    words: str = ""  # a counter's
