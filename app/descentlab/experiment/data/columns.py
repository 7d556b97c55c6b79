"""What each column of a table holds, and so which of them suit a fit that names none."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from descentlab.experiment.data.cells import glance, looks_numeric, mostly_numeric
from descentlab.experiment.data.table import Table

_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|nr|no|idx)\.?|id[ _.-].*|row ?_?(names?|numbers?)?|index|unnamed: 0(\.\d)?|\.\.\.1|#|obs|key"
    r"|(student|subject|participant|patient|respondent|case|record|serial|roll)([ _.-]?(id|number|code))?|n[°º]|№)"
    r"|.*[a-z]I[dD]"
)
_COUNTER = re.compile(r"(?i:n|i|num|number|rank|item|sample|observation)")  # only if it counts up by one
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
        return Content.ROW_NUMBERS if _identifies_rows(table, column, cells) else Content.NUMBERS
    for content, form in ((Content.DATES, _DATE_OR_TIME), (Content.CODES, _CODE)):
        if 2 * sum(bool(form.fullmatch(cell)) for cell in cells) > len(cells):
            return content
    if 2 * sum(2 * sum(map(str.isdigit, cell)) >= len(cell) for cell in cells) > len(cells):
        return Content.ROW_NUMBERS if _IDENTIFIER.fullmatch(table.names[column]) else Content.NUMBERS
    return Content.MIXED if any(map(looks_numeric, cells)) else Content.TEXT


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether a column goes 0, 1, 2 or 1, 2, 3 all the way down."""
    return cells[0] in ("0", "1") and all(b == str(int(a) + 1) for a, b in pairwise(cells))


def _identifies_rows(table: Table, column: int, cells: Sequence[str]) -> bool:
    """By its name, since hours or days may well run 1, 2, 3. R and pandas give such a column no name, or X."""
    name = table.names[column]
    is_unnamed = name == "column 1" and table.names[1] != "column 2"
    if (is_unnamed or _IDENTIFIER.fullmatch(name)) and all(map(str.isdecimal, cells)):
        return True
    is_counter = _COUNTER.fullmatch(name) or (name == "X" and not {"y", "Y"} & {*table.names})
    return bool(is_counter and len(table.names) > 2 and counts_rows(table.columns[column]))
