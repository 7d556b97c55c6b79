"""A chart's marks as shapes to paint. Every rule for how a mark looks is here or in `trails`."""

import numpy as np

from descentlab.pictures.charts.chart import Area, Arrow, Chart, Counter, Dots, Flipbook, Line, Mark, Shading, Track
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.palette import CLASS_COLORS
from descentlab.pictures.charts.shapes import Brush, Label, Shape
from descentlab.pictures.charts.trails import trail

CONTOUR_LINE = Brush("line", "contour", alpha=0.16, width=1)
_USUAL_WIDTH, _USUAL_ASPECT = 560, 1.6  # looks are chosen for this size, so they are the same on any screen or page
_ALONG = (1, 0.85, 0.7, 0.55, 0.4, 0.25, 0.1)
_TEETH = 64


def display(chart: Chart) -> list[Shape]:
    """One shape for each mark, in their order, and then any that the axes need."""
    own_aspect = (chart.x.high - chart.x.low) / (chart.y.high - chart.y.low) if chart.equal_scales else _USUAL_ASPECT
    frame = Frame(chart, _USUAL_WIDTH, _USUAL_WIDTH / (chart.aspect or own_aspect))
    return [*(_shape(mark, frame) for mark in chart.marks), *_axis_break(chart)]


def depends_on_aspect(chart: Chart) -> bool:
    """A picture with equal scales shows more than its window, so its shape decides where a run leaves it."""
    if not (chart.equal_scales and chart.aspect):
        return False
    tracks = (mark for mark in chart.marks if isinstance(mark, Track))
    return not all(chart.window.contains(np.array([track.x, track.y])).all() for track in tracks)


def _shape(mark: Mark, frame: Frame) -> Shape:
    x, y = np.atleast_1d(frame.chart.x.place(mark.x)), np.atleast_1d(frame.chart.y.place(mark.y))
    if isinstance(mark, Track):
        return trail(mark, x, y, frame)
    if isinstance(mark, Flipbook):
        steps = np.arange(len(y)) if mark.steps is None else mark.steps
        return Shape(x, y, _brushes(mark), obstacle="none" if mark.radius else "line", steps=steps)
    if isinstance(mark, Shading):
        tints = [Brush("shading", f"{color}-wash", "over") for color in CLASS_COLORS]
        return Shape(x, y, tints, steps=mark.steps, cells=mark.chances)
    if isinstance(mark, Counter):
        return Shape(x, y, [Brush("counter", mark.color, "over", size=12)], steps=mark.steps, words=mark.label)
    gap, along = (mark.radius + 7, ()) if isinstance(mark, Dots) else (7, _ALONG)
    labels = [Label(mark.label, "ink" if mark.color == "white" else mark.color, gap, along)] if mark.label else []
    if isinstance(mark, Area) and not labels:
        return Shape(x, y, _brushes(mark))
    return Shape(x, y, _brushes(mark), labels, "points" if isinstance(mark, Dots) else "line")


def _brushes(mark: Mark) -> list[Brush]:
    """What must not be buried under a run goes over it."""
    color, alpha = mark.color, mark.alpha
    match mark:
        case Line():
            return [Brush("line", color, "under", alpha, mark.width, mark.dash)]
        case Area():
            return [Brush("area", color, "under", alpha)]
        case Dots(radius=0):
            return []
        case Dots(shape="dot"):
            return [Brush("dot", color, "under", alpha, size=mark.radius)]
        case Dots(shape="handle"):
            return [
                Brush("dot", "paper", "over", 0.45, size=mark.radius),
                Brush("ring", color, "over", size=mark.radius),
                Brush("dot", color, "over", size=mark.radius / 3),
            ]
        case Dots(shape="disc"):
            return [Brush("dot", color, "over", alpha, size=mark.radius)]
        case Dots(shape="hollow") | Flipbook(is_hollow=True):
            return [Brush("ring", color, "over", alpha, 1.3, size=mark.radius)]
        case Dots():
            dash = (4, 2.3) if mark.shape == "dashed-ring" else ()
            return [Brush("cross" if mark.shape == "cross" else "ring", color, "over", alpha, 2.4, dash, mark.radius)]
        case Arrow():
            head = 6 + 2 * mark.width
            halo = Brush("arrow", "paper", "over", 0.7, mark.width + 2, size=head)
            return [halo, Brush("arrow", color, "over", alpha, mark.width, mark.dash, head)]
        case Flipbook():
            return [Brush("dot" if mark.radius else "line", color, "over", alpha, mark.width, mark.dash, mark.radius)]
    raise TypeError(f"{type(mark).__name__} has no look")


def _axis_break(chart: Chart) -> list[Shape]:
    """A torn edge above a log axis's row for zero, which is no distance that the scale could measure."""
    if (zero := chart.y.zero) is None:
        return []
    x = np.linspace(chart.x.low, chart.x.high, _TEETH + 1)
    y = zero + (zero - chart.y.low) * (2 + 0.3 * (-1) ** np.arange(_TEETH + 1))
    return [Shape(x, y, [Brush("line", "muted", alpha=0.45, width=1)])]
