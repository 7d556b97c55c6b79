"""Whether a file or frame is laid out as a fit assumes: a row for each observation, and measurements first."""

import re
from collections.abc import Sequence

from descentlab.experiment.data.cells import looks_numeric
from descentlab.experiment.data.columns import (
    has_no_real_name,
    is_likely_index,
    may_be_index,
    names_quantity,
    quantity_in,
)
from descentlab.experiment.data.table import MOST_COLUMNS, Table
from descentlab.numerals import counted
from descentlab.problems import BadInput, quoted

_STATISTIC = re.compile(
    r"(?i)(null_)?count|n|unique|top|freq|mean|median|std|sd|stddev|var|sem|sum|min|max|skew|kurt|\d+(\.\d+)?%"
)
_FEWEST_STATISTICS = 3
_VARIABLE = re.compile(r"(?i)(variable|feature|attribute|measure(ment)?|metric|quantity)s?")


def are_statistics(labels: Sequence[str]) -> bool:
    """As `describe()` labels its rows. Percentages alone may be anything."""
    return all(map(_STATISTIC.fullmatch, labels)) and _count_words(labels) >= _FEWEST_STATISTICS


def summary_refusal(evidence: str) -> BadInput:
    return BadInput(
        "data", f"The rows {evidence}, as from describe(), and not observations. Give the table that they sum up."
    )


def check_not_summary(table: Table) -> None:
    for labels in table.index, table.columns[0]:
        if are_statistics(labels):
            raise summary_refusal(f"are statistics ({', '.join(labels[:_FEWEST_STATISTICS])}, …)")


def check_orientation(table: Table, numeric: Sequence[int]) -> None:
    """For a fit that names no columns, and would take them from `numeric`."""
    if len(numeric) < 2:
        return
    names = [table.names[column] for column in numeric]
    choose = f"choose the two columns, such as {numeric[0] + 1},{numeric[1] + 1}"
    if are_statistics(names) and names[0].lower() in ("count", "n"):
        cause = f"The columns are statistics ({', '.join(names[:_FEWEST_STATISTICS])}, …), as from describe()"
        raise BadInput("columns", f"{cause}. Give the table that they sum up, or {choose}.")
    labels = _row_labels(table) if table.rows <= MOST_COLUMNS else ()  # more could not become columns
    if len(numeric) > max(2, table.rows) and (labels or table.rows <= 2 or has_no_real_name(table, numeric[0])):
        cause = f"There are {len(numeric)} columns of numbers but only {counted(table.rows, 'row')}"
    elif (
        labels
        and _are_variables(labels, (*table.index_names, table.names[0])[0])
        and not any(map(names_quantity, names))
    ):
        cause = f"The rows have names such as {quoted(next(filter(quantity_in, labels), labels[0]))}"
    else:
        return
    raise BadInput(
        "columns",
        f"{cause}, so {table.place(0).lower()} may hold a variable and not an observation. "
        f"Transpose the table, so that each variable is a column, or {choose}.",
    )


def check_not_index(table: Table, numeric: Sequence[int], pair: tuple[int, int]) -> None:
    """For a fit that names no columns, where `pair` leaves numbers to spare."""
    feature, target = pair
    for depth in 1, 2:  # an index may have two levels
        others = [*numeric[depth:], *[target] * (target not in numeric)]
        if len(others) < 2 or feature != numeric[0]:
            return
        if may_be_index(table, numeric[:depth]):
            cause = f"Column {feature + 1} may only number the rows, and no name says what it holds"
        elif depth == 1 and is_likely_index(table, feature):
            cause = f"{quoted(table.names[feature])} may only number the rows, since no whole number in it comes twice"
        else:
            continue
        raise BadInput(
            "columns",
            f"{cause}. Choose the two columns, such as {others[0] + 1},{others[1] + 1} without it "
            f"or {feature + 1},{target + 1} with it.",
        )


def _row_labels(table: Table) -> Sequence[str]:
    """A different word for each row, in a frame's index or the first column. Empty if there are none."""
    for labels in table.index, table.columns[0]:
        if labels and _count_words(labels) == table.rows:
            return labels
    return ()


def _count_words(cells: Sequence[str]) -> int:
    return len({cell for cell in cells if cell[:1].isalpha() and not looks_numeric(cell)})


def _are_variables(labels: Sequence[str], heading: str) -> bool:
    quantities = {*map(quantity_in, labels)} - {""}  # different ones, since Day 1 and Day 2 are observations
    return bool(_VARIABLE.fullmatch(heading)) or 2 * len(quantities) > len(labels)
