"""A column of classes, and which of them is predicted."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from descentlab.experiment.data.cells import fault, is_missing, looks_numeric
from descentlab.experiment.data.table import Table
from descentlab.mathematics.arrays import Array, Mask
from descentlab.problems import BadInput, quoted, suggestion

MOST_CLASSES = 20
_LONGEST_COMPARED = 200  # normalizing a run of accents takes quadratic time
_YES = ("+", "ja", "j", "da", "evet", "kyllä", "igen", "ano")  # those that sort before their "no"
_MOST_SPELLINGS = 50  # a column with more different cells than this does not hold classes


class ManyClasses(BadInput):
    """There are more than two, and none was picked."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Classes:
    """The larger number or the later word comes last, so of two, 1, yes, true and pass are +1."""

    names: tuple[str, ...]
    slip: BadInput | None = field(default=None, compare=False)  # a third so rare that it is likely a mistake

    def positive(self, wanted: str, column: str) -> int:
        """The place of the class that is +1."""
        for spelling in (str, _meaning) if wanted else ():
            if spelling(wanted) in (names := list(map(spelling, self.names))):
                return names.index(spelling(wanted))
        if wanted:
            hint = suggestion(wanted, self.names)
            raise BadInput("positive", f"{quoted(column)} has no class called {quoted(wanted)}. {hint}")
        if self.slip:
            raise self.slip
        if len(self.names) > 2:
            mend = "Choose one with exactly two, or set positive to the class to tell from the rest."
            problem = ManyClasses("columns", f"{_holds(column, self.names)}. {mend}")
            problem.names = self.names
            raise problem
        return 1

    def labels(self, positive: int) -> tuple[str, str]:
        """Of −1 and +1."""
        name = self.names[positive]
        return self.names[1 - positive] if len(self.names) == 2 else f"not {name}", name


def read_classes(table: Table, column: int, usable: Mask) -> tuple[Classes, Array]:
    """Those of the usable rows, and each row's place among them, with NaN where it has none."""
    classes = classes_in(table, column)
    counts = Counter(filter(None, compress(classes, usable)))
    common = [label for label, _ in counts.most_common()]
    if not 2 <= len(counts) <= MOST_CLASSES or (len(counts) > 3 and 2 * len(counts) > counts.total()):
        more = f" One against the rest takes up to {MOST_CLASSES} classes." * (len(counts) > MOST_CLASSES)
        raise BadInput("columns", f"{_holds(table.names[column], common)}. Choose one with exactly two.{more}")
    slip = None
    if len(counts) == 3 and 4 * counts[common[2]] <= counts[common[1]]:
        mend = "Use one of those or, if it is a third class, set positive to the one to predict."
        slip = fault(table, column, common[2], f"whose classes are {_listed(common[:2], ' and ')}. {mend}")
    names = sorted(counts, key=lambda name: (name.lower() in _YES, type(_meaning(name)) is str, _meaning(name), name))
    place_of = {name: float(place) for place, name in enumerate(names)}
    return Classes(tuple(names), slip), np.array([place_of.get(label, np.nan) for label in classes])


def classes_in(table: Table, column: int) -> Sequence[str]:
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
    return folded(label)


def folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text[:_LONGEST_COMPARED]).casefold()


def _holds(column: str, values: Sequence[str]) -> str:
    has = {0: "no values", 1: "one value"}.get(len(values), f"{len(values):,} values")
    examples = f" ({_listed(values[:3], ', ')}{', …' * (len(values) > 3)})" if values else ""
    return f"{quoted(column)} has {has}{examples}"


def _listed(labels: Iterable[str], joint: str) -> str:
    return joint.join(map(quoted, labels))
