"""A whole figure: a title, the panels side by side, and a legend. All lengths are in points."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from descentlab.pictures.charts.frame import Frame
from descentlab.pictures.charts.palette import DASHES, THEMES, run_color
from descentlab.pictures.exports import subplot_table
from descentlab.pictures.exports.captions import Patch
from descentlab.pictures.exports.fonts import any_weight, fonts_for
from descentlab.pictures.exports.lettering import printable, shortened, width_of, wrapped, write
from descentlab.pictures.exports.painter import dashes
from descentlab.pictures.exports.subject import Subject
from descentlab.pictures.exports.subplot import TICK_SIZE, Panel, ticks_of
from descentlab.pictures.exports.subplot_3d import Camera, ReliefPanel

POINTS_PER_INCH = 72
_PNG_DPI = 200
_HEIGHT = 360  # of the landscape
_RELIEF_HEIGHT = 480  # more, since a turned surface fills less of its frame
_MARGIN, _ABOVE, _BELOW, _BETWEEN = 16, 32, 46, 26
_CHART_WIDTHS = {"beside": 330, "alone": 420}
_TITLE, _LEADING, _SWATCH = 34, 19, 38
_HATCHES = {"rising": "////", "falling": "\\" * 4, "upright": "||||", "level": "----", "checks": "xxxxxx"}
_STYLE = {
    "lines.scale_dashes": False,
    "lines.solid_capstyle": "round",
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",  # text stays text, to search and to edit
    "svg.hashsalt": "descentlab",  # the same figure is the same file
}


@contextmanager
def house_style(subject: Subject) -> Iterator[None]:
    """Whatever the caller has set for figures of their own."""
    fonts = {"font.family": list(fonts_for(subject.captions.own_words).families)}
    with matplotlib.style.context(["default", _STYLE, fonts]), any_weight(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # `caveats` says so, once and in plain words
        yield


class _Place(NamedTuple):
    frame: Frame
    left: float
    top: float  # measured down from the top of the panels


class _Line(NamedTuple):
    text: str
    size: float
    role: str
    swatch: int | Patch | None = None  # of a run, or of part of a map


class Drawing:
    """A figure with all that stays put. The playhead's part is added by `draw_at`."""

    def __init__(self, subject: Subject, playhead: int, others: Sequence[Subject] = ()) -> None:
        """The `others` are the frames of one animation, which must all have the same layout."""
        self._colors = THEMES[subject.viewing.theme]
        places, right = _arrange(subject, others)
        tall = max((place.top + place.frame.height for place in places), default=0.0)
        if subject.table:
            right, tall = right + subplot_table.WIDTH + _BETWEEN, max(tall, _ABOVE + subplot_table.HEIGHT)
        width = round(right - _BETWEEN + _MARGIN + 14)
        lines, *rest = (list(_legend(each, playhead, width - 2 * _MARGIN - _SWATCH)) for each in (subject, *others))
        head = _MARGIN / 2 + _TITLE * subject.layout.caption
        foot = _MARGIN + _LEADING * max(map(len, [lines, *rest]))
        height = round(head + tall + _BELOW + foot)

        size = width / POINTS_PER_INCH, height / POINTS_PER_INCH
        self.figure = Figure(size, facecolor=self._colors["paper"])
        self.panels = []
        for frame, left, top in places:
            bottom = height - head - top - frame.height
            axes = self.figure.add_axes((left / width, bottom / height, frame.width / width, frame.height / height))
            self.panels.append(_panel(subject, axes, frame))
        self._page: Axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
        self._page.set_axis_off()
        if subject.table:
            left = right - _BETWEEN - subplot_table.WIDTH
            subplot_table.draw_table(self._page, left, height - head - _ABOVE, subject.table, self._colors)
        self._write_legend(lines, foot - _LEADING / 2 - 4)
        # The step is counted in the top right corner, or without a title in the bottom right one.
        self._counter = width - _MARGIN, height - _MARGIN - 8 if subject.layout.caption else foot + 14
        if subject.layout.caption:
            title = shortened(subject.captions.title, width - 2 * _MARGIN - 110, 17, "bold")
            write(self._page, _MARGIN, self._counter[1], title, 17, self._colors["ink"], weight="bold")

    def draw_at(self, playhead: int) -> list[Artist]:
        return [artist for panel in self.panels for artist in panel.draw_at(playhead)]

    def count(self, playhead: int) -> Artist:
        return write(self._page, *self._counter, f"step {playhead:,}", 14, self._colors["muted"], ha="right")

    def _write_legend(self, lines: list[_Line], top: float) -> None:
        for row, (text, size, role, swatch) in enumerate(lines):
            y = top - row * _LEADING
            write(self._page, _MARGIN + _SWATCH, y, text, size, self._colors[role])
            if swatch is not None:
                self._draw_swatch(swatch, _MARGIN, _MARGIN + _SWATCH - 9, y)

    def _draw_swatch(self, swatch: int | Patch, left: float, right: float, y: float) -> None:
        if isinstance(swatch, int):
            color, dash = self._colors[run_color(swatch)], dashes(DASHES[swatch])
            self._page.add_line(Line2D([left, right], [y, y], linewidth=2.4, linestyle=dash, color=color))
        elif hatch := _HATCHES.get(swatch.pattern):
            background, line = swatch.colors
            self._page.add_artist(
                Rectangle((left, y - 6), right - left, 12, fc=background, ec=line, lw=0.5, hatch=hatch)
            )
        else:
            ramp = LinearSegmentedColormap.from_list("", swatch.colors)
            self._page.imshow(np.arange(32)[None], ramp, aspect="auto", extent=(left, right, y - 6, y + 6))


def still(subject: Subject, kind: str) -> bytes:
    """SVG, PDF or PNG, with the link in its metadata."""
    file, playhead = io.BytesIO(), subject.playhead
    about = {"Title": printable(subject.captions.title), "Subject" if kind == "pdf" else "Description": subject.link}
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind, {})
    with house_style(subject):
        drawing = Drawing(subject, playhead)
        drawing.draw_at(playhead)
        if playhead < subject.last_step:
            drawing.count(playhead)
        drawing.figure.savefig(file, format=kind, dpi=_PNG_DPI, metadata=about | undated)
    return file.getvalue()


def _panel(subject: Subject, axes: Axes, frame: Frame) -> Panel:
    colors, is_landscape = THEMES[subject.viewing.theme], frame.chart is subject.landscape
    if is_landscape and subject.relief:
        camera = Camera(subject.relief, subject.layout.spin, subject.layout.tilt)
        return ReliefPanel(axes, replace(frame, chart=camera.screen), colors, subject.relief, camera)
    return Panel(axes, frame, colors, is_landscape)


def _arrange(subject: Subject, others: Sequence[Subject]) -> tuple[list[_Place], float]:
    """Columns from left to right, and where one more would begin."""
    places, left = [], float(_MARGIN)
    margins = np.max([_tick_widths(each) for each in (subject, *others)], axis=0)
    for column, margin in zip(_columns(subject), margins, strict=True):
        left += 8 + margin
        places += [
            _Place(frame, left, _ABOVE + row * (frame.height + _ABOVE + _BELOW - 6)) for row, frame in enumerate(column)
        ]
        left += column[0].width + _BETWEEN
    return places, left


def _columns(subject: Subject) -> list[list[Frame]]:
    """Beside the large picture, charts go two to a column. Beside a model, the flat landscape is one of them."""
    charts = subject.charts
    if not subject.landscape:
        return [[Frame(chart, _CHART_WIDTHS["alone"], 0.8 * _HEIGHT)] for chart in charts]
    full = _RELIEF_HEIGHT if subject.relief else _HEIGHT
    columns = [[Frame(subject.model, 1.25 * full, full)]] if subject.model else []
    groups = charts[:-2], charts[-2:]
    if subject.model and not subject.relief:
        groups = ([subject.landscape], charts) if len(charts) > 1 else ([subject.landscape, *charts], [])
    else:
        columns.append([Frame(subject.landscape, (1 if subject.relief else subject.scene.aspect) * full, full)])
    for group in filter(None, groups):
        rows = 2 if group[0] is subject.landscape else len(group)
        height = (full - (rows - 1) * (_ABOVE + _BELOW - 6)) / rows
        columns.append([Frame(chart, _CHART_WIDTHS["beside"], height) for chart in group])
    return columns


def _tick_widths(subject: Subject) -> list[float]:
    """The room that each column needs on its left."""
    widths = []
    for column in _columns(subject):
        ticks = (text for frame in column for _, text in ticks_of(frame, frame.chart is subject.landscape)[1])
        widths.append(max([10, *(width_of(text, TICK_SIZE) for text in ticks)]))
    return widths


def _legend(subject: Subject, playhead: int, width: float) -> Iterator[_Line]:
    """A line for each run. With a caption it tells how the run ends and, for a single run, why."""
    captions, is_captioned = subject.captions, subject.layout.caption
    for run, (name, verdict) in enumerate(captions.keys if subject.shows_runs else ()):
        for row, text in enumerate(wrapped(verdict.headline if is_captioned else name, width, 13.5)):
            yield _Line(text, 13.5, "ink", None if row else subject.scene.look_of(run))
        if is_captioned and len(captions.keys) == 1:
            yield from (_Line(text, 12.5, "muted") for text in wrapped(f"{verdict.cause} {verdict.stop}", width, 12.5))
    yield from (_Line(shortened(patch.words, width, 12.5), 12.5, "ink", patch) for patch in captions.patches)
    # Without these the picture would mislead.
    for line in (*captions.coefficients(playhead), captions.of_slice, captions.of_relief):
        yield from (_Line(text, 12.5, "ink") for text in wrapped(line, width, 12.5))
    if is_captioned:
        yield from (_Line(text, 12.5, "ink") for line in captions.mathematics for text in wrapped(line, width, 12.5))
        yield from (_Line(text, 11.5, "muted") for text in wrapped(captions.notes, width, 11.5))
