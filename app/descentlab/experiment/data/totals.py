"""Rows that sum up other rows, and would pull a fit far off if they were taken for observations."""

import re
from collections import Counter

import numpy as np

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
from descentlab.problems import quoted

_WORDS = re.compile(
    r"\b((sub)?total[set]?|totaal|sum(me|ma|a)?|som(me|a)?|gesamt\w*|insgesamt|razem|итого|всего|overall"
    r"|means?|averages?|avg|median|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde|среднее"
    r"|std|st\.? ?dev|deviation|variance|minimum|maximum)\b|合計|合计|总计|平均|합계|평균",
    re.IGNORECASE,
)
_LONGEST_LABEL = 30
_FOOT_ROWS = 8  # a block of totals, means and the like is no longer than this
_FEWEST_SUMMED = 3


def check_for_totals(table: Table, rows: Integers, u: Array, v: Array) -> None:
    """`rows` are those of a file that a fit would use, and `u` and `v` are their numbers."""
    kept, foot = line_ranges(table.reading.keep), max(len(rows) // 2, len(rows) - _FOOT_ROWS)
    suspects = _by_arithmetic(u, v, foot) | _by_label(table, rows)
    suspects = {at: why for at, why in suspects.items() if not any(table.lines[rows[at]] in span for span in kept)}
    if not suspects:
        return
    block = range(min((at for at in suspects if at >= foot), default=len(rows)), len(rows))
    lines = [table.lines[rows[at]] for at in sorted({*suspects, *block})[:MOST_IN_AN_ANSWER]]
    [(leave_out, skipping)] = leaving_out(lines, table.reading).items()
    keep = with_lines(table.reading.keep, lines)
    raise doubt(
        f"Line {lines[0]} {suspects[min(suspects)]}, so it may not be an observation. "
        f"Leave out {named_lines(lines)} (skip={skipping['skip']}), or fit every row (keep={keep}).",
        {leave_out: skipping, f"Keep {named_lines(lines)}": {"keep": keep}},
    )


def _by_label(table: Table, rows: Integers) -> dict[int, str]:
    """A label that many rows share, such as the grade "average", is a category."""
    found: dict[int, str] = {}
    for cells in table.columns[:2]:
        labels = {
            cell
            for cell, count in Counter(cells).items()
            if len(cell) <= _LONGEST_LABEL and _WORDS.search(cell) and (count == 1 or "total" in cell.lower())
        }
        if labels:
            found |= {at: f"is marked {quoted(cells[row])}" for at, row in enumerate(rows) if cells[row] in labels}
    return found


def _by_arithmetic(u: Array, v: Array, foot: int) -> dict[int, str]:
    """Whatever its label: a row at the foot that sums up those above it, or a first row that adds up the rest."""
    found = {
        at: "holds the sums or means of the rows above it"
        for at in range(max(foot, _FEWEST_SUMMED), len(u))
        if all(_is_sum(each[at], each[:at]) or _is_mean(each[at], each[:at]) for each in (u, v))
    }
    if len(u) > _FEWEST_SUMMED and all(each[0] and _is_sum(each[0], each[1:]) for each in (u, v)):
        found[0] = "holds the sums of the rows below it"
    return found


def _is_sum(value: float, others: Array) -> bool:
    return bool(others.any() and abs(value - others.sum()) <= 1e-9 * abs(value))


def _is_mean(value: float, others: Array) -> bool:
    """Exactly, or as rounded to more decimals than the others have."""
    decimals = next((count for count in range(9) if round(value, count) == value), 9)
    is_finer = decimals > 0 and (np.round(others, decimals - 1) == others).all()
    tolerance = 0.501 * 10.0**-decimals if is_finer else 1e-9 * np.ptp(others)
    return bool(np.ptp(others) and abs(value - others.mean()) <= tolerance)
