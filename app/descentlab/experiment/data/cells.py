"""What cells mean: numbers as people in different countries write them, or a missing value."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from descentlab.experiment.data.reading import DECIMAL_MARKS, doubt, leaving_out
from descentlab.experiment.data.table import Table
from descentlab.mathematics.arrays import Array
from descentlab.problems import BadInput, quoted

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "nil", "missing", "?", ".", "..", "-", "--", "–"}
    | {"—", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
)
_GLANCE = 200  # how many cells decide what kind of column this is
_LONGEST_NUMBER = 100
_CURRENCY = "[$€£¥₹₩₽₺₪ŁĄЈҐЂ」]"  # the last six are £, ¥ and € in other code pages, which one sign cannot tell apart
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
_SMALL_PRICE = re.compile(r"[-+]?\d,\d{3}")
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


def glance(cells: Sequence[str]) -> list[str]:
    """Cells spread through a column, apart from the missing ones."""
    filled = [cell for cell in cells[:: len(cells) // (10 * _GLANCE) + 1] if not is_missing(cell)]
    return [cell[: 2 * _LONGEST_NUMBER] for cell in filled[:: len(filled) // _GLANCE + 1]]


def mostly_numeric(cells: Sequence[str]) -> bool:
    """A slip or two must not make a column pass for text unnoticed."""
    seen = glance(cells)
    return bool(seen) and 2 * sum(map(looks_numeric, seen)) >= len(seen)


def rough_value(cell: str) -> float:
    """A cell's number without asking its column what the marks mean, for judging layout only."""
    number = _split(cell)
    return float(number.digits.translate(_TO_PYTHON[number.marks[0]])) if number else 0.0


def spell(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(number)).removesuffix(".0").replace("e+", "e")


def numbers(table: Table, column: int) -> Array:
    """A column's numbers, with NaN where a value is missing."""
    cells = table.columns[column]
    written = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    stated = table.stated_mark
    values = [] if stated == "," else _read_plainly(written, stated or table.decimal_mark)
    values = values or _read_with_care(table, column, written)
    value_of = dict(zip(written, values, strict=True))
    return np.array([value_of.get(cell, math.nan) for cell in cells])


def fault(table: Table, column: int, cell: str, what: str) -> BadInput:
    row = table.columns[column].index(cell)
    reason = f"{table.place(row)} has {quoted(cell)} in the column {quoted(table.names[column])}, {what}"
    return doubt(reason, leaving_out([table.lines[row]], table.reading) if table.lines else {})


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
    or_else = "leave it empty, or leave the line out (skip)" if table.lines else "or leave it empty"
    for cell in written:
        if not (number := _split(cell)):
            raise fault(table, column, cell, f"which is not a number. Write a plain number there, {or_else}.")
        parts[cell] = number
    if len(units := Counter(number.unit for number in parts.values())) > 1:
        odd = next(cell for cell in written if parts[cell].unit != units.most_common(1)[0][0])
        raise fault(table, column, odd, "whose unit differs from the rest. Write plain numbers, all in one unit.")
    to_python = _TO_PYTHON[_decimal_mark(table, column, parts)]
    return [float(number.digits.translate(to_python)) for number in parts.values()]


def _decimal_mark(table: Table, column: int, parts: dict[str, _Number]) -> str:
    """The column's own numbers settle it if they can; then the other columns and the separator, if they agree."""
    stated = table.stated_mark
    if (proven := _proven_marks(parts.values())) or stated:
        mark = stated or proven.most_common(1)[0][0]
        if odd := next((cell for cell, number in parts.items() if mark not in number.marks), None):
            whose = "decimal is set to" if stated else "other numbers have"
            raise fault(table, column, odd, f"where {whose} “{mark}” as the decimal mark. Use one mark.")
        return mark
    doubtful = next((cell for cell, number in parts.items() if {".", ","} & set(number.digits)), None)
    if doubtful is None:
        return "."
    digits = parts[doubtful].digits
    mark = "." if "." in digits else ","
    others = (cell for cells in table.columns if mostly_numeric(cells) for cell in cells[:_GLANCE])
    seen = list(filter(None, map(_split, others)))
    # Semicolons are weak evidence: 575 beside 5,805 is just how grouped whole numbers look.
    may_be_grouped = mark == "," and any(mark not in number.digits for number in parts.values())
    likely = set(_proven_marks(seen)) | ({mark} & {table.decimal_mark} if not may_be_grouped else set())
    amounts = [number.digits for number in seen if number.unit in ("$", "£") and "." in number.marks]
    amounts = [digits for digits in amounts if "," in digits]
    # Fuel may cost $1,459 a litre, so such prices alone decide nothing.
    if amounts and (likely or table.decimal_mark or may_be_grouped or not all(map(_SMALL_PRICE.fullmatch, amounts))):
        likely |= {".", table.decimal_mark or "."}  # $250,000, unless the separator speaks against it
    if len(likely) == 1:
        return likely.pop()
    whole = digits.replace(mark, "")
    mend = f"Give the decimal mark (decimal=point or decimal=comma) or, for a decimal, write {digits}0."
    problem = fault(table, column, doubtful, f"which could be a decimal or the whole number {whole}. {mend}")
    meanings = {name: digits.translate(_TO_PYTHON[each]) for name, each in DECIMAL_MARKS.items()}
    raise doubt(problem.reason, {f"It means {number}": {"decimal": name} for name, number in meanings.items()})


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
    return _Number(digits, match[2] + match[4].strip(), marks) if marks else None
