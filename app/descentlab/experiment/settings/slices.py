"""The settings that say which slice a loss of more than two variables is seen on."""

import unicodedata
from collections.abc import Sequence
from typing import Any

from descentlab.experiment.settings.parameter_types import Coordinates, Setting
from descentlab.mathematics.arrays import Point
from descentlab.problems import BadInput, quoted

_RUNS, _USUAL = "runs", "usual"


class VariablePair(Setting):
    """Empty for the plane that best holds the runs."""

    accepts = f"{_RUNS}, or two variables by name or position, such as x,z or 1,3"

    def read(self, given: Any) -> tuple[str, ...]:
        pieces = given if isinstance(given, list | tuple) else str(given).replace(";", ",").split(",")
        names = tuple(str(piece).strip() for piece in pieces)
        if names in ((), ("",)) or (len(names) == 1 and names[0].lower() == _RUNS):
            return ()
        if len(names) != 2:
            raise self.refuse(f"{quoted(given)} is not {self.accepts}.")
        return names

    def write(self, value: Any) -> str:
        return ",".join(value) or _RUNS


class Starts(Coordinates):
    """One for each run. An empty one stands for the surface's own."""

    accepts = f"a start for each run, or {_USUAL}, with | between them"

    def read(self, given: Any) -> Any:
        pieces = [*filter(None, given.split("|"))] if isinstance(given, str) else given
        if not isinstance(pieces, list | tuple):
            raise self.refuse(f"{quoted(given)} is not {self.accepts}.")
        return tuple(map(self._read_one, pieces))

    def _read_one(self, given: Any) -> Point:
        return () if isinstance(given, str | tuple) and given in (_USUAL, ()) else super().read(given)

    def write(self, value: Sequence[Point]) -> str:
        return "|".join(Coordinates.write(self, start) if start else _USUAL for start in value)


def positions_of(pair: Sequence[str], variables: Sequence[str]) -> tuple[int, int]:
    """Counting from 0."""
    if len(variables) <= 2:
        raise BadInput("slice", "The picture shows the whole of this loss. A slice needs more than two variables.")
    known = {str(index + 1): index for index in range(len(variables))}
    known |= {_plain(name): index for index, name in enumerate(variables)}
    for name in (name for name in pair if _plain(name) not in known):
        mend = f"Give a name, such as {variables[-1]}, or a position from 1 to {len(variables):,}."
        raise BadInput("slice", f"There is no variable {quoted(name)}. {mend}")
    first, second = (known[_plain(name)] for name in pair)
    if first == second:
        raise BadInput("slice", f"Both are {variables[first]}. Choose two different variables.")
    return first, second


def _plain(name: str) -> str:
    """x1 for x₁ and x_1."""
    return unicodedata.normalize("NFKC", name).replace("_", "")
