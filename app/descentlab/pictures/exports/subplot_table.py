"""The Table view in a figure."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from descentlab.pictures.exports.lettering import shortened, write
from descentlab.pictures.exports.subject import Table
from descentlab.pictures.exports.subplot import TICK_SIZE, TITLE_SIZE

WIDTH, HEIGHT = 560, 360
_FIRST_EDGE, _LAST_EDGE = 52, 552  # the right edges of the outer columns
_ROW = 30


def draw_table(page: Axes, left: float, top: float, table: Table, colors: Mapping[str, str]) -> None:
    headings = table.iterates.headings
    edges, width = np.linspace(_FIRST_EDGE, _LAST_EDGE, len(headings) + 1, retstep=True)

    def write_row(cells: list[str], y: float, role: str) -> None:
        for right, cell in zip(edges, cells, strict=True):
            write(page, left + right, y, cell, TICK_SIZE, colors[role], ha="right")

    write(page, left, top + 17, shortened(table.caption, WIDTH, TITLE_SIZE), TITLE_SIZE, colors["ink"])
    write_row(["step", *(shortened(each, width - 6, TICK_SIZE) for each in headings)], top - _ROW / 2, "muted")
    for count, row in enumerate(table.iterates.rows, 1):
        edge = top - count * _ROW
        page.add_line(Line2D([left, left + WIDTH], [edge, edge], color=colors["rule"], linewidth=0.9))
        if row.step == table.iterates.current.step:
            page.add_artist(Rectangle((left, edge - _ROW), WIDTH, _ROW, color=colors["rule"], alpha=0.6, linewidth=0))
        write_row([f"{row.step:,}", *row.written(table.figures)], edge - _ROW / 2, "ink")
