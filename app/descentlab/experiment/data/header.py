"""Which line of a file names the columns, and where the rows begin."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from descentlab.experiment.data.cells import is_missing, looks_numeric, mostly_numeric, rough_value
from descentlab.experiment.data.reading import NO_HEADER, Reading, doubt, leaving_out
from descentlab.problems import BadInput, quoted

_BRACKETED = re.compile(r"[(\[].*[)\]]|")
_YEAR = re.compile(r"(18|19|20)\d\d")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def find_header(rows: list[Row], comments: list[Row], reading: Reading) -> tuple[Row | None, int]:
    """The row of names, if any, and the index of the first row of data. Titles and units lie outside both."""
    if reading.header.isdigit():
        return _stated_header(rows, comments, int(reading.header))
    width = usual_width(row.cells for row in rows)
    lower_half = rows[len(rows) // 2 :]
    numeric = [column for column in range(width) if mostly_numeric([row.cell(column) for row in lower_half])]
    if not numeric:
        return (rows[0], 1) if rows and reading.header != NO_HEADER else (None, 0)

    def count_numbers(row: Row) -> int:
        return sum(looks_numeric(row.cell(column)) for column in numeric)

    def is_title(row: Row) -> bool:
        is_beside_index = width == 2 and bool(row.cell(1))  # the one name of a saved series
        return sum(map(bool, row.cells)) == 1 and not (count_numbers(row) or is_beside_index)

    def has_words(row: Row) -> bool:
        return any(not (looks_numeric(cell) or is_missing(cell)) for cell in map(row.cell, numeric))

    def has_values(row: Row) -> bool:
        return any(looks_numeric(cell) or is_missing(cell) for cell in map(row.cell, numeric) if cell)

    first = next(index for index, row in enumerate(rows) if not is_title(row))
    if reading.header == NO_HEADER:
        return None, next(index for index, row in enumerate(rows) if count_numbers(row) or len(row.cells) == width)
    surely_data = rows.index(max(rows, key=count_numbers))
    wordy = [row for row in rows[:surely_data] if has_words(row) and not is_title(row)]
    if headings := [row for row in wordy if not has_values(row)]:
        first = rows.index(headings[-1]) + 1
        return _among_headings(headings, rows[first], numeric, reading), first
    if wordy:
        numbers = list(filter(looks_numeric, map(wordy[-1].cell, numeric)))
        if not (numbers and are_labels(numbers)):
            raise _names_or_row(wordy[-1], "mixes words and values")
        return wordy[-1], rows.index(wordy[-1]) + 1
    for comment in [each for each in comments if each.line < rows[first].line][-1:]:
        if len(comment.cells) == width and not has_values(comment) and not comment.cells[0].endswith(":"):
            return comment, first  # as NumPy writes the names
    if _may_be_names(rows[first], rows[first + 1 :], numeric):
        raise _names_or_row(rows[first], "could be names made of numbers")
    return None, first


def _stated_header(rows: list[Row], comments: list[Row], line: int) -> tuple[Row, int]:
    header = next((row for row in (*rows, *comments) if row.line == line), None)
    if header is None:
        raise BadInput("header", f"Line {line} is empty, skipped or too far down. Give the line that holds the names.")
    return header, next((i for i, row in enumerate(rows) if row.line > line and not _is_units(row)), len(rows))


def _is_units(row: Row) -> bool:
    return all(_BRACKETED.fullmatch(cell) and not looks_numeric(cell) for cell in row.cells)


def _among_headings(headings: list[Row], first_row: Row, numeric: list[int], reading: Reading) -> Row:
    """The one with most names. Words in every column on two lines may be a header and a row, in either order."""

    def count_names(row: Row) -> int:
        return sum(not _BRACKETED.fullmatch(cell) for cell in row.cells)

    full = [row for row in headings if not any(_BRACKETED.fullmatch(row.cell(column)) for column in numeric)]
    if len(full) > 1:
        upper, lower = full[-2:]
        is_set_apart = lower.line - upper.line > first_row.line - lower.line
        if not (is_set_apart and len(upper.cells) == 2):  # a title with a comma in it, or a key and its value
            [(leave_out, skipping)] = leaving_out([lower.line], reading).items()
            raise doubt(
                f"Line {lower.line} has words where numbers belong ({quoted(lower.cell(numeric[-1]))}), and so has "
                f"line {upper.line}. Leave out line {lower.line} (skip={skipping['skip']}), or say that it holds the "
                f"names (header={lower.line}).",
                {leave_out: skipping, f"Line {lower.line} holds the names": {"header": str(lower.line)}},
            )
    return max(reversed(headings), key=count_names)


def are_labels(cells: list[str]) -> bool:
    """Years, or 0, 1, 2 as pandas calls the columns of an array."""
    return all(map(_YEAR.fullmatch, cells)) or cells == [str(count) for count in range(len(cells))]


def _may_be_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Whole numbers that read as labels, or that are each unlike everything below them."""
    columns = [column for column in numeric if column or row.cell(column)]  # an index may have no name
    cells = list(map(row.cell, columns))
    if not (below and cells and all(map(str.isdecimal, cells))):
        return False
    if len(cells) > 1 and are_labels(cells):
        return True

    def is_unlike(cell: str, others: list[str]) -> bool:
        if len(others) < 2:
            return False
        low, *_, high = sorted(map(rough_value, others))
        is_far = not low - 3 * (high - low) <= rough_value(cell) <= high + 3 * (high - low)
        return is_far or not any(other.lstrip("-").isdecimal() for other in others)

    under = ([cell for each in below if looks_numeric(cell := each.cell(column))] for column in columns)
    is_counting = len(cells) > 2 and all(rough_value(b) - rough_value(a) == 1 for a, b in pairwise(cells))
    return (is_counting and len(columns) < len(row.cells)) or all(map(is_unlike, cells, under))


def _names_or_row(row: Row, why: str) -> BadInput:
    line = row.line
    return doubt(
        f"Line {line} ({quoted(', '.join(row.cells))}) {why}. "
        f"Say whether it names the columns (header={line}) or is a row of data (header={NO_HEADER}).",
        {f"Line {line} holds the names": {"header": str(line)}, f"Line {line} is data": {"header": NO_HEADER}},
    )
