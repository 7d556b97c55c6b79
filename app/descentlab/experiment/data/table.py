"""Named columns of cells, and the limits on their size."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from descentlab.experiment.data.reading import DECIMAL_MARKS, UNSTATED, Reading
from descentlab.problems import BadInput

MOST_BYTES = 10_000_000
MOST_COLUMNS = 100
MOST_ROWS = 100_000
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Table:
    """Cells stay text until a column is chosen, so a fault in a column that nobody uses stops nothing."""

    names: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...] = field(repr=False)
    lines: tuple[int, ...] = field(default=(), repr=False, compare=False)  # each row's line, if read from text
    header_line: int = field(default=0, compare=False)
    skipped: tuple[int, ...] = field(default=(), repr=False, compare=False)  # the lines that its owner left out
    note_lines: tuple[int, ...] = field(default=(), repr=False, compare=False)  # titles and units too
    reading: Reading = UNSTATED
    decimal_mark: str = "."  # the mark that the table's form makes likely, or "" if it favours neither
    is_frame: bool = field(default=False, compare=False)
    index: tuple[str, ...] = field(default=(), repr=False, compare=False)  # a pandas frame's, if it holds words
    index_names: tuple[str, ...] = field(default=(), repr=False, compare=False)
    title: str = ""
    credit: str = ""
    suggested: tuple[tuple[str, tuple[str, ...]], ...] = ()  # for a kind of fit, the columns to use

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    @property
    def is_sheet(self) -> bool:
        """Whether it is a file or a frame, which unlike bare arrays may hold totals, an index and the like."""
        return bool(self.lines) or self.is_frame

    @property
    def stated_mark(self) -> str | None:
        """The decimal mark that its owner gave for the file. Rows that were saved from one are written with points."""
        return DECIMAL_MARKS.get(self.reading.decimal) if self.lines else None

    def place(self, row: int) -> str:
        """Where its owner will find a row, to begin a message with."""
        return f"Line {self.lines[row]}" if self.lines else f"Row {row + 1}"


def make_table(names: Sequence[str], columns: Sequence[Iterable[str]]) -> Table:
    """A table of a checked shape, whose columns all have names and can be told apart by them."""
    cells = tuple(map(tuple, columns))
    lengths = sorted({len(column) for column in cells})
    if not any(lengths):
        raise BadInput("data", "There are no rows of data. Give two columns, with one row for each observation.")
    check_size(lengths[-1], len(cells))
    if len(cells) < 2:
        raise BadInput("data", "There is only one column. Give two: the feature, and the value or class to predict.")
    if len(lengths) > 1:
        raise BadInput("data", f"One column has {lengths[0]:,} values and another {lengths[-1]:,}. Make them equal.")
    distinct: list[str] = []
    for position, given in enumerate(names, 1):
        name = tidy_name(given) or f"column {position}"
        while name in distinct:
            name = f"{name} ({position})"
        distinct.append(name)
    return Table(tuple(distinct), cells)


def tidy_name(given: str) -> str:
    return " ".join(unicodedata.normalize("NFC", given.strip()[:_LONGEST_NAME]).split())


def check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise BadInput("data", f"There are more than {MOST_ROWS:,} rows, which is the limit. Use a sample of them.")
    if columns > MOST_COLUMNS:
        raise BadInput("data", f"There are more than {MOST_COLUMNS} columns, which is the limit. Keep those you need.")
