"""Variables written as the entries of a vector: x(1) in MATLAB, x[0] in Python, x[1] in R and Julia."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from descentlab.mathematics.formula.limits import refusal
from descentlab.problems import quoted

_NUMBER = r"\s*([0-9]+)\s*"
INDEX = re.compile(
    rf"\s*(?:(?:\\left)?\({_NUMBER}(?:\\right)?\)|\{{{_NUMBER}\}}|\[\[{_NUMBER}\]\]|\[\s*(-?[0-9]+)\s*\])"
)


class Entry(NamedTuple):
    vector: str
    place: int
    typed: str
    start: int


def variables_for(entries: Sequence[Entry], *, beside_others: bool) -> list[str]:
    """The numbered variable that each entry stands for. They count from 0 if any has that index."""
    first = 0 if any(entry.place == 0 for entry in entries) else 1
    for entry in entries:
        vector, index, typed, start = entry
        product = f"For a product, write {quoted(f'{vector}*{index}')}"
        if vector == "y" or vector != entries[0].vector or beside_others:
            reason = f"{quoted(typed)} can be an entry of a vector or a product. {product}"
            raise refusal(f"{reason}; for entries, use x(1) and x(2) throughout.", start)
        if index - first not in (0, 1):
            raise refusal(f"There are only two variables, so {quoted(typed)} is not one. {product}.", start)
    if entries and all(entry.place == 1 and entry.typed.count("[") == 1 for entry in entries):
        vector, _, typed, start = entries[0]
        reason = f"{quoted(typed)} is the first variable in R and the second in Python."
        raise refusal(f"{reason} Write “{vector}_1” or “{vector}_2”.", start)
    return [f"{entry.vector}{entry.place - first + 1}" for entry in entries]
