"""Each student's own numbers.

Marks depend on them, so they must be the same on every machine and in every release. They come from SHA-256 and
decimal arithmetic alone, and tests pin them.
"""

import math
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from hashlib import sha256
from itertools import islice, product
from typing import Any

from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.parameter_types import Real, Whole, write_number
from descentlab.problems import BadInput, quoted, suggestion

Range = tuple[Decimal, Decimal]
_FIGURES = 3  # of a range's width, so it has 100 to 1,000 values
_MOST_CORNERS = 8
_AS_TYPED = str.maketrans({"+": " ", "’": "'", "‘": "'", "ʼ": "'", "‐": "-", "–": "-", "ı": "i"})


def student_key(name: str) -> str:
    """The same however one student types their name: in any case, spacing or Unicode form. A link's + is a space."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).translate(_AS_TYPED)
    visible = "".join(letter for letter in folded if unicodedata.category(letter) != "Cf")
    return " ".join(visible.replace("i\u0307", "i").split())  # the dot is what folding leaves of İ


def ranges_of(name: str, given: Any) -> list[Range]:
    """One for a number, and one for each coordinate of the start."""
    if name != "start" and not isinstance(SETTINGS.get(name), Real):
        meant = "" if name in SETTINGS else f" {suggestion(name, SETTINGS)}"
        raise BadInput(name, f"Only the start and settings that are numbers can vary.{meant}")
    is_nested = name == "start" and isinstance(given, list) and given and isinstance(given[0], list)
    ranges = []
    for ends in given if is_nested else [given]:
        is_pair = isinstance(ends, list) and len(ends) == 2 and all(type(end) in (int, float) for end in ends)
        if not (is_pair and -1e100 < ends[0] <= ends[1] < 1e100):
            example = "[[-2, -1], [1, 2]], with one for each variable" if name == "start" else "[10, 50]"
            raise BadInput(name, f"{quoted(ends)} is not a range from low to high. Write it as {example}.")
        ranges.append((Decimal(repr(ends[0])), Decimal(repr(ends[1]))))
    return ranges


def variant(vary: Mapping[str, Any], lesson: str, part: int, student: str) -> dict[str, str]:
    """Each number is drawn by itself, so that varying one more setting leaves the others as they were."""

    def drawn(name: str, coordinate: int, low: Decimal, high: Decimal) -> Decimal:
        digest = sha256(f"{lesson}\n{part}\n{name}\n{coordinate}\n{student_key(student)}".encode()).digest()
        spacing = Decimal(1) if isinstance(SETTINGS[name], Whole) else _spacing(high - low)
        return low + spacing * (int.from_bytes(digest, "big") % (math.floor((high - low) / spacing) + 1))

    return {
        name: _written([drawn(name, index, *ends) for index, ends in enumerate(ranges_of(name, given))])
        for name, given in vary.items()
    }


def extremes(vary: Mapping[str, Any]) -> list[dict[str, str]]:
    """Corners of the ranges, where a task is likeliest to be too hard or too easy. All low and all high come first."""
    ranges = {name: ranges_of(name, given) for name, given in vary.items()}
    count = sum(map(len, ranges.values()))
    corners = dict.fromkeys([(0,) * count, (1,) * count, *islice(product((0, 1), repeat=count), _MOST_CORNERS)])
    return [
        {name: _written([ends[next(sides)] for ends in ranges[name]]) for name in ranges}
        for sides in map(iter, corners)
    ]


def _spacing(width: Decimal) -> Decimal:
    return Decimal(1).scaleb(width.adjusted() + 1 - _FIGURES)


def _written(numbers: list[Decimal]) -> str:
    return ",".join(write_number(float(number)) for number in numbers)
