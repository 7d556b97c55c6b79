"""What each column of a table holds, and so which of them suit a fit that names none."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from descentlab.experiment.data.cells import glance, looks_numeric, mostly_numeric, rough_value
from descentlab.experiment.data.table import Table

_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|nr|no|idx)\.?|id[ _.-].*|row ?_?(numbers?)?|index|level_\d|#|obs|key"
    r"|(student|subject|participant|patient|respondent|case|record|serial|roll)([ _.-]?(id|number|code))?|n[°º]|№)"
    r"|.*[a-z]I[dD]"
)
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+(\.\d)?|\.\.\.\d+|(?i:row[ _.]?names?)")  # ours, pandas' and R's
_PLACEHOLDER = re.compile(r"(?i)(v|x|var|col|column|field)[ _]?\d+|\d\d?")
_COUNTER = re.compile(r"(?i:n|i|num|number|seq|rank|item|sample|observation)|X(\.\d)?")  # X is R's for no name
_QUANTITY = re.compile(
    r"(?i)(?<![^\W\d_])(age|time|year|month|week|day|hour|minute|second|step|epoch|iteration|size|length|width|height"
    r"|depth|weight|mass|area|volume|distance|speed|temp|temperature|pressure|dose|price|cost|income|salary|sale"
    r"|score|mark|grade|experience|sleep|room|bedroom|count|rate|loss)s?(?![^\W\d_])"
)
_UNIT_OR_SYMBOL = re.compile(r".*[(\[].+[)\]]|[^\W\d]_?\d?")  # as in Zeit (s), t or x1
_YEARS = range(1800, 2100)
_FEWEST_INDEXED = 5  # rows: fewer whole numbers may well rise by chance
_SPARSEST_INDEX = 10  # numbers for each row that a filter has left
_DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([T ,].*)?|\d{4}[-/ ]?[-/QW]\d\d?|\d\d?:\d\d\b.*|\d\d?[-/ ]\D{3,}.*"
)
_DATE_NAME = re.compile(r"(?i)(\b|_)(date|datum|fecha)(\b|_)")
_DAY_NUMBER = re.compile(r"\d{5}|\d{8}")  # as a spreadsheet counts days, or 20240105
_CODE = re.compile(r"[A-Za-z#]+[-_ ]?\d+|[\da-fA-F]{8}[-\da-fA-F]*")


class Content(StrEnum):
    """The values finish the phrase "it holds"."""

    NUMBERS = "numbers"
    ROW_NUMBERS = "row numbers or identifiers"
    UNNAMED = "numbers with no name"
    DATES = "dates or times"
    CODES = "letters with digits"
    MIXED = "more words than numbers"
    TEXT = "text"
    NOTHING = "nothing"


def content_of(table: Table, column: int) -> Content:
    """A column that is mostly digits counts as numbers unless it is plainly something else.

    It is then chosen, and whatever keeps it from being read is named with its line.
    """
    cells = glance(table.columns[column])
    if not cells:
        return Content.NOTHING
    if len(table.names) > 2 and _DATE_NAME.search(table.names[column]) and all(map(_DAY_NUMBER.fullmatch, cells)):
        return Content.DATES
    if mostly_numeric(cells):
        if _UNNAMED.fullmatch(table.names[column]) and not all(map(_UNNAMED.fullmatch, table.names)):
            return Content.UNNAMED
        return Content.ROW_NUMBERS if _identifies_rows(table, column, cells) else Content.NUMBERS
    for content, form in ((Content.DATES, _DATE_OR_TIME), (Content.CODES, _CODE)):
        if 2 * sum(bool(form.fullmatch(cell)) for cell in cells) > len(cells):
            return content
    if 2 * sum(2 * sum(map(str.isdigit, cell)) >= len(cell) for cell in cells) > len(cells):
        return Content.ROW_NUMBERS if _IDENTIFIER.fullmatch(table.names[column]) else Content.NUMBERS
    return Content.MIXED if any(map(looks_numeric, cells)) else Content.TEXT


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether a column holds 0, 1, 2 or 1, 2, 3 and so on, each once, in any order."""
    values = sorted(_whole_numbers(cells))
    return bool(values) and values[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(values))


def may_be_index(table: Table, columns: Sequence[int]) -> bool:
    """Whether these columns could together number the rows, with gaps as after a filter, and no name denies it."""
    if not all(has_no_real_name(table, column) or _is_called_counter(table, column) for column in columns):
        return False
    keys = list(zip(*(_whole_numbers(table.columns[column]) for column in columns), strict=False))
    return len(keys) > 2 and (all(a < b for a, b in pairwise(keys)) or counts_rows(table.columns[columns[0]]))


def quantity_in(name: str) -> str:
    """The word in it, if any, for something that is often measured."""
    return found[1].lower() if (found := _QUANTITY.search(name)) else ""


def names_quantity(name: str) -> bool:
    """Whether the name itself says that something was measured. Most names do not say either way."""
    return bool(quantity_in(name) or _UNIT_OR_SYMBOL.fullmatch(name))


def may_be_filtered_index(table: Table, column: int) -> bool:
    """Whether the first column could be what a filter or a shuffle leaves of row numbers, whatever they are called."""
    if column or names_quantity(table.names[column]):
        return False
    values = _whole_numbers(table.columns[column])
    gaps = {b - a for a, b in pairwise(values)}
    if len(gaps) < 2 or len(set(values)) < len(values):  # even steps are how an experiment sets its feature
        return False
    if all(int(value) in _YEARS for value in values):
        return False
    # As with birthdays, measurements that lie this close together would not all differ.
    expected_ties = len(values) * (len(values) - 1) / 2 / (max(values) - min(values))
    return min(gaps) > 0 or expected_ties > 5


def is_likely_index(table: Table, column: int) -> bool:
    """Sorted measurements look the same, but mostly lie further apart."""
    if table.rows < _FEWEST_INDEXED or not may_be_filtered_index(table, column):
        return False
    values = _whole_numbers(table.columns[column])
    return max(values) - min(values) <= _SPARSEST_INDEX * table.rows


def has_no_real_name(table: Table, column: int) -> bool:
    """Such as V1, which a program made up. Beside a y, x1 is meant."""
    return bool(_PLACEHOLDER.fullmatch(table.names[column])) and not {"y", "Y"} & {*table.names}


def _is_called_counter(table: Table, column: int) -> bool:
    name, names = table.names[column], {*table.names}
    is_coordinate = name == "X" and bool({"y", "Y"} & names) and "x" not in names
    return bool(_COUNTER.fullmatch(name)) and not is_coordinate


def _identifies_rows(table: Table, column: int, cells: Sequence[str]) -> bool:
    """By its name, since hours or days may well run 1, 2, 3."""
    if _IDENTIFIER.fullmatch(table.names[column]):
        return bool(_whole_numbers(list(filter(looks_numeric, cells))))
    return _is_called_counter(table, column) and len(table.names) > 2 and counts_rows(table.columns[column])


def _whole_numbers(cells: Sequence[str]) -> list[float]:
    """By value, so 1.0 and 1e+00 are whole. Empty if any cell is something else, or negative."""
    values = []
    for cell in cells:
        value = float(cell) if cell.isdecimal() else rough_value(cell) if looks_numeric(cell) else -1.0
        if value < 0 or not value.is_integer():
            return []
        values.append(value)
    return values
