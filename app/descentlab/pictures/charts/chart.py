"""A picture as plain data, so that the page and the exported figures draw the same thing.

Coordinates are values in the axes' own units. Sizes are in CSS pixels, and colours are roles from the palette.
`display` turns the marks into shapes, which is all that a painter sees of them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.losses.window import Window
from descentlab.pictures.charts.axes import Axis


@dataclass(frozen=True, eq=False)
class Mark:
    x: ArrayLike
    y: ArrayLike
    color: str = "ink"
    label: str = ""  # set beside the mark, wherever there is room
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """NaN breaks it."""

    width: float = 1.5
    dash: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Area(Mark):
    """A filled polygon."""


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    radius: float = 3.0  # 0 leaves only the label
    shape: Literal["dot", "ring", "dashed-ring", "cross", "handle", "disc", "hollow"] = "dot"


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    """From the first point to the second."""

    width: float = 2.0
    dash: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Track(Mark):
    """A run: bright up to the playhead, and faint beyond it. Point i belongs to step `steps[i]`."""

    steps: Integers | None = None
    dash: tuple[float, ...] = ()
    selected: bool = False
    dotted: bool = False  # each iterate gets a dot
    bow: float = 0.0  # each hop arcs this share of its length to its left, so that runs on one line can be told apart
    hops: bool = False  # it arcs upwards instead, whichever way it goes
    previewed: bool = True  # if not, nothing is drawn beyond the playhead
    exit_words: str = ""  # begin the label where it leaves the picture for good
    whole: Array | None = None  # every iterate, as positions of shape (n, 2), for the run that the readout follows


@dataclass(frozen=True, eq=False)
class Flipbook(Mark):
    """Dots or a line that changes with the playhead.

    `y` has one row for each of `steps`; so has `x`, unless all rows share it. The playhead shows the last row that
    it has reached.
    """

    steps: Integers | None = None
    radius: float = 0.0  # of the dots; 0 draws a line
    width: float = 2.5
    dash: tuple[float, ...] = ()
    is_hollow: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Shading(Mark):
    """The chance of the second class, between the ends `x` and `y`: a square grid for each of `steps`."""

    steps: Integers
    chances: NDArray[np.uint8]  # 255 is certainty. The bottom row comes first, and the outer cells lie on the edges


@dataclass(frozen=True, eq=False, kw_only=True)
class Counter(Mark):
    """Its label and the last of `steps` that the playhead has reached, written above its point and to the left."""

    steps: Integers


@dataclass(frozen=True, eq=False)
class Contours:
    """Regions to fill in turn, each over the last. NaN separates a region's outlines, and holes wind backwards."""

    regions: tuple[Array, ...]  # each (2, n)
    heights: tuple[float, ...]  # 0 for the lowest loss, 1 for the highest
    covers: Window


@dataclass(frozen=True, eq=False)
class Raster:
    pixels: NDArray[np.uint8]  # (rows, columns, 4) RGBA, the bottom row first
    covers: Window  # in positions along the axes


@dataclass(frozen=True, eq=False)
class Chart:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    description: str  # for those who cannot see it
    background: Contours | Raster | None = None
    equal_scales: bool = False
    pick: Callable[[float, float], Mapping[str, Any]] | None = None  # the settings that a click at (x, y) asks for
    aspect: float | None = None  # of the picture that it will fill, where that is known
    fade: float = 1.0  # the opacity of the runs and of what lies under them
    is_curve: bool = False  # a landscape of one variable, which has margins for its axes' labels

    @property
    def window(self) -> Window:
        return Window(self.x.low, self.x.high, self.y.low, self.y.high)
