"""The columns of a table that a fit uses, as numbers."""

import csv
import hashlib
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Literal, TypeAlias

import numpy as np

from descentlab.experiment.data.cells import fault, mostly_numeric, numbers, spell
from descentlab.experiment.data.classes import MOST_CLASSES, Classes, classes_in, folded, read_classes
from descentlab.experiment.data.columns import Content, content_of
from descentlab.experiment.data.layout import check_not_index, check_not_summary, check_orientation
from descentlab.experiment.data.report import FIRST_ROWS, Report, listed, report, rows_left_out
from descentlab.experiment.data.table import MOST_ROWS, Table
from descentlab.experiment.data.totals import check_for_totals
from descentlab.mathematics.arrays import Array, Integers, Mask
from descentlab.problems import BadInput, quoted, suggestion

Kind: TypeAlias = Literal["line-fit", "logistic", "curve-fit", "neural-net"]
Columns: TypeAlias = str | Sequence[str | int]
MOST_ROWS_TO_FIT: dict[Kind, int] = {
    "line-fit": MOST_ROWS,
    "logistic": 10_000,
    "curve-fit": 10_000,
    "neural-net": 10_000,
}
MOST_NUMBERS_TO_FIT = 1_000_000  # rows × features
_LARGEST = 1e50  # within these, squares and products of squares neither overflow nor vanish
_LEAST_SPREAD = 1e-50
_ROW_LABELS = (Content.ROW_NUMBERS, Content.UNNAMED)


@dataclass(frozen=True)
class Sample:
    """Where a class is predicted, `v` holds signs, and `labels` names −1 and +1. The arrays are read-only."""

    kind: Kind
    names: tuple[str, ...]  # the features, then the target
    features: Array = field(compare=False, repr=False)  # shape (features, rows)
    v: Array = field(compare=False, repr=False)  # the target
    left_out: int
    credit: str
    what_was_read: Report = field(compare=False, repr=False)
    classes: Classes | None = None  # where the target could be taken for classes
    codes: Array | None = field(default=None, compare=False, repr=False)  # each row's place among them
    labels: tuple[str, str] | None = None
    digest: str = field(init=False)  # of the kind and the numbers, which are all that a fit depends on

    def __post_init__(self) -> None:
        self.features.flags.writeable = self.v.flags.writeable = False
        vars(self)["digest"] = hashlib.sha256(
            self.kind.encode() + self.features.tobytes() + self.v.tobytes()
        ).hexdigest()

    @property
    def rows(self) -> int:
        return len(self.v)

    @property
    def u(self) -> Array:
        """The first feature."""
        return np.asarray(self.features[0])

    @property
    def target(self) -> str:
        return self.names[-1]

    def predicting(self, positive: str) -> "Sample":
        """With that class against the rest. Several numbers are a quantity unless one is named, or must be."""
        if not self.classes or self.codes is None:
            if positive:
                raise BadInput("positive", f"{quoted(self.target)} does not hold classes. Leave this out.")
            return self
        if not positive and len(self.classes.names) > 2 and not np.isnan(self.v).any():
            return self
        place = self.classes.positive(positive, self.target)
        return replace(self, v=np.where(self.codes == place, 1.0, -1.0), labels=self.classes.labels(place))

    def only(self, rows: Integers | Mask) -> "Sample":
        codes = None if self.codes is None else self.codes[rows]
        return replace(self, features=np.ascontiguousarray(self.features[:, rows]), v=self.v[rows], codes=codes)

    def as_cells(self) -> tuple[list[str], ...]:
        """The columns as text. Rows that were left out follow as empty ones, so that a reader is told of them too."""
        columns = [[*map(spell, column)] for column in (*self.features.tolist(), self.v.tolist())]
        if self.labels and self.classes and self.codes is not None:
            columns[-1] = [self.classes.names[int(code)] for code in self.codes.tolist()]
        return tuple(column + [""] * self.left_out for column in columns)

    @cached_property
    def left_out_note(self) -> str:
        """A sentence on the rows that were left out; empty if there were none."""
        if not self.left_out:
            return ""
        return f"{rows_left_out(self.left_out, self.rows + self.left_out, self.names)}."


def choose(table: Table, kind: Kind, columns: Columns | None = None, positive: str = "") -> Sample:
    """`columns` is the features and then the target, each a name or a position from 1: a sequence, or `"a,b"`."""
    return column_reader(table)(kind, columns).predicting(positive)


def column_reader(table: Table) -> Callable[[Kind, Columns | None], Sample]:
    """It reads each column once, for however many fits. Its samples still await `predicting`."""
    return partial(_read, table, cache(partial(_measurements, table)))


def _read(table: Table, measured: Callable[[int], Array], kind: Kind, columns: Columns | None) -> Sample:
    if table.is_sheet:
        check_not_summary(table)
    wanted = columns if columns is not None and len(columns) else dict(table.suggested).get(kind)
    if wanted is None and table.suggested and kind == "neural-net":
        wanted = table.suggested[0][1]
    used = _named(table, wanted) if wanted is not None else _default(table, kind)
    names = tuple(table.names[column] for column in used)
    if kind == "curve-fit" and len(used) > 2:
        raise BadInput("columns", "A typed model has one feature, x. Give two columns, the feature first.")
    if table.rows * (len(used) - 1) > MOST_NUMBERS_TO_FIT:
        size = f"{len(used) - 1} features of {table.rows:,} rows are more than {MOST_NUMBERS_TO_FIT:,} numbers"
        raise BadInput("columns", f"{size}, which is the limit. Use fewer features, or a sample of the rows.")
    u = np.array([measured(column) for column in used[:-1]])
    usable = ~np.isnan(u).any(axis=0)
    v, classes, codes = _target(table, measured, kind, used[-1], usable)
    with_gaps = *u, codes if v is None else v
    rows = np.flatnonzero(complete := usable & ~np.isnan(with_gaps[-1]))
    if not len(rows):
        every = "both" if len(names) == 2 else "all of"
        raise BadInput("data", f"No row has {every} {listed(names, 'and')}. Choose other columns.")
    if len(rows) > (most := MOST_ROWS_TO_FIT[kind]):
        raise BadInput(
            "data", f"There are {len(rows):,} rows, and {kind} takes at most {most:,}. Use a sample of them."
        )
    for name, column in zip(names, with_gaps, strict=True):
        if 0 < (np.ptp(column[rows]) or abs(column[rows[0]])) < _LEAST_SPREAD:
            raise BadInput("data", f"The numbers in {quoted(name)} are too tiny to fit. Write them in a smaller unit.")
    if table.is_sheet:
        check_for_totals(table, rows, (*u, 2 * codes - 1) if v is None else with_gaps, max(used))
    first = {
        row: (
            *map(spell, u[:, row]),
            classes.names[int(codes[row])] if classes and v is None else spell(with_gaps[-1][row]),
        )
        for row in rows[:FIRST_ROWS].tolist()
    }
    read = report(table, used, first, np.flatnonzero(~complete).tolist(), is_default=wanted is None)
    features, targets = np.ascontiguousarray(u[:, rows]), np.full(len(rows), np.nan) if v is None else v[rows]
    left_out = table.rows - len(rows)
    return Sample(
        kind, names, features, targets, left_out, table.credit, read, classes, codes[rows] if classes else None
    )


def _target(
    table: Table, measured: Callable[[int], Array], kind: Kind, column: int, usable: Mask
) -> tuple[Array | None, Classes | None, Array]:
    """Its numbers, unless it can only be classes; its classes, if it may be; and each row's place among those."""
    cells = table.columns[column]
    if kind == "logistic" or (kind == "neural-net" and not mostly_numeric(cells)):
        return None, *read_classes(table, column, usable)
    v = measured(column)
    if kind == "neural-net" and len(values := np.unique(v[usable & ~np.isnan(v)])) <= MOST_CLASSES:
        with suppress(BadInput):
            classes, codes = read_classes(table, column, usable & ~np.isnan(v))
            if len(classes.names) == len(values):
                return None if len(values) == 2 else v, classes, codes
    return v, None, np.empty(0)


def _default(table: Table, kind: Kind) -> tuple[int, int]:
    contents = [content_of(table, column) for column in range(len(table.names))]
    numeric = [column for column, content in enumerate(contents) if content is Content.NUMBERS]
    wants_class = kind == "logistic" or (kind == "neural-net" and len(numeric) == 1)
    if len(numeric) < (1 if wants_class else 2):
        raise _too_few_numbers(table, kind, contents)
    if table.is_sheet:
        check_orientation(table, numeric)
    pair = _feature_and_class(table, kind, contents, numeric) if wants_class else (numeric[0], numeric[1])
    if table.is_sheet and set(numeric) - set(pair):
        check_not_index(table, numeric, pair)
    return pair


def _feature_and_class(table: Table, kind: Kind, contents: list[Content], numeric: list[int]) -> tuple[int, int]:
    # A 0/1 class in the first column would otherwise be taken for the feature, and leave no class to predict.
    for candidate in numeric[:2]:
        for target in range(len(table.names)):
            if target != candidate and contents[target] not in _ROW_LABELS and _count_classes(table, target) == 2:
                return candidate, target
    for target, content in enumerate(contents):  # words for more classes, of which the user will pick one
        if content is Content.TEXT and 2 < _count_classes(table, target) <= min(MOST_CLASSES, table.rows / 2):
            return numeric[0], target
    raise BadInput(
        "columns",
        f"Beside {quoted(table.names[numeric[0]])}, {kind} needs a column with exactly two values, such as yes and "
        "no. Add one, or name the two columns to see what is wrong with it.",
    )


def _count_classes(table: Table, column: int) -> int:
    return len(set(classes_in(table, column)) - {""})


def _too_few_numbers(table: Table, kind: Kind, contents: list[Content]) -> BadInput:
    if others := [column for column, content in enumerate(contents) if content in (*_ROW_LABELS, Content.MIXED)]:
        held = f"{quoted(table.names[others[0]])} holds {contents[others[0]]}"
        return BadInput("columns", f"Too few columns hold measurements: {held}. To fit it, choose the two columns.")
    if Content.NUMBERS not in contents:
        return BadInput("data", "No column holds numbers. Separate the columns with commas, semicolons or tabs.")
    only = quoted(table.names[contents.index(Content.NUMBERS)])
    return BadInput("data", f"Only {only} holds numbers, and {kind} needs two such columns. Add another.")


def _named(table: Table, columns: Columns) -> tuple[int, ...]:
    if isinstance(columns, str):
        try:
            columns = next(csv.reader([" ".join(columns.split())], skipinitialspace=True))
        except csv.Error:
            columns = ()
    if len(columns) < 2:
        raise BadInput("columns", "Give two names or positions, or more: the features first, such as 1,2.")
    used: list[int] = []
    for column in (_position(table, column) for column in columns):
        if column in used:
            which = "Both" if len(columns) == 2 else "Two of them"
            raise BadInput("columns", f"{which} are {quoted(table.names[column])}. Choose different columns.")
        used.append(column)
    return tuple(used)


def _position(table: Table, column: str | int) -> int:
    """An integer is a position. Text is a name if it can be, since a column may be called 2024."""
    wanted = str(column).strip()
    if isinstance(column, str):
        spellings: tuple[Callable[[str], str], ...] = (str, folded, lambda name: re.sub(r"[\s_#]", "", folded(name)))
        for spelling in spellings:
            if spelling(wanted) in (names := list(map(spelling, table.names))):
                return names.index(spelling(wanted))
    if wanted in table.index_names:
        raise BadInput("columns", f"{quoted(wanted)} is the frame's index. Make it a column with reset_index().")
    if not re.fullmatch(r"-?\d{1,9}", wanted):
        raise BadInput("columns", f"There is no column called {quoted(wanted)}. {suggestion(wanted, table.names)}")
    if not 1 <= int(wanted) <= len(table.names):
        raise BadInput("columns", f"There is no column {wanted}. Count them from 1 to {len(table.names)}.")
    return int(wanted) - 1


def _measurements(table: Table, column: int) -> Array:
    if not any(character.isdigit() for cell in table.columns[column] for character in cell):
        raise BadInput("columns", f"{quoted(table.names[column])} holds no numbers. Choose a column that does.")
    values = numbers(table, column)
    if (too_large := np.abs(values) > _LARGEST).any():
        cell = table.columns[column][too_large.argmax()]
        raise fault(table, column, cell, f"which is beyond ±{spell(_LARGEST)}. Write the column in a larger unit.")
    return values
