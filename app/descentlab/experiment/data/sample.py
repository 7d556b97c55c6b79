"""The two columns of a table that a fit uses, as numbers."""

import csv
import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal, TypeAlias

import numpy as np

from descentlab.experiment.data.cells import fault, is_missing, looks_numeric, numbers, spell
from descentlab.experiment.data.columns import Content, content_of, has_no_real_name, may_be_index
from descentlab.experiment.data.report import FIRST_ROWS, Report, report
from descentlab.experiment.data.table import MOST_ROWS, Table
from descentlab.experiment.data.totals import check_for_totals
from descentlab.mathematics.arrays import Array
from descentlab.numerals import counted
from descentlab.problems import BadInput, quoted, suggestion

Kind: TypeAlias = Literal["line-fit", "logistic"]
MOST_ROWS_TO_FIT: dict[Kind, int] = {"line-fit": MOST_ROWS, "logistic": 10_000}
_LARGEST = 1e50  # within these, squares and products of squares neither overflow nor vanish
_LEAST_SPREAD = 1e-50
_LONGEST_COMPARED = 200  # normalizing a run of accents takes quadratic time
_YES = ("+", "ja", "j", "da", "evet", "kyllä", "igen", "ano")  # those that sort before their "no"
_LABELS = (Content.ROW_NUMBERS, Content.UNNAMED)
_MOST_SPELLINGS = 50  # a column with more different cells than this is not two classes


@dataclass(frozen=True)
class Sample:
    """For `logistic`, `v` holds the signs, and `labels` names the classes −1 and +1. The arrays are read-only."""

    kind: Kind
    names: tuple[str, str]
    u: Array = field(compare=False, repr=False)
    v: Array = field(compare=False, repr=False)
    labels: tuple[str, str] | None
    left_out: int
    credit: str
    digest: str  # of the kind and the numbers, which are all that a fit depends on
    what_was_read: Report = field(compare=False, repr=False)

    def __post_init__(self) -> None:
        self.u.flags.writeable = self.v.flags.writeable = False

    @property
    def rows(self) -> int:
        return len(self.u)

    def as_cells(self) -> tuple[list[str], list[str]]:
        """Both columns as text. Rows that were left out follow as empty ones, so that a reader is told of them too."""
        targets = [self.labels[v > 0] if self.labels else spell(v) for v in self.v.tolist()]
        return [*map(spell, self.u.tolist())] + [""] * self.left_out, targets + [""] * self.left_out

    @property
    def report(self) -> str:
        """A sentence on the rows that were left out; empty if there were none."""
        if not self.left_out:
            return ""
        were = "was" if self.left_out == 1 else "were"
        either = " or ".join(map(quoted, self.names))
        return f"{self.left_out:,} of {self.rows + self.left_out:,} rows {were} left out for lack of {either}."


def choose(table: Table, kind: Kind, columns: str | Sequence[str | int] | None = None) -> Sample:
    """`columns` is the feature and then the target, each a name or a position from 1: a pair, or `"a,b"`."""
    wanted = columns if columns is not None and len(columns) else dict(table.suggested).get(kind)
    feature, target = _named(table, wanted) if wanted is not None else _default(table, kind)
    u = _measurements(table, feature)
    labels = None
    if kind == "logistic":
        v, labels = _signs(table, target, u)
    else:
        v = _measurements(table, target)
    names = table.names[feature], table.names[target]
    complete = ~(np.isnan(u) | np.isnan(v))
    with_gaps = u, v
    rows, u, v = np.flatnonzero(complete), u[complete], v[complete]
    if not len(u):
        raise BadInput("data", f"No row has both {quoted(names[0])} and {quoted(names[1])}. Choose other columns.")
    if len(u) > (most := MOST_ROWS_TO_FIT[kind]):
        raise BadInput("data", f"There are {len(u):,} rows, and {kind} takes at most {most:,}. Use a sample of them.")
    for name, values in zip(names, (u, v), strict=True):
        if 0 < (np.ptp(values) or abs(values[0])) < _LEAST_SPREAD:
            raise BadInput("data", f"The numbers in {quoted(name)} are too tiny to fit. Write them in a smaller unit.")
    if table.lines or table.is_frame:
        check_for_totals(table, rows, with_gaps, max(feature, target))
    first = {
        int(row): (spell(x), labels[bool(y > 0)] if labels else spell(y))
        for row, x, y in zip(rows[:FIRST_ROWS], u, v, strict=False)
    }
    read = report(table, (feature, target), first, np.flatnonzero(~complete).tolist(), is_default=wanted is None)
    digest = hashlib.sha256(kind.encode() + u.tobytes() + v.tobytes()).hexdigest()
    return Sample(kind, names, u, v, labels, table.rows - len(u), table.credit, digest, read)


def _default(table: Table, kind: Kind) -> tuple[int, int]:
    contents = [content_of(table, column) for column in range(len(table.names))]
    numeric = [column for column, content in enumerate(contents) if content is Content.NUMBERS]
    needed = 2 if kind == "line-fit" else 1
    if len(numeric) < needed:
        raise _too_few_numbers(table, contents)
    pair = (numeric[0], numeric[1]) if kind == "line-fit" else _feature_and_class(table, contents, numeric)
    if (table.lines or table.is_frame) and set(numeric) - set(pair):
        _check_default(table, numeric, pair)
    return pair


def _check_default(table: Table, numeric: list[int], pair: tuple[int, int]) -> None:
    """For a file or frame with numbers to spare, whose first columns may not be the ones meant."""
    feature = pair[0]
    if len(numeric) > table.rows and (table.rows <= 2 or has_no_real_name(table, feature)):
        raise BadInput(
            "columns",
            f"There are {len(numeric)} columns of numbers but only {counted(table.rows, 'row')}, so "
            f"{table.place(0).lower()} may hold a variable and not an observation. Transpose the table, so that each "
            f"variable is a column, or choose the two columns, such as {feature + 1},{pair[1] + 1}.",
        )
    for depth in 1, 2:  # an index may have two levels
        others = numeric[depth:] + [pair[1]] * (pair[1] not in numeric)
        if len(others) > 1 and feature == numeric[0] and may_be_index(table, numeric[:depth]):
            raise BadInput(
                "columns",
                f"Column {feature + 1} may only number the rows, and no name says what it holds. Choose the two "
                f"columns, such as {others[0] + 1},{others[1] + 1} without it or {feature + 1},{pair[1] + 1} with it.",
            )


def _feature_and_class(table: Table, contents: list[Content], numeric: list[int]) -> tuple[int, int]:
    # A 0/1 class in the first column would otherwise be taken for the feature, and leave no class to predict.
    for candidate in numeric[:2]:
        for target in range(len(table.names)):
            if (
                target != candidate
                and contents[target] not in _LABELS
                and len(set(_classes(table, target)) - {""}) == 2
            ):
                return candidate, target
    raise BadInput(
        "columns",
        f"Beside {quoted(table.names[numeric[0]])}, logistic needs a column with exactly two values, such as yes and "
        "no. Add one, or name the two columns to see what is wrong with it.",
    )


def _too_few_numbers(table: Table, contents: list[Content]) -> BadInput:
    if others := [column for column, content in enumerate(contents) if content in (*_LABELS, Content.MIXED)]:
        held = f"{quoted(table.names[others[0]])} holds {contents[others[0]]}"
        return BadInput("columns", f"Too few columns hold measurements: {held}. To fit it, choose the two columns.")
    if Content.NUMBERS not in contents:
        return BadInput("data", "No column holds numbers. Separate the columns with commas, semicolons or tabs.")
    only = quoted(table.names[contents.index(Content.NUMBERS)])
    return BadInput("data", f"Only {only} holds numbers, and line-fit needs two such columns. Add another.")


def _named(table: Table, columns: str | Sequence[str | int]) -> tuple[int, int]:
    if isinstance(columns, str):
        try:
            columns = next(csv.reader([" ".join(columns.split())], skipinitialspace=True))
        except csv.Error:
            columns = ()
    if len(columns) != 2:
        raise BadInput("columns", "Give two names or positions, the feature first, such as 1,2.")
    feature, target = (_position(table, column) for column in columns)
    if feature == target:
        raise BadInput("columns", f"Both are {quoted(table.names[feature])}. Choose two different columns.")
    return feature, target


def _position(table: Table, column: str | int) -> int:
    """An integer is a position. Text is a name if it can be, since a column may be called 2024."""
    wanted = str(column).strip()
    if isinstance(column, str):
        spellings: tuple[Callable[[str], str], ...] = (str, _folded, lambda name: re.sub(r"[\s_#]", "", _folded(name)))
        for spelling in spellings:
            if spelling(wanted) in (names := list(map(spelling, table.names))):
                return names.index(spelling(wanted))
    if not re.fullmatch(r"-?\d{1,9}", wanted):
        raise BadInput("columns", f"There is no column called {quoted(wanted)}. {suggestion(wanted, table.names)}")
    if not 1 <= int(wanted) <= len(table.names):
        raise BadInput("columns", f"There is no column {wanted}. Count them from 1 to {len(table.names)}.")
    return int(wanted) - 1


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text[:_LONGEST_COMPARED]).casefold()


def _measurements(table: Table, column: int) -> Array:
    if not any(character.isdigit() for cell in table.columns[column] for character in cell):
        raise BadInput("columns", f"{quoted(table.names[column])} holds no numbers. Choose a column that does.")
    values = numbers(table, column)
    if (too_large := np.abs(values) > _LARGEST).any():
        cell = table.columns[column][too_large.argmax()]
        raise fault(table, column, cell, f"which is beyond ±{spell(_LARGEST)}. Write the column in a larger unit.")
    return values


def _classes(table: Table, column: int) -> Sequence[str]:
    """Each row's class, or "" if it is missing.

    Two values are two classes, whatever they are: + and -, or None and Some. Only among more than two are there
    missing values to look for, and spellings to merge, such as Yes and yes, or 1 and 1.0.
    """
    cells = table.columns[column]
    counts = Counter(filter(None, cells))
    if len(counts) <= 2 or len(counts) > _MOST_SPELLINGS:
        return cells
    present = [cell for cell, _ in counts.most_common() if not is_missing(cell)]
    usual: dict[float | str, str] = {}
    class_of = {cell: usual.setdefault(_meaning(cell), cell) for cell in present}
    return [class_of.get(cell, "") for cell in cells]


def _meaning(label: str) -> float | str:
    if looks_numeric(label):
        with suppress(ValueError):
            return float(label.replace(",", ".").replace("−", "-"))
    return _folded(label)


def _signs(table: Table, column: int, u: Array) -> tuple[Array, tuple[str, str]]:
    """The larger number or the later word is +1, so 1, yes, true and pass are, whatever the order of the rows."""
    classes = _classes(table, column)
    counts = Counter(filter(None, compress(classes, ~np.isnan(u))))
    common = [label for label, _ in counts.most_common(3)]
    if len(counts) == 3 and 4 * counts[common[2]] <= counts[common[1]]:
        raise fault(table, column, common[2], f"whose classes are {_listed(common[:2], ' and ')}. Use one of those.")
    if len(counts) != 2:
        has = {0: "no values", 1: "one value"}.get(len(counts), f"{len(counts):,} values")
        examples = f" ({_listed(common, ', ')}{', …' * (len(counts) > 3)})" if counts else ""
        raise BadInput("columns", f"{quoted(table.names[column])} has {has}{examples}. Choose one with exactly two.")
    low, high = sorted(
        counts, key=lambda label: (label.lower() in _YES, type(_meaning(label)) is str, _meaning(label), label)
    )
    sign_of = {low: -1.0, high: 1.0}
    return np.array([sign_of.get(label, np.nan) for label in classes]), (low, high)


def _listed(labels: Iterable[str], joint: str) -> str:
    return joint.join(map(quoted, labels))
