"""A table from a saved file or pasted text, however a spreadsheet or a person laid it out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from descentlab.experiment.data.cells import is_missing, looks_numeric, mostly_numeric
from descentlab.experiment.data.table import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Table, check_size, make_table
from descentlab.problems import BadInput, quoted

TOO_MANY_BYTES = f"This is more than {MOST_BYTES // 10**6} MB, which is the limit. Keep only the columns you need."
# Each separator, the likeliest first, with the decimal mark that usually goes with it.
_SEPARATORS = {"\t": "", ";": ",", ",": ".", "|": ".", " ": "."}
_HEAD_ROWS = 200  # the layout is judged on these
_HEAD_CHARACTERS = 50_000
_MOST_LINES = 2**20 + _HEAD_ROWS  # a spreadsheet may save every one of its empty rows
# A table has too few letters to tell all encodings apart, so the choice is among those that spreadsheets write.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[].*[)\]]|")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_file(path: str | PathLike[str]) -> Table:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput("data", f"The file {quoted(path)} cannot be read ({cause}). Check its name.") from error
    return read_bytes(content)


def read_bytes(content: bytes) -> Table:
    import chardet  # slow to import, and the built-in sets do without it

    check_length(len(content))
    encoding = chardet.detect(content, max_bytes=MOST_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise BadInput("data", "This file is not plain text. Save the sheet as CSV, or paste its cells.")
    return read_text(content.decode(encoding, errors="replace"))


def read_text(text: str) -> Table:
    check_length(len(text))
    text = text.lstrip("\ufeff").replace("\0", "")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a")
    if text.count("\n") > _MOST_LINES:
        check_size(text.count("\n"), 0)
    separator = max(_SEPARATORS, key=lambda candidate: _fitness(text[:_HEAD_CHARACTERS], candidate))
    rows = list(islice(_rows(text, separator), MOST_ROWS + _HEAD_ROWS + 1))
    header, first = _find_header([row.cells for row in rows[:_HEAD_ROWS]])
    body = rows[first:]
    check_size(len(body), 0)
    width = len(header) or _usual_width([row.cells for row in body])
    _check_rows(body, width)
    columns = list(islice(zip_longest([""] * width, *(row.cells for row in body), fillvalue=""), width))
    named = [(name, cells[1:]) for name, cells in zip_longest(header, columns, fillvalue="")]
    while named and not named[-1][0] and not any(named[-1][1]):
        named.pop()
    lines = [row.line for row in body]
    return make_table([name for name, _ in named], [cells for _, cells in named], lines, _SEPARATORS[separator])


def check_length(length: int) -> None:
    if length > MOST_BYTES:
        raise BadInput("data", TOO_MANY_BYTES)


def _rows(text: str, separator: str) -> Iterator[_Row]:
    """The rows that hold anything. An unclosed quote is refused, as it would swallow the rows after it."""
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    if separator == " ":
        lines = (" ".join(line.removeprefix("#").split()) for line in lines)  # NumPy marks its header with a #
    else:
        padded_quote = re.compile(f'" +(?={re.escape(separator)})')
        lines = (padded_quote.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                check_size(0, len(cells) if any(cells[MOST_COLUMNS:]) else 0)
                del cells[MOST_COLUMNS:]
            if any(cells) and any(cells := list(map(str.strip, cells))) and not cells[0].startswith("```"):
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(
            "data", f"Line {line} has a stray quotation mark or an overlong cell. Mend it, or save the sheet as CSV."
        ) from error


def _fitness(head: str, separator: str) -> tuple[bool, int, float]:
    """Whether a separator yields columns with numbers; how many rows agree on their count; the share of numbers.

    `csv.Sniffer` judges by the characters alone, and so is misled by titles and by decimal commas.
    """
    try:
        rows = list(islice(csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True), _HEAD_ROWS))
    except csv.Error:
        return False, 0, 0.0
    width = _usual_width([row for row in rows if any(row)])
    regular = [row for row in rows if len(row) == width > 1]
    cells = [cell.strip() for row in regular for cell in row]
    share = sum(map(looks_numeric, cells)) / max(1, len(cells))
    return share > 0, len(regular), share


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _find_header(rows: list[list[str]]) -> tuple[list[str], int]:
    """The column names, if any, and the index of the first row of data. Titles and units lie outside both."""
    width = _usual_width(rows)
    padded = [row + [""] * (width - len(row)) for row in rows]
    lower_half = padded[len(rows) // 2 :]
    numeric = [column for column in range(width) if mostly_numeric([row[column] for row in lower_half])]
    if not numeric:
        return (rows[0], 1) if rows else ([], 0)

    def count_numbers(index: int) -> int:
        return sum(looks_numeric(padded[index][column]) for column in numeric)

    def has_words(index: int) -> bool:
        return any(not (looks_numeric(cell) or is_missing(cell)) for cell in (padded[index][c] for c in numeric))

    def has_values(index: int) -> bool:
        return any(looks_numeric(cell) or is_missing(cell) for cell in (padded[index][c] for c in numeric) if cell)

    def count_names(index: int) -> int:
        return sum(not _BRACKETED.fullmatch(cell) for cell in rows[index])

    surely_data = max(range(len(rows)), key=count_numbers)
    headings = [index for index in range(surely_data) if has_words(index) and sum(map(bool, rows[index])) > 1]
    if headings := [index for index in headings if not has_values(index)] or headings[-1:]:
        return rows[max(reversed(headings), key=count_names)], headings[-1] + 1
    titles = (sum(map(bool, row)) == 1 and not count_numbers(index) for index, row in enumerate(rows))
    return [], next(index for index, is_title in enumerate(titles) if not is_title)


def _check_rows(body: list[_Row], width: int) -> None:
    for line, cells in body:
        if len(cells) > width and any(cells[width:]):
            raise BadInput(
                "data",
                f"Line {line} has {len(cells)} cells, but the table has {width} columns. "
                "Name every column, and put quotation marks round a value that holds the separator.",
            )
    for line, cells in body[-1:]:
        for cell in filter(_SUMMARY.fullmatch, cells):
            if not any(cell in row.cells for row in body[:-1]):
                raise BadInput("data", f"Line {line} is marked {quoted(cell)}, so it is not an observation. Delete it.")
