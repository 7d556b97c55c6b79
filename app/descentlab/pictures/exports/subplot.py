"""One chart in a figure: its axes, its background, its shapes and their labels."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from descentlab.mathematics.arrays import Array, Integers
from descentlab.pictures.charts.axes import Tick, linear_axis
from descentlab.pictures.charts.chart import Contours, Raster
from descentlab.pictures.charts.display import CONTOUR_LINE, display
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.shapes import Label, Shape
from descentlab.pictures.exports.labels import Labels, spread
from descentlab.pictures.exports.lettering import printable, shortened, width_of, write
from descentlab.pictures.exports.painter import Painter, moves

TICK_SIZE, TITLE_SIZE = 12.5, 13.5


def ticks_of(frame: Frame, is_landscape: bool) -> tuple[tuple[Tick, ...], tuple[Tick, ...]]:
    """A widened chart shows more than its own ticks cover."""
    x, y, box = frame.chart.x, frame.chart.y, frame.box
    if is_landscape or (frame.chart.equal_scales and x.scale == y.scale == "linear"):
        x, y = linear_axis("", box.left, box.right, snug=True), linear_axis("", box.bottom, box.top, snug=True)
    return x.ticks, y.ticks


class Panel:
    def __init__(self, axes: Axes, frame: Frame, colors: Mapping[str, str], is_landscape: bool) -> None:
        """Draws all that stays put."""
        self._painter, self._is_landscape = Painter(axes, frame, colors), is_landscape
        self._draw_axes()
        self._draw_ground()
        shapes = self._shapes()
        strokes = [(shape, brush) for shape in shapes for brush in shape.brushes]
        self._moving = [stroke for stroke in strokes if moves(*stroke)]
        self.still = [artist for stroke in strokes if not moves(*stroke) for artist in self._painter.paint(*stroke)]
        self.still += self._label(shapes).texts

    def draw_at(self, playhead: int) -> list[Artist]:
        return [artist for stroke in self._moving for artist in self._painter.paint(*stroke, playhead)]

    def _shapes(self) -> list[Shape]:
        return display(self._painter.frame.chart)

    def _draw_axes(self) -> None:
        axes, frame, colors = self._painter.axes, self._painter.frame, self._painter.colors
        chart = frame.chart
        for side, (axis, ticks) in enumerate(
            zip((axes.xaxis, axes.yaxis), ticks_of(frame, self._is_landscape), strict=True)
        ):
            positions, length = np.array([at for at, _ in ticks]), (frame.width, frame.height)[side]
            places = frame.at(positions, positions)[:, side]
            kept: dict[float, str] = {}
            clear = -np.inf
            for place, text in sorted(zip(places, (text for _, text in ticks), strict=True)):
                reach = 0.55 * TICK_SIZE if side else width_of(text, TICK_SIZE) / 2 + 4
                if -0.5 <= place <= length + 0.5 and place - reach >= clear:
                    kept[place], clear = printable(text), place + reach
            axis.set_ticks(list(kept), list(kept.values()), parse_math=False)
        axes.set(xlim=(0, frame.width), ylim=(0, frame.height), facecolor="none", axisbelow=True, autoscale_on=False)
        axes.tick_params(labelsize=TICK_SIZE, labelcolor=colors["muted"], color=colors["border"], length=3)
        for name, spine in axes.spines.items():
            spine.set(color=colors["border"], visible=bool(chart.background) or name == "bottom")
        if not chart.background:
            axes.yaxis.grid(color=colors["rule"], linewidth=0.9)
            axes.tick_params(axis="y", length=0, pad=6)
        across, up = (shortened(axis.label, frame.width, TITLE_SIZE) for axis in (chart.x, chart.y))
        write(axes, frame.width / 2, -32, across, TITLE_SIZE, colors["ink"], ha="center")
        write(axes, -14, frame.height + 17, up, TITLE_SIZE, colors["ink"])
        if self._is_landscape and isinstance(chart.background, Contours):
            notes = ["darker is lower loss"] + ["the axes have different scales"] * (not chart.equal_scales)
            write(axes, frame.width, frame.height + 11, "; ".join(notes), 11, colors["muted"], ha="right")

    def _draw_ground(self) -> None:
        axes, frame, colors = self._painter.axes, self._painter.frame, self._painter.colors
        match background := frame.chart.background:
            case Contours():
                low, high = np.array(to_rgb(colors["low"])), np.array(to_rgb(colors["high"]))
                edge = (*to_rgb(colors[CONTOUR_LINE.color]), CONTOUR_LINE.alpha)
                for region, height in zip(background.regions, background.heights, strict=True):
                    fill = tuple(low + height * (high - low))
                    outline = _outline(frame.at(*region))
                    axes.add_artist(PathPatch(outline, fc=fill, ec=edge, lw=CONTOUR_LINE.width, zorder=0))
            case Raster():
                (left, bottom), (right, top) = frame.at(background.covers[:2], background.covers[2:])
                extent = left, right, bottom, top
                axes.imshow(background.pixels, origin="lower", extent=extent, aspect="auto", interpolation="none")

    def _label(self, shapes: list[Shape]) -> Labels:
        frame, colors = self._painter.frame, self._painter.colors
        ink = [_visible(frame, shape, shape.obstacle == "line") for shape in shapes if shape.obstacle != "none"]
        labels = Labels(self._painter.axes, frame, colors["paper"], np.vstack([np.empty((0, 2)), *ink]))
        for shape in shapes:
            for label in shape.labels:
                labels.add(label.text, colors[label.color], _anchors(frame, shape, label), label.gap)
        return labels


def _visible(frame: Frame, shape: Shape, joined: bool, only: Integers | None = None) -> Array:
    """The shape's points in view or, if they are joined, points spread along its line."""
    x, y = (np.atleast_2d(each)[-1] for each in (shape.x, shape.y))
    points = frame.at(x, y)[slice(None) if only is None else only]
    return spread(frame.clip(points)) if joined else np.asarray(points[frame.holds(points)][:500])


def _anchors(frame: Frame, shape: Shape, label: Label) -> Array:
    points = _visible(frame, shape, bool(label.along), label.only)
    if not (label.along and len(points)):
        return points[:4]
    return np.asarray(points[np.rint(np.multiply(label.along, len(points) - 1)).astype(int)])


def _outline(points: Array) -> Path:
    """One path from closed outlines with NaN between them, so that holes stay open."""
    gaps = np.isnan(points[:, 0])
    codes = np.where(np.append(True, gaps)[:-1], Path.MOVETO, Path.LINETO)
    return Path(points[~gaps], codes[~gaps].astype(np.uint8))
