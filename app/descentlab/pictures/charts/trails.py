"""How a run is drawn: where it leaves the picture, how much of a runaway shows, and whether it is a tangle."""

from dataclasses import replace
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.pictures.charts.chart import Track
from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.shapes import HAIRLINE, Brush, Label, Shape

# A path with this many segments in view, and this many frame widths long, is hidden by thick lines and halos.
_TANGLED_SEGMENTS, _TANGLED_WIDTHS = 50, 14
_RUNAWAY = 2  # its last steps are this many times as long as the one by which it left
_DOTS_APART = 4.5
_DOTS_AHEAD = 60
_SHORTEST_ARC, _ARC_PIECES, _MOST_ARCS = 6, 12, 80
_MOST_SWINGS = 2  # on a surface, the arcs of more would bury the other runs
_ALONG = (0.3, 0.4, 0.2, 0.5, 0.15, 0.25, 0.35, 0.6, 0.1, 0.75, 0.9)


def trail(track: Track, x: Array, y: Array, frame: Frame) -> Shape:
    """`x` and `y` are the track's positions along the axes."""
    steps: Any = np.arange(len(x)) if track.steps is None else track.steps
    points = frame.at(x, y)
    leaving = _leaving(points, frame)
    if leaving is not None and _runs_away(points, leaving[0]):
        # Its later swings would only scribble across the picture. A last point that is nowhere takes the head away.
        shown = leaving[1] + 1
        steps, points = steps[: shown + 1], points[:shown]
        x, y = (np.append(each[:shown], np.nan)[: len(steps)] for each in (x, y))

    labels = [Label(track.label, track.color, 7, _ALONG if track.previewed else (0,))] if track.label else []
    if leaving is not None and track.exit_words and track.previewed:
        before, after = steps[leaving]
        when = "from" if after == before + 1 else "by"  # thinning may have dropped the very step that left
        labels.append(Label(f"{track.exit_words} {when} step {after:,}", track.color, 26, (1, 0.95, 0.85), leaving))
    tangled, dots = _is_tangled(points, frame), _spaced(points) if track.dotted else None
    if track.bow and not tangled and len(x) > 1:
        x, y, steps, places = _with_arcs(track, x, y, steps, frame)
        dots = None if dots is None else places[dots]
        if leaving is not None:
            leaving = places[leaving]
            labels[-1:] = [replace(label, only=leaving) if label.only is not None else label for label in labels[-1:]]
    return Shape(x, y, _brushes(track, tangled, dots, leaving), labels, "line", steps, track.whole)


def _with_arcs(track: Track, x: Array, y: Array, steps: Array, frame: Frame) -> tuple[Array, Array, Array, Integers]:
    """Points along each hop that stays in view, at fractions of its step. Last, where the iterates now are among them.

    The iterates themselves stay exactly where they are.
    """
    points, units = frame.at(x, y), np.array([frame.box.width / frame.width, frame.box.height / frame.height])
    moves = np.diff([x, y]).T / units
    inside = frame.holds(points)
    arcs = inside[1:] & inside[:-1] & (np.diff(steps) == 1) & (np.hypot(*moves.T) > _SHORTEST_ARC)
    arcs &= arcs.cumsum() <= _MOST_ARCS
    # A hop back keeps to the same side, or swings along a line would look like a spiral.
    is_back = moves @ ([1, 0] if track.hops else moves[0]) < 0
    if not track.hops:
        arcs &= is_back.cumsum() <= _MOST_SWINGS
    sideways = track.bow * moves[:, ::-1] * [-1, 1] * np.where(is_back, -1, 1)[:, None]
    places = np.append(0, np.cumsum(np.where(arcs, _ARC_PIECES, 1)))
    along = np.interp(np.arange(places[-1] + 1), places, np.arange(len(x)))
    hop, share = np.minimum(along.astype(int), len(x) - 2), along[:, None] % 1
    arced = np.transpose([x, y])[along.astype(int)]
    between = share[:, 0] > 0
    arced[between] += ((share * moves[hop] + 4 * share * (1 - share) * sideways[hop]) * units)[between]
    return arced[:, 0], arced[:, 1], np.interp(along, np.arange(len(x)), steps), places


def _leaving(points: Array, frame: Frame) -> Integers | None:
    """The two ends of the segment by which the path leaves the frame for good."""
    (inside,) = np.nonzero(frame.holds(points))
    if not len(inside) or inside[-1] == len(points) - 1 or np.isnan(points[inside[-1] + 1]).any():
        return None
    return np.array([inside[-1], inside[-1] + 1])


def _runs_away(points: Array, last_inside: int) -> bool:
    lengths = np.hypot(*np.diff(points[last_inside:], axis=0).T)
    return not lengths[-4:].max() <= _RUNAWAY * lengths[0]  # several, since thinning may keep two on one side


def _is_tangled(points: Array, frame: Frame) -> bool:
    if len(points) <= _TANGLED_SEGMENTS:
        return False
    lengths = np.hypot(*np.diff(frame.clip(points), axis=0).T)
    seen = lengths[lengths > 1]
    return bool(len(seen) > _TANGLED_SEGMENTS and seen.sum() > _TANGLED_WIDTHS * frame.width)


def _spaced(points: Array) -> Integers:
    """The iterates far enough from the one before to be seen as dots, in view or not, since a pan may uncover them."""
    return np.flatnonzero(np.append(True, np.hypot(*np.diff(points, axis=0).T) >= _DOTS_APART))


def _brushes(track: Track, tangled: bool, dots: Integers | None, leaving: Integers | None) -> list[Brush]:
    """The whole run faintly, the part that has been played brightly, and the dot at its head."""
    color, width = track.color, 2.2 if track.selected else 1.8
    faint = 0.25 if tangled else 0.55
    brushes = []
    if track.dotted and not tangled:
        brushes += [Brush("line", "paper", "under", 0.35, 3), Brush("line", "paper", "played", 0.7, width + 2)]
    if tangled:
        brushes += [Brush("line", color, "under", faint, HAIRLINE), Brush("line", color, "played", 0.85, 1)]
    else:
        brushes += [Brush("line", color, "under", faint, 1), Brush("line", color, "played", 1, width, track.dash)]
    if dots is not None:
        brushes += [
            Brush(
                "dot",
                color,
                "under",
                faint,
                size=2,
                only=dots[: _DOTS_AHEAD + 1] if track.bow else dots[dots <= _DOTS_AHEAD],
            ),
            Brush("dot", color, "played", size=1.7 if tangled else 3, only=dots),
        ]
    if leaving is not None:
        brushes += [
            Brush("arrowhead", color, "under", faint, size=12, only=leaving),
            Brush("arrowhead", color, "played", size=16, only=leaving),
        ]
    radius = (5.5 if track.dotted else 4) + track.selected / 2
    return [
        *(brush for brush in brushes if track.previewed or brush.layer != "under"),
        Brush("line", color, "head", 1, width, track.dash),  # the step under way
        Brush("dot", "paper", "head", size=radius + 1.8),
        Brush("dot", color, "head", size=radius),
    ]
