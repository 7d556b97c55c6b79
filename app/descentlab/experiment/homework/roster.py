"""The class's list: one student on each line, or a gradebook's table."""

import csv
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from descentlab.experiment.data.table import MOST_BYTES
from descentlab.experiment.homework.submissions import rows_of, text_of
from descentlab.experiment.homework.variants import student_key
from descentlab.problems import BadInput, quoted

_WHO = r"(?:sis )?(?:student|user|login|full)? ?(?:s|id|name|names|number|no\.?|id number)?|e-?mail(?: address)?"
_FIRST, _LAST = r"(?:first|given) ?name|forename", r"(?:last|family) ?name|surname"
_NO_STUDENT = re.compile("# |```|Points Possible$")  # a comment, a fence, and the row under Canvas's headings
_MOST_TITLE_ROWS = 10


def read_roster(path: Path, handed_in: Collection[str]) -> list[str]:
    """The names, as the roster spells them. Of a table's columns it takes the one with most of these students' keys."""
    try:
        with path.open("rb") as file:
            if len(content := file.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise BadInput("roster", f"It is larger than {MOST_BYTES // 10**6} MB. Keep only the names.")
        text = text_of(content).replace("\x1a", "")
        rows = [[" ".join(cell.split()) for cell in row] for row in rows_of(text)]
    except OSError as error:
        raise BadInput("roster", f"{quoted(path.name)} cannot be read ({error.strerror}).") from None
    except csv.Error:
        raise BadInput("roster", "It has a stray quotation mark. Save it as CSV again.") from None
    except BadInput as problem:
        raise BadInput("roster", problem.reason) from None
    rows = [row for row in rows if any(row) and not _NO_STUDENT.match(row[0])]
    headed = (index for index, row in enumerate(rows[:_MOST_TITLE_ROWS]) if _is_header(row, handed_in))
    index = next(headed, 0 if _heads_numbers(rows, handed_in) else None)
    header, rows = (rows[index], rows[index + 1 :]) if index is not None else ([], rows)
    columns = [[name for name in column if name] for column in _columns(header, rows)]
    names = max(columns, key=lambda column: len({*map(student_key, column)}.intersection(handed_in)), default=[])
    if not names:
        raise BadInput("roster", "It names nobody. Give one name or number on each line.")
    return names


def _heading(cell: str) -> str:
    return re.sub(r"[\s_]+", " ", cell.casefold()).strip("# :")


def _is_header(row: list[str], handed_in: Collection[str]) -> bool:
    is_heading = any(re.fullmatch(f"{_WHO}|{_FIRST}|{_LAST}", _heading(cell)) for cell in row if _heading(cell))
    return is_heading and not any(student_key(cell) in handed_in for cell in row)


def _heads_numbers(rows: list[list[str]], handed_in: Collection[str]) -> bool:
    """Headings in any language: the first row has no digit, where every other has one."""
    has_digit = [any(map(str.isdigit, "".join(row))) for row in rows]
    is_apart = len(rows) > 2 and not has_digit[0] and all(has_digit[1:])
    return is_apart and not any(student_key(cell) in handed_in for cell in rows[0])


def _columns(header: list[str], rows: list[list[str]]) -> Iterator[list[str]]:
    """Each that may hold the students, the likeliest first."""

    def headed(pattern: str) -> list[int]:
        return [index for index, cell in enumerate(header) if cell and re.fullmatch(pattern, _heading(cell))]

    def column(*places: int, between: str = " ") -> list[str]:
        return [between.join(row[at] for at in places if at < len(row) and row[at]) for row in rows]

    width = min(max(map(len, rows), default=0), 100)
    yield from map(column, headed(_WHO))
    for first, last in zip(headed(_FIRST), headed(_LAST), strict=False):
        yield from (column(first, last), column(last, first), column(last, first, between=", "))
    yield from map(column, range(width))
    if len(header) < 2:
        yield column(*range(width), between=", ")  # such as Lovelace, Ada
