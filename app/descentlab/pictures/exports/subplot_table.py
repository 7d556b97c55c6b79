"""The Table view in a figure."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from descentlab.numerals import numeral
from descentlab.pictures.exports.lettering import shortened, write
from descentlab.pictures.exports.subject import Table
from descentlab.pictures.exports.subplot import TICK_SIZE, TITLE_SIZE

WIDTH, HEIGHT = 560, 360
_RIGHT_EDGES = (64, 190, 316, 434, 552)
_ROW = 30


def draw_table(page: Axes, left: float, top: float, table: Table, colors: Mapping[str, str]) -> None:
    def write_row(cells: list[str], y: float, role: str) -> None:
        for right, cell in zip(_RIGHT_EDGES, cells, strict=True):
            write(page, left + right, y, cell, TICK_SIZE, colors[role], ha="right")

    write(page, left, top + 17, shortened(table.caption, WIDTH, TITLE_SIZE), TITLE_SIZE, colors["ink"])
    write_row(table.headings, top - _ROW / 2, "muted")
    for count, (step, *values) in enumerate(table.iterates.rows, 1):
        edge = top - count * _ROW
        page.add_line(Line2D([left, left + WIDTH], [edge, edge], color=colors["rule"], linewidth=0.9))
        if step == table.iterates.current.step:
            page.add_artist(Rectangle((left, edge - _ROW), WIDTH, _ROW, color=colors["rule"], alpha=0.6, linewidth=0))
        write_row([f"{step:,}", *(numeral(value, table.figures) for value in values)], edge - _ROW / 2, "ink")
