"""Variables written as the entries of a vector: x(1) in MATLAB, x[0] in Python, x[1] in R and Julia."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from descentlab.mathematics.formula.limits import refusal
from descentlab.mathematics.formula.variables import letter_and_index, numbered
from descentlab.problems import BadInput, quoted

_NUMBER = r"\s*([0-9]+)\s*"
INDEX = re.compile(
    rf"\s*(?:(?:\\left)?\({_NUMBER}(?:\\right)?\)|\{{{_NUMBER}\}}|\[\[{_NUMBER}\]\]|\[\s*(-?[0-9]+)\s*\])"
)


class Entry(NamedTuple):
    vector: str
    place: int
    typed: str
    start: int


def as_numbered(entries: Sequence[Entry], others: Collection[str]) -> list[str]:
    """x₀ for x[0]. `others` are the variables that are written in another way."""
    letters = {letter_and_index(name)[0] for name in others}
    for entry in entries:
        places = {each.place for each in entries if each.vector == entry.vector}
        has_company = bool(others) or any(each.vector != entry.vector for each in entries)
        if entry.vector in letters or (has_company and len(places) == 1 and "[" not in entry.typed):
            raise _may_be_a_product(entry)
        first = 0 if 0 in places else 1
        if not 0 <= entry.place - first < max(len(places), 2):
            reason = f"Entries count up from 0 or 1 with none left out, so {quoted(entry.typed)} is not one."
            raise refusal(f"{reason} {_as_product(entry)}.", entry.start)
    return [numbered(entry.vector, entry.place) for entry in entries]


def as_first_and_second(entries: Sequence[Entry], others: Collection[str]) -> list[str]:
    """x₁ or x₂, where they stand in for x and y. They count from 0 if any has that index."""
    first = 0 if any(entry.place == 0 for entry in entries) else 1
    for entry in entries:
        if entry.vector == "y" or entry.vector != entries[0].vector or others:
            raise _may_be_a_product(entry)
        if entry.place - first not in (0, 1):
            reason = f"There are only two variables, so {quoted(entry.typed)} is not one."
            raise refusal(f"{reason} {_as_product(entry)}.", entry.start)
    return [numbered(entry.vector, entry.place - first + 1) for entry in entries]


def check_which_of_two(entries: Sequence[Entry]) -> None:
    if entries and all(entry.place == 1 and entry.typed.count("[") == 1 for entry in entries):
        vector, _, typed, start = entries[0]
        reason = f"{quoted(typed)} is the first variable in R and the second in Python."
        raise refusal(f"{reason} Write “{vector}_1” or “{vector}_2”.", start)


def _may_be_a_product(entry: Entry) -> BadInput:
    vector = "x" if entry.vector == "y" else entry.vector
    reason = f"{quoted(entry.typed)} can be an entry of a vector or a product. {_as_product(entry)}"
    return refusal(f"{reason}; for entries, use {vector}(1) and {vector}(2) throughout.", entry.start)


def _as_product(entry: Entry) -> str:
    return f"For a product, write {quoted(f'{entry.vector}*{entry.place}')}"
