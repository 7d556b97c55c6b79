"""Rows that sum up other rows, and would pull a fit far off if they were taken for observations."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from descentlab.experiment.data.cells import looks_numeric, mostly_numeric
from descentlab.experiment.data.layout import summary_refusal
from descentlab.experiment.data.reading import (
    MOST_IN_AN_ANSWER,
    doubt,
    leaving_out,
    line_ranges,
    named_lines,
    with_lines,
)
from descentlab.experiment.data.table import Table
from descentlab.mathematics.arrays import Array, Integers
from descentlab.problems import BadInput, quoted

_WORDS = re.compile(
    r"\b((sub)?total[set]?|totaal|sum(me|ma|a)?|som(me|a)?|gesamt\w*|insgesamt|razem|итого|всего|overall"
    r"|means?|averages?|avg|median|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde|среднее"
    r"|std|st\.? ?dev|deviation|variance|minimum|maximum|possible|(max\.?|full) (points|pts|score|marks?))\b"
    r"|^(all|count|range|highest|lowest|out of)\W*$|合計|合计|总计|平均|합계|평균",
    re.IGNORECASE,
)
_TOTAL = ("total", "subtotal", "grand total")
# These also name people and places, so they count only where the row's number bears them out against the others.
_SHORT_WORDS: dict[str, Callable[[float, Array], bool | np.bool_]] = {
    "max": lambda value, others: value >= others.max(),
    "min": lambda value, others: value <= others.min(),
    "sd": lambda value, others: abs(value - others.std()) <= others.std() / 2,
    "n": lambda value, others: value == len(others),
}
_LONGEST_LABEL = 30
_FOOT_ROWS = 8  # a block of totals, means and the like is no longer than this
_FEWEST_SUMMED = 3


def check_for_totals(table: Table, rows: Integers, fitted: Sequence[Array], last_column: int) -> None:
    """`rows` are those that a fit would use. `fitted` is the whole columns, with NaN for a gap."""
    if not table.reading.keep and all(map(_is_description, fitted)):
        raise summary_refusal("look like a count, a mean, a standard deviation and quartiles")
    kept, foot = line_ranges(table.reading.keep), max(len(rows) // 2, len(rows) - _FOOT_ROWS)
    found = (_set_apart(table) if table.lines else {}) | _by_arithmetic(fitted, rows, foot)
    found |= _by_label(table, fitted, last_column, set(found))
    suspects = {at: found[row] for at, row in enumerate(rows.tolist()) if row in found}
    suspects = {at: why for at, why in suspects.items() if not any(table.lines[rows[at]] in span for span in kept)}
    if not suspects:
        return
    if table.is_frame:
        raise BadInput(
            "data",
            f"{table.place(int(rows[min(suspects)]))} {suspects[min(suspects)]}, so it may not be an observation. "
            "Drop it from the frame or, to fit every row, give the columns as a dict.",
        )
    # What follows a summary at the foot is likely to be more of them, but observations may follow a subtotal.
    starts = (at for at, why in suspects.items() if at >= foot and "subtotal" not in why.lower())
    block = range(min(starts, default=len(rows)), len(rows))
    lines = [table.lines[rows[at]] for at in sorted({*suspects, *block})[:MOST_IN_AN_ANSWER]]
    [(leave_out, skipping)] = leaving_out(lines, table.reading).items()
    keep = with_lines(table.reading.keep, lines)
    raise doubt(
        f"Line {lines[0]} {suspects[min(suspects)]}, so it may not be an observation. "
        f"Leave out {named_lines(lines)} (skip={skipping['skip']}), or fit every row (keep={keep}).",
        {leave_out: skipping, f"Keep {named_lines(lines)}": {"keep": keep}},
    )


def _by_label(table: Table, fitted: Sequence[Array], last_column: int, suspects: set[int]) -> dict[int, str]:
    """A label that many rows share, such as the grade "average", is a category. After the numbers come remarks."""
    marked: dict[int, str] = {}
    for column, cells in enumerate((table.index, *table.columns), -1):
        if column < max(2, last_column):
            labels = {cell for cell, count in Counter(cells).items() if _is_label(cell, count)}
        else:
            labels = {cell for cell in set(cells) if cell.lower() in _TOTAL}
        if labels:
            marked |= {row: cell for row, cell in enumerate(cells) if cell in labels}
    others = [_present(np.delete(each, [*{*marked, *suspects}])) for each in fitted]

    def is_borne_out(row: int) -> bool:
        test = _SHORT_WORDS.get(_bare(marked[row]))
        return not test or all(len(rest) and test(each[row], rest) for each, rest in zip(fitted, others, strict=True))

    return {row: f"is marked {quoted(marked[row])}" for row in filter(is_borne_out, marked)}


def _is_label(cell: str, count: int) -> bool:
    is_single = count == 1 or "total" in cell.lower()
    return is_single and len(cell) <= _LONGEST_LABEL and bool(_WORDS.search(cell) or _bare(cell) in _SHORT_WORDS)


def _bare(label: str) -> str:
    return label.lower().replace(".", "").rstrip(":")


def _set_apart(table: Table) -> dict[int, str]:
    """In any language: a few labelled rows after the table's only empty line, or a last row that alone has no label."""
    *labels, last = table.columns[0]
    if not last and len(labels) >= _FEWEST_SUMMED and all(labels) and not mostly_numeric(labels):
        return {len(labels): "is the last, and the only one with no label"}
    filled = sorted({*table.lines, *(line for line in table.skipped if table.lines[0] < line < table.lines[-1])})
    after_gaps = [below for above, below in pairwise(filled) if below > above + 1]
    if len(after_gaps) != 1 or any("\n" in "".join(cells) for cells in table.columns):  # a cell may span lines
        return {}
    block = [row for row, line in enumerate(table.lines) if line >= after_gaps[0]]
    if len(block) > min(_FOOT_ROWS, table.rows // 2) or any(looks_numeric(table.columns[0][row]) for row in block):
        return {}
    return dict.fromkeys(block, "is set apart from the rows above it")


def _by_arithmetic(fitted: Sequence[Array], rows: Integers, foot: int) -> dict[int, str]:
    """Whatever its label: a row at the foot that sums up those above it, or a first row that adds up the rest."""

    def sums_up(row: int, part: slice, *tests: Callable[[float, Array], bool]) -> bool:
        # A spreadsheet's SUM takes in the rows that lack the other value; a program may have dropped them first.
        whole = np.arange(len(fitted[0]))[part]
        return any(
            len(among) >= _FEWEST_SUMMED
            and all(any(test(each[row], _present(each[among])) for test in tests) for each in fitted)
            for among in (whole, whole[np.isin(whole, rows)])
        )

    found = {
        row: "holds the sums or means of the rows above it"
        for row in rows[max(foot, 1) :].tolist()
        if sums_up(row, slice(row), _is_sum, _is_mean)
    }
    first = int(rows[0])
    if len(rows) > 1 and all(each[first] for each in fitted) and sums_up(first, slice(first + 1, None), _is_sum):
        found[first] = "holds the sums of the rows below it"
    return found


def _is_description(values: Array) -> bool:
    """Whether a column is what `describe()` gives, saved without its labels."""
    if len(values) != 8:
        return False
    count, mean, deviation, low, *_, high = values
    is_spread = low < mean < high and 0 < deviation < high - low and (np.diff(values[3:]) >= 0).all()
    return bool(is_spread and count > 1 and count.is_integer() and not deviation.is_integer())


def _present(values: Array) -> Array:
    return values[~np.isnan(values)]


def _is_sum(value: float, others: Array) -> bool:
    return bool(others.any() and abs(value - others.sum()) <= 1e-9 * abs(value))


def _is_mean(value: float, others: Array) -> bool:
    """Exactly, or as rounded to more decimals than the others have."""
    decimals = next((count for count in range(9) if round(value, count) == value), 9)
    is_finer = decimals > 0 and (np.round(others, decimals - 1) == others).all()
    tolerance = 0.501 * 10.0**-decimals if is_finer else 1e-9 * np.ptp(others)
    return bool(np.ptp(others) and abs(value - others.mean()) <= tolerance)
