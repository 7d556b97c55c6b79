"""A table from a saved file or pasted text, however a spreadsheet, a program or a person laid it out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from os import PathLike
from pathlib import Path

from descentlab.experiment.data.cells import is_missing, looks_numeric
from descentlab.experiment.data.columns import counts_rows
from descentlab.experiment.data.header import Row, are_labels, find_header, usual_width
from descentlab.experiment.data.layout import are_statistics
from descentlab.experiment.data.reading import (
    GUESSED_ENCODINGS,
    MOST_IN_AN_ANSWER,
    UNSTATED,
    Reading,
    doubt,
    leaving_out,
    line_ranges,
)
from descentlab.experiment.data.table import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Table, check_size, make_table
from descentlab.problems import BadInput, quoted

TOO_MANY_BYTES = f"This is more than {MOST_BYTES // 10**6} MB, which is the limit. Keep only the columns you need."
# Each separator, the likeliest first, with the decimal mark that usually goes with it.
_SEPARATORS = {"\t": "", ";": ",", ",": ".", "|": ".", " ": "."}
_HEAD_ROWS = 200  # the layout is judged on these
_HEAD_CHARACTERS = 50_000
_MOST_LINES = 2**20 + _HEAD_ROWS  # a spreadsheet may save every one of its empty rows
_COMMENT = re.compile(r"#+(?: |$)|#(?=[a-z])|```.*")  # but # alone may name a column, and #N/A is a value
_RULE = re.compile(r"(?=.*?(?:---|===))[|+:= -]++")  # under the names of a Markdown table


def read_file(path: str | PathLike[str], reading: Reading = UNSTATED) -> Table:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput("data", f"The file {quoted(path)} cannot be read ({cause}). Check its name.") from error
    return read_bytes(content, reading)


def read_bytes(content: bytes, reading: Reading = UNSTATED) -> Table:
    return read_text(decode(content, reading), reading)


def decode(content: bytes, reading: Reading) -> str:
    import chardet  # slow to import, and the built-in sets do without it

    check_length(len(content))
    encoding = (
        reading.encoding
        or chardet.detect(content, max_bytes=MOST_BYTES, include_encodings=GUESSED_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise BadInput("data", "This file is not plain text. Save the sheet as CSV, or paste its cells.")
    return content.decode(encoding, errors="replace")


def split_lines(text: str) -> list[str]:
    check_length(len(text))
    text = text.lstrip("\ufeff").replace("\0", "")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a")
    if text.count("\n") > _MOST_LINES:
        check_size(text.count("\n"), 0)
    return [line.strip(" ") for line in text.split("\n")]


def read_text(text: str, reading: Reading = UNSTATED) -> Table:
    lines = split_lines(text)
    skipped = _take_skipped(lines, reading)
    comments = _take_comments(lines)
    head = "\n".join(islice(filter(None, lines), _HEAD_ROWS))[:_HEAD_CHARACTERS]
    separator = max(_SEPARATORS, key=lambda candidate: _fitness(head, candidate))
    rows = list(islice(_rows(lines, separator, reading), MOST_ROWS + _HEAD_ROWS + 1))
    check_size(len(rows) - _HEAD_ROWS, 0)
    possible_headers = [Row(line, _split(words, separator)) for line, words in islice(comments.items(), _HEAD_ROWS)]
    end = len(rows)
    while end and _is_note(rows[end - 1]):
        end -= 1
    end = end or len(rows)  # a single column of words is no table, and is told so below
    top = _with_corner(rows[: min(end, _HEAD_ROWS)], lines, separator)
    header, first = find_header(top, possible_headers, reading)
    body = rows[first:end]
    check_size(len(body), 0)
    names = header.cells if header else []
    width = len(names) or usual_width(row.cells for row in body)
    _check_rows(body, width, comments, separator, reading)

    columns = list(islice(zip_longest([""] * width, *(row.cells for row in body), fillvalue=""), width))
    named = [(name, cells[1:]) for name, cells in zip_longest(names, columns, fillvalue="")]
    while named and not named[-1][0] and not any(named[-1][1]):
        named.pop()
    header_line = header.line if header else 0
    notes = {*comments, *(row.line for row in (*rows[:first], *rows[end:]))} - {header_line}
    return replace(
        make_table([name for name, _ in named], [cells for _, cells in named]),
        lines=tuple(row.line for row in body),
        header_line=header_line,
        skipped=tuple(skipped),
        note_lines=tuple(sorted(notes)),
        decimal_mark=_SEPARATORS[separator],
        reading=reading,
    )


def check_length(length: int) -> None:
    if length > MOST_BYTES:
        raise BadInput("data", TOO_MANY_BYTES)


def _take_skipped(lines: list[str], reading: Reading) -> list[int]:
    """Empties the lines that the user leaves out, so that the rest keep their numbers."""
    before = lines.copy()
    for span in line_ranges(reading.skip):
        if span.start > len(lines):
            raise BadInput("skip", f"There is no line {span.start}. The last is line {len(lines)}.")
        lines[span.start - 1 : span.stop - 1] = [""] * (min(span.stop, len(lines) + 1) - span.start)
    return [number for number, (was, now) in enumerate(zip(before, lines, strict=True), 1) if was != now]


def _take_comments(lines: list[str]) -> dict[int, str]:
    """Empties the comments likewise, and gives their words by line."""
    comments = {}
    for index, line in enumerate(lines):
        if mark := _COMMENT.match(line) or _RULE.fullmatch(line):
            comments[index + 1], lines[index] = line[mark.end() :], ""
    return comments


def _split(words: str, separator: str) -> list[str]:
    return [cell.strip(' "') for cell in words.split(separator if separator != " " else None, MOST_COLUMNS)] or [""]


def _rows(lines: Iterable[str], separator: str, reading: Reading) -> Iterator[Row]:
    """The rows that hold anything. An unclosed quote is refused, as it would swallow the rows after it."""
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    else:
        padded_quote = re.compile(f'" +(?={re.escape(separator)})')
        lines = (padded_quote.sub('"', line) if '" ' in line else line for line in lines)
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                check_size(0, len(cells) if any(cells[MOST_COLUMNS:]) else 0)
                del cells[MOST_COLUMNS:]
            if any(cells) and any(cells := list(map(str.strip, cells))):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        reason = f"Line {line} has a stray quotation mark or an overlong cell. Mend it, or save the sheet as CSV."
        raise doubt(reason, leaving_out([line], reading)) from error


def _fitness(head: str, separator: str) -> tuple[bool, int, float]:
    """Whether a separator yields columns with numbers; how many rows agree on their count; the share of numbers.

    `csv.Sniffer` judges by the characters alone, and so is misled by titles and by decimal commas.
    """
    try:
        rows = list(csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return False, 0, 0.0
    width = usual_width(row for row in rows if any(row))
    regular = [row for row in rows if len(row) == width > 1]
    cells = [cell.strip() for row in regular for cell in row]
    share = sum(map(looks_numeric, cells)) / max(1, len(cells))
    misplaced = re.findall(rf'(?m)^"[^"\n]*"[^" \n{separator}]', head)  # a quoted cell ends at the separator
    return share > 0, len(regular) - len(misplaced), share


def _is_note(row: Row) -> bool:
    """Words alone on their line, such as the table's source."""
    first, *others = filter(None, row.cells)
    return not (others or is_missing(first) or looks_numeric(first))


def _with_corner(rows: list[Row], lines: list[str], separator: str) -> list[Row]:
    """R's write.table, and a printed data frame, begin each row with a name that the header has no cell for.

    Among commas such a name must be in quotes, since a decimal comma adds a cell too.
    """
    width = usual_width(row.cells for row in rows)
    at = max((index for index, row in enumerate(rows) if len(row.cells) != width), default=0)
    body = rows[at + 1 :]
    if not (any(row.cells[-1] for row in body) and len(rows[at].cells) == width - 1 > 1):
        return rows
    if any(len(row.cells) == width and looks_numeric(row.cells[-1]) for row in rows[:at]):
        return rows  # a short row among the data
    if looks_numeric(rows[at].cells[-1]) and not are_labels(rows[at].cells):
        return rows
    labels = [row.cells[0] for row in body]
    is_quoted = all(lines[row.line - 1].startswith('"') for row in body)
    are_names = counts_rows(labels) or are_statistics(labels) or not any(map(looks_numeric, labels))
    if is_quoted or (separator != "," and are_names):
        return [*rows[:at], Row(rows[at].line, ["", *rows[at].cells]), *body]
    return rows


def _check_rows(body: list[Row], width: int, comments: Iterable[int], separator: str, reading: Reading) -> None:
    for line, cells in body:
        if len(cells) > width and any(cells[width:]):
            mend = "Name every column, and put quotation marks round a value that holds the separator."
        elif len(cells) < width and separator == " ":
            mend = "Spaces cannot show which is missing: write NA for an empty cell, and no spaces within a name."
        else:
            continue
        reason = f"Line {line} has {len(cells)} cells, but the table has {width} columns. {mend}"
        raise doubt(reason, leaving_out([line], reading))
    if inside := [line for line in comments if body and body[0].line < line < body[-1].line]:
        reason = f"Line {inside[0]} is a comment among the rows, so a second table may begin there."
        raise doubt(f"{reason} Set skip to the lines to leave out.", leaving_out(inside[:MOST_IN_AN_ANSWER], reading))
