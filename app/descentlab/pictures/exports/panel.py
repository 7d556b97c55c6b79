"""One chart in a figure: its axes, its ground, its marks and their labels."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from descentlab.mathematics.arrays import Array
from descentlab.pictures.axes import Tick, linear_axis
from descentlab.pictures.chart import Area, Contours, Dots, Flipbook, Mark, Raster, Track
from descentlab.pictures.exports.frame import Frame
from descentlab.pictures.exports.labels import Labels, spread
from descentlab.pictures.exports.lettering import printable, shortened, width_of, write
from descentlab.pictures.exports.marks import Pen, Trail, draw_leaf, draw_still, leaf

TICK_SIZE, TITLE_SIZE = 12.5, 13.5
_ALONG_A_TRACK = (0.3, 0.4, 0.2, 0.5, 0.6, 0.1, 0.75, 0.9)
_ALONG_A_LINE = (1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1)


def ticks_of(frame: Frame, is_landscape: bool) -> tuple[tuple[Tick, ...], tuple[Tick, ...]]:
    """A widened chart shows more than its own ticks cover."""
    x, y, box = frame.chart.x, frame.chart.y, frame.box
    if is_landscape or (frame.chart.equal_scales and x.scale == y.scale == "linear"):
        x, y = linear_axis("", box.left, box.right, snug=True), linear_axis("", box.bottom, box.top, snug=True)
    return x.ticks, y.ticks


class Panel:
    def __init__(self, axes: Axes, frame: Frame, colors: Mapping[str, str], is_landscape: bool, playhead: int) -> None:
        """Draws all that stays put. Labels keep clear of what is there at `playhead`."""
        self._pen, self._is_landscape = Pen(axes, frame, colors), is_landscape
        marks = frame.chart.marks
        self._draw_axes()
        self._draw_ground()
        self._trails = [Trail(self._pen, mark, is_landscape) for mark in marks if isinstance(mark, Track)]
        self._books = [mark for mark in marks if isinstance(mark, Flipbook)]
        self.still = [artist for mark in marks for artist in draw_still(self._pen, mark)]
        start = self._trails[0].points[:1] if is_landscape and self._trails else np.empty((0, 2))
        rim = {"markeredgecolor": colors["paper"], "markeredgewidth": 1.5}
        self.still.append(self._pen.dots(start, "ink", 5.5, zorder=5.5, **rim))
        self.still += self._label(start, playhead).texts

    def draw_ahead(self) -> None:
        for trail in self._trails:
            trail.draw_ahead()

    def draw_at(self, playhead: int) -> list[Artist]:
        drawn = [artist for trail in self._trails for artist in trail.draw_up_to(playhead)]
        return drawn + [draw_leaf(self._pen, book, playhead) for book in self._books]

    def _draw_axes(self) -> None:
        axes, frame, colors = self._pen.axes, self._pen.frame, self._pen.colors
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
            spine.set(color=colors["border"], visible=bool(chart.ground) or name == "bottom")
        if not chart.ground:
            axes.yaxis.grid(color=colors["rule"], linewidth=0.9)
            axes.tick_params(axis="y", length=0, pad=6)
        across, up = (shortened(axis.label, frame.width, TITLE_SIZE) for axis in (chart.x, chart.y))
        write(axes, frame.width / 2, -32, across, TITLE_SIZE, colors["ink"], ha="center")
        write(axes, -14, frame.height + 17, up, TITLE_SIZE, colors["ink"])
        if self._is_landscape:
            notes = ["darker is lower loss"] * isinstance(chart.ground, Contours)
            notes += ["the axes have different scales"] * (not chart.equal_scales)
            write(axes, frame.width, frame.height + 11, "; ".join(notes), 11, colors["muted"], ha="right")

    def _draw_ground(self) -> None:
        axes, frame, colors = self._pen.axes, self._pen.frame, self._pen.colors
        match ground := frame.chart.ground:
            case Contours():
                low, high = np.array(to_rgb(colors["low"])), np.array(to_rgb(colors["high"]))
                edge = (*to_rgb(colors["contour"]), 0.22)
                for region, height in zip(ground.regions, ground.heights, strict=True):
                    fill = tuple(low + height * (high - low))
                    outline = _outline(frame.at(*region))
                    axes.add_artist(PathPatch(outline, facecolor=fill, edgecolor=edge, linewidth=0.7, zorder=0))
            case Raster():
                (left, bottom), (right, top) = frame.at(ground.covers[:2], ground.covers[2:])
                extent = left, right, bottom, top
                axes.imshow(ground.pixels, origin="lower", extent=extent, aspect="auto", interpolation="none")

    def _label(self, start: Array, playhead: int) -> Labels:
        frame, colors = self._pen.frame, self._pen.colors
        outlines = [(mark, self._outline_of(mark, playhead)) for mark in frame.chart.marks]
        ink = np.vstack([start, *(outline for mark, outline in outlines if not isinstance(mark, Area))])
        labels = Labels(self._pen.axes, frame, colors["paper"], ink)
        labels.add("start", colors["ink"], start[frame.holds(start)], 10)
        for mark, outline in outlines:
            if mark.label and len(outline) and not isinstance(mark, Flipbook):
                shares = np.array(_ALONG_A_TRACK if isinstance(mark, Track) else _ALONG_A_LINE)
                along = outline[np.rint(shares * (len(outline) - 1)).astype(int)]
                anchors, gap = (outline[:4], mark.radius + 6) if isinstance(mark, Dots) else (along, 6)
                labels.add(mark.label, colors["ink" if mark.color == "white" else mark.color], anchors, gap)
        for trail in self._trails:
            if self._is_landscape and trail.track.selected:
                labels.add(trail.exit_words, colors[trail.track.color], trail.exit[1:], 20)
        return labels

    def _outline_of(self, mark: Mark, playhead: int) -> Array:
        """Points spread along the visible part of a mark."""
        frame = self._pen.frame
        points = leaf(frame, mark, playhead) if isinstance(mark, Flipbook) else frame.place(mark.x, mark.y)
        if isinstance(mark, Dots) or (isinstance(mark, Flipbook) and mark.radius):
            return np.asarray(points[frame.holds(points)][:500])
        return spread(frame.clip(points))


def _outline(points: Array) -> Path:
    """One path from closed outlines with NaN between them, so that holes stay open."""
    gaps = np.isnan(points[:, 0])
    codes = np.where(np.append(True, gaps)[:-1], Path.MOVETO, Path.LINETO)
    return Path(points[~gaps], codes[~gaps].astype(np.uint8))
