"""What cells mean: numbers as people in different countries write them, or a missing value."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from descentlab.experiment.data.table import Table
from descentlab.mathematics.arrays import Array
from descentlab.problems import BadInput, quoted

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "nil", "missing", "?", ".", "..", "-", "--", "–"}
    | {"—", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
)
_GLANCE = 200  # how many cells decide what kind of column this is
_LONGEST_NUMBER = 100
_CURRENCY = "[$€£¥₹]"
_PARTS = re.compile(rf"([-+]?)({_CURRENCY}?) ?([-+]?[\d.,](?:[\d.,' ]*[\d.])?(?:[eE][-+]?\d+)?)(.*)")
_UNIT = re.compile(rf" ?(?:{_CURRENCY}|%|°[CF]?)| [^\W\d]{{1,4}}(?:/[^\W\d]{{1,3}})?|")
_NEARLY_A_NUMBER = re.compile(rf"\({_CURRENCY}?[\d.,]+\)|[\d.,]+-|[-+]?inf(?:inity)?", re.IGNORECASE)
_GROUPING = {".": ",' ", ",": ".' "}
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, grouping in _GROUPING.items()
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", grouping) for mark, grouping in _GROUPING.items()}
_LOOKALIKES = str.maketrans("−–’", "--'")
_PLAIN = re.compile(r"[-+\d.eE]*")


class _Number(NamedTuple):
    digits: str
    unit: str
    marks: str  # the decimal marks with which `digits` makes sense


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def looks_numeric(cell: str) -> bool:
    """Whether a cell was meant as a number, even if it is not one that can be used."""
    return bool(_split(cell) or _NEARLY_A_NUMBER.fullmatch(cell))


def mostly_numeric(cells: Sequence[str]) -> bool:
    """Judged on cells spread through the column. A slip or two must not make it pass for text unnoticed."""
    filled = [cell for cell in cells[:: len(cells) // (10 * _GLANCE) + 1] if not is_missing(cell)]
    glance = filled[:: len(filled) // _GLANCE + 1]
    return bool(glance) and 2 * sum(map(looks_numeric, glance)) >= len(glance)


def spell(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(number)).removesuffix(".0").replace("e+", "e")


def numbers(table: Table, column: int) -> Array:
    """A column's numbers, with NaN where a value is missing."""
    cells = table.columns[column]
    written = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    values = _read_plainly(written, table.decimal_mark) or _read_with_care(table, column, written)
    value_of = dict(zip(written, values, strict=True))
    return np.array([value_of.get(cell, math.nan) for cell in cells])


def fault(table: Table, column: int, cell: str, what: str) -> BadInput:
    place = table.place(table.columns[column].index(cell))
    return BadInput("data", f"{place} has {quoted(cell)} in the column {quoted(table.names[column])}, {what}")


def _read_plainly(written: list[str], mark: str) -> list[float]:
    """The usual case, several times faster: bare numbers that leave no doubt. Empty if they are anything else."""
    if not _PLAIN.fullmatch("".join(written)):
        return []
    if mark != "." and all(_WRITTEN_WITH[","].fullmatch(cell) for cell in written):
        return []
    try:
        return list(map(float, written))
    except ValueError:
        return []


def _read_with_care(table: Table, column: int, written: list[str]) -> list[float]:
    parts: dict[str, _Number] = {}
    for cell in written:
        if not (number := _split(cell)):
            raise fault(table, column, cell, "which is not a number. Write a plain number there, or leave it empty.")
        parts[cell] = number
    if len(units := Counter(number.unit for number in parts.values())) > 1:
        odd = next(cell for cell in written if parts[cell].unit != units.most_common(1)[0][0])
        raise fault(table, column, odd, "whose unit differs from the rest. Write plain numbers, all in one unit.")
    to_python = _TO_PYTHON[_decimal_mark(table, column, parts)]
    return [float(number.digits.translate(to_python)) for number in parts.values()]


def _decimal_mark(table: Table, column: int, parts: dict[str, _Number]) -> str:
    """The column's own numbers settle it if they can; then the other columns and the separator, if they agree."""
    if proven := _proven_marks(parts.values()):
        mark = proven.most_common(1)[0][0]
        if odd := next((cell for cell, number in parts.items() if mark not in number.marks), None):
            raise fault(table, column, odd, f"where other numbers have “{mark}” as the decimal mark. Use one mark.")
        return mark
    doubtful = next((cell for cell, number in parts.items() if {".", ","} & set(number.digits)), None)
    if doubtful is None:
        return "."
    digits = parts[doubtful].digits
    mark = "." if "." in digits else ","
    others = (cell for cells in table.columns if mostly_numeric(cells) for cell in cells[:_GLANCE])
    likely = set(_proven_marks(filter(None, map(_split, others)))) | ({mark} & {table.decimal_mark})
    if len(likely) == 1:
        return likely.pop()
    whole = digits.replace(mark, "")
    mend = f"Save the column without thousands separators or, if it is a decimal, write {digits}0."
    raise fault(table, column, doubtful, f"which could be a decimal or the whole number {whole}. {mend}")


def _proven_marks(parts: Iterable[_Number]) -> Counter[str]:
    return Counter(number.marks for number in parts if len(number.marks) == 1)


def _split(cell: str) -> _Number | None:
    if len(cell) > _LONGEST_NUMBER:
        return None
    if not cell.isascii():
        if any(unicodedata.category(character) == "No" for character in cell):
            return None  # normalizing would turn 10² into 102
        cell = unicodedata.normalize("NFKC", cell).translate(_LOOKALIKES)
    if not (match := _PARTS.fullmatch(cell)) or not _UNIT.fullmatch(match[4]):
        return None
    digits = match[1] + match[3]
    marks = "".join([mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(digits)])
    if match[2] in ("$", "£") and marks == ".," and "," in digits:
        marks = "."  # $250,000
    return _Number(digits, match[2] + match[4].strip(), marks) if marks else None
