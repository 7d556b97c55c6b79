"""Shapes as matplotlib artists. How they look was decided in `pictures.charts.display`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon

from descentlab.mathematics.arrays import Array
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.shapes import Brush, Layer, Shape
from descentlab.pictures.exports.lettering import write

Z_ORDERS: dict[Layer, int] = {"under": 2, "played": 4, "over": 5, "head": 6}
_MOST_VECTOR_DOTS = 3000  # a larger cloud goes into an SVG or PDF as an image
_HAIRLINE = 0.7


def dashes(pattern: Sequence[float]) -> Any:
    return (0, tuple(pattern)) if pattern else "solid"


def moves(shape: Shape, brush: Brush) -> bool:
    """Whether the playhead changes what this brush paints."""
    return brush.layer in ("played", "head") or brush.form in ("shading", "counter") or shape.y.ndim > 1


class Painter:
    """Paints inside a frame that is measured in points."""

    def __init__(self, axes: Axes, frame: Frame, colors: Mapping[str, str]) -> None:
        self.axes, self.frame, self.colors = axes, frame, colors

    def paint(self, shape: Shape, brush: Brush, playhead: int = 0) -> list[Artist]:
        if brush.form in ("shading", "counter"):
            return self._paint_page(shape, brush, _reached(shape, playhead))
        points = self.frame.at(*_taken(shape, brush, playhead))
        alpha = brush.alpha * (self.frame.chart.fade if brush.layer in ("under", "played") else 1)
        look: dict[str, Any] = {"color": self.colors[brush.color], "alpha": alpha, "zorder": Z_ORDERS[brush.layer]}
        stroke: dict[str, Any] = look | {"linewidth": brush.width or _HAIRLINE, "linestyle": dashes(brush.dash)}
        artists: list[Artist] = []
        match brush.form:
            case "line" if len(points) > 1:
                artists = [Line2D(*self.frame.clip(points).T, **stroke)]
            case "area" if len(corners := np.clip(points[~np.isnan(points).any(axis=1)], -3e4, 3e4)):
                artists = [Polygon(corners, linewidth=0, **look)]
            case "dot" | "cross":
                x, y = points[self.frame.holds(points)].T
                look |= {"marker": "o", "mew": 0} if brush.form == "dot" else {"marker": "x", "mew": brush.width}
                look |= {"markersize": 2 * brush.size, "rasterized": len(x) > _MOST_VECTOR_DOTS, "clip_on": False}
                artists = [Line2D(x, y, linestyle="none", **look)]
            case "ring":
                centres = points[self.frame.holds(points)]
                artists = [Circle((x, y), brush.size, fill=False, **stroke) for x, y in centres]
            case "arrowhead" if len(points) > 1 and len(shaft := self.frame.clip(points)[:2]):
                artists = [_arrowhead(shaft, brush.size, look)]
            case "arrow" if len(shaft := self.frame.clip(points)[:2]):
                if (length := np.hypot(*(shaft[1] - shaft[0]))) >= 1:
                    head = min(brush.size, length / 1.5)
                    x, y = np.transpose([shaft[0], shaft[1] + (shaft[0] - shaft[1]) * 0.8 * head / length])
                    artists = [Line2D(x, y, **stroke), _arrowhead(shaft, head, look)]
        return [self.axes.add_artist(artist) for artist in artists]

    def _paint_page(self, shape: Shape, brush: Brush, page: int) -> list[Artist]:
        corners = self.frame.at(shape.x, shape.y)
        if shape.cells is None:
            assert shape.steps is not None
            (x, y), text = corners[0], f"{shape.words} {shape.steps[page]:,}"
            return [write(self.axes, x, y + 17, text, brush.size, self.colors[brush.color], ha="right")]
        if brush is not shape.brushes[0]:  # one image holds both
            return []
        cells, tints = shape.cells[page], to_rgba_array([self.colors[each.color] for each in shape.brushes])
        pixels = tints[cells >> 7]
        pixels[..., 3] = brush.alpha * abs(cells / 127.5 - 1)
        half = (corners[1] - corners[0]) / (2 * (len(cells) - 1))
        (left, bottom), (right, top) = corners[0] - half, corners[1] + half
        look: dict[str, Any] = {"origin": "lower", "aspect": "auto", "zorder": Z_ORDERS[brush.layer] - 0.5}
        return [self.axes.imshow(pixels, extent=(left, right, bottom, top), interpolation="bilinear", **look)]


def _reached(shape: Shape, playhead: int) -> int:
    assert shape.steps is not None
    return max(0, int(np.searchsorted(shape.steps, playhead, side="right")) - 1)


def _taken(shape: Shape, brush: Brush, playhead: int) -> tuple[Array, Array]:
    """The positions that a brush paints, with the playhead there."""
    x, y = shape.x, shape.y
    which = np.arange(len(y)) if brush.only is None else brush.only
    if shape.steps is None or not moves(shape, brush):
        return x[which], y[which]
    reached = _reached(shape, playhead)
    if y.ndim > 1:
        return x[reached] if x.ndim > 1 else x, y[reached]
    if brush.layer == "played":
        return x[which[which <= reached]], y[which[which <= reached]]
    if shape.whole is not None and not np.isnan(x[reached]):
        (x, y), reached = shape.whole.T, min(playhead, len(shape.whole) - 1)
    return x[[reached]], y[[reached]]


def _arrowhead(shaft: Array, size: float, look: dict[str, Any]) -> Artist:
    tail, tip = shaft
    angles = np.arctan2(*(tip - tail)[::-1]) + np.array([-0.42, 0.42])
    return Polygon([tip, *(tip - size * np.column_stack([np.cos(angles), np.sin(angles)]))], linewidth=0, **look)
