"""Each kind of mark as matplotlib artists."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon

from descentlab.mathematics.arrays import Array, Integers
from descentlab.pictures.chart import Area, Arrow, Dots, Flipbook, Line, Mark, Track
from descentlab.pictures.exports.frame import Frame

_TANGLED = 14  # frame widths of path, past which thick lines and halos hide more than they show
_MOST_VECTOR_DOTS = 3000  # a larger cloud goes into an SVG or PDF as an image
_STILL, _AHEAD, _TRAIL, _ON_TOP = 2, 3, 4, 5


def dashes(pattern: Sequence[float]) -> Any:
    return (0, tuple(pattern)) if pattern else "solid"


class Pen:
    """Draws simple shapes, given in points, inside a frame."""

    def __init__(self, axes: Axes, frame: Frame, colors: Mapping[str, str]) -> None:
        self.axes, self.frame, self.colors = axes, frame, colors

    def line(self, points: Array, role: str, width: float, dash: Sequence[float] = (), **look: Any) -> Artist:
        x, y = self.frame.clip(points).T
        return self.axes.add_line(
            Line2D(x, y, linewidth=width, linestyle=dashes(dash), color=self.colors[role], **look)
        )

    def dots(self, points: Array, role: str, radius: float, **look: Any) -> Artist:
        x, y = points[self.frame.holds(points)].T
        look = {"marker": "o", "markeredgewidth": 0, "rasterized": len(x) > _MOST_VECTOR_DOTS, "clip_on": False, **look}
        dots = Line2D(x, y, linestyle="none", markersize=2 * radius, color=self.colors[role], **look)
        return self.axes.add_line(dots)

    def arrowhead(self, tail: Array, tip: Array, role: str, size: float, **look: Any) -> Artist:
        angles = np.arctan2(*(tip - tail)[::-1]) + np.array([-0.42, 0.42])
        corners = [tip, *(tip - size * np.column_stack([np.cos(angles), np.sin(angles)]))]
        return self.axes.add_artist(Polygon(corners, color=self.colors[role], linewidth=0, **look))


def draw_still(pen: Pen, mark: Mark) -> list[Artist]:
    """Nothing, for a mark that the playhead changes."""
    if isinstance(mark, Track | Flipbook):
        return []
    points, role = pen.frame.place(mark.x, mark.y), mark.color
    look: dict[str, Any] = {"alpha": mark.alpha, "zorder": _STILL}
    on_top = look | {"zorder": _ON_TOP}
    match mark:
        case Line():
            return [pen.line(points, role, mark.width, mark.dash, **look)]
        case Area() if len(corners := np.clip(points[~np.isnan(points).any(axis=1)], -3e4, 3e4)):
            return [pen.axes.add_artist(Polygon(corners, color=pen.colors[role], linewidth=0, **look))]
        case Dots(radius=0):
            return []
        case Dots(shape="dot"):
            return [pen.dots(points, role, mark.radius, **look)]
        case Dots(shape="cross"):
            return [pen.dots(points, role, mark.radius, marker="x", markeredgewidth=2.4, **on_top)]
        case Dots():
            dash = dashes((4, 2.3) if mark.shape == "dashed-ring" else ())
            ring: dict[str, Any] = {"fill": False, "color": pen.colors[role], "linewidth": 2.2, "linestyle": dash}
            centres = points[pen.frame.holds(points)]
            return [pen.axes.add_artist(Circle((x, y), mark.radius, **ring, **on_top)) for x, y in centres]
        case Arrow() if len(shaft := pen.frame.clip(points)[:2]) and (length := np.hypot(*(shaft[1] - shaft[0]))) >= 1:
            head = min(6 + 2 * mark.width, length / 1.5)
            body = np.array([shaft[0], shaft[1] + (shaft[0] - shaft[1]) * 0.8 * head / length])
            return [
                pen.line(body, "paper", mark.width + 2, alpha=0.7, zorder=_ON_TOP),
                pen.line(body, role, mark.width, mark.dash, **on_top),
                pen.arrowhead(shaft[0], shaft[1], role, head, **on_top),
            ]
    return []


def leaf(frame: Frame, book: Flipbook, playhead: int) -> Array:
    """The points that a flipbook shows at the playhead."""
    x, y = np.asarray(book.x), np.asarray(book.y)
    row = _last_reached(_steps(book, len(y)), playhead)
    return frame.place(x[row] if x.ndim > 1 else x, y[row])


def draw_leaf(pen: Pen, book: Flipbook, playhead: int) -> Artist:
    points, look = leaf(pen.frame, book, playhead), {"alpha": book.alpha, "zorder": _ON_TOP}
    if book.radius:
        return pen.dots(points, book.color, book.radius, **look)
    return pen.line(points, book.color, book.width, book.dash, **look)


class Trail:
    """One run: bright up to the playhead, and faint beyond it. On the landscape each iterate gets a dot."""

    def __init__(self, pen: Pen, track: Track, dotted: bool) -> None:
        self.pen, self.track, self.dotted = pen, track, dotted
        self.points = pen.frame.place(track.x, track.y)
        self.steps = _steps(track, len(self.points))
        inside = np.flatnonzero(pen.frame.holds(self.points))
        length = np.hypot(*np.diff(self.points[inside], axis=0).T).sum()
        self.tangled = len(inside) > 100 and length > _TANGLED * pen.frame.width
        self.gone = int(inside[-1]) + 1 if len(inside) else len(self.points)  # the first point that is out for good
        self.exit, self.exit_step = np.empty((0, 2)), 0  # the segment by which it leaves the frame for good
        if self.gone < len(self.points):
            self.exit = pen.frame.clip(self.points[self.gone - 1 : self.gone + 1])[:2]
            self.exit_step = int(self.steps[self.gone])

    @property
    def exit_words(self) -> str:
        """A thinned track may have dropped the very step that left."""
        is_exact = self.steps[self.gone - 1] == self.exit_step - 1
        return f"out of view {'from' if is_exact else 'by'} step {self.exit_step:,}"

    def draw_ahead(self) -> Artist:
        return self.pen.line(self.points, self.track.color, 1, alpha=0.2 if self.tangled else 0.5, zorder=_AHEAD)

    def draw_up_to(self, playhead: int) -> list[Artist]:
        pen, track, calm = self.pen, self.track, not self.tangled
        reached = self.points[: _last_reached(self.steps, playhead) + 1]
        points, beyond = reached[: self.gone + 1], reached[self.gone :]
        width, dash = (2.2 if track.selected else 1.9, track.dash) if calm else (0.8, ())
        drawn = [pen.line(points, "paper", width + 1.8, alpha=0.65, zorder=_TRAIL)] if calm and self.dotted else []
        drawn.append(pen.line(points, track.color, width, dash, alpha=track.alpha, zorder=_TRAIL))
        # Ever longer steps that only pass through the frame would paint it solid.
        drawn.append(pen.line(beyond, track.color, 0.8, alpha=0.35, zorder=_AHEAD))
        if self.dotted:
            apart = np.append(True, abs(np.diff(points, axis=0)).max(axis=1) > 4)
            drawn.append(
                pen.dots(points[apart][: None if calm else 60], track.color, 2.9 if calm else 1.7, zorder=_TRAIL)
            )
        if len(self.exit) and playhead >= self.exit_step:
            drawn.append(pen.arrowhead(self.exit[0], self.exit[1], track.color, 14, zorder=_TRAIL))
        rim = {"markeredgecolor": pen.colors["paper"], "markeredgewidth": 1.5, "zorder": _ON_TOP + 1}
        return [*drawn, pen.dots(reached[-1:], track.color, 5.5 if self.dotted else 4.5, **rim)]


def _steps(mark: Track | Flipbook, count: int) -> Integers:
    return np.arange(count) if mark.steps is None else np.asarray(mark.steps)


def _last_reached(steps: Integers, playhead: int) -> int:
    return max(0, int(np.searchsorted(steps, playhead, side="right")) - 1)
