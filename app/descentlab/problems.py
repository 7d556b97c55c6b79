"""Bad input, as a sentence that names the setting and says what to do."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice
from numbers import Integral, Number, Real

_LONGEST_QUOTE = 40


class BadInput(ValueError):
    """A value that cannot be used. `column` counts from 1 and points into the setting's text."""

    def __init__(self, setting: str, reason: str, column: int | None = None) -> None:
        super().__init__(setting, reason, column)
        self.setting = setting
        self.reason = reason
        self.column = column

    def __str__(self) -> str:
        where = f", column {self.column}" if self.column else ""
        return f"{self.setting}{where}: {self.reason}"


@contextmanager
def collecting(problems: list[BadInput]) -> Iterator[None]:
    """Bad input in the block is added to `problems`, and the program goes on after the block."""
    try:
        yield
    except BadInput as problem:
        problems.append(problem)


def quoted(value: object) -> str:
    """Someone's input, cut to one short line, to repeat in a message."""
    text = " ".join(_as_typed(value).split())
    return f"“{text[:_LONGEST_QUOTE]}{'…' if len(text) > _LONGEST_QUOTE else ''}”"


def _as_typed(value: object, depth: int = 0) -> str:
    """As a person would write it. Python's own text for a list, a function or an object is full of Python."""
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{float(value):g}" if depth else str(value)  # in a list, every part should fit on the line
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Collection) and not isinstance(value, str) and getattr(value, "shape", None) != ():
        if depth > 1:
            return "…"
        parts = islice(value.items() if isinstance(value, Mapping) else value, _LONGEST_QUOTE)
        return f"[{', '.join(_as_typed(part, depth + 1) for part in parts)}]"
    if not isinstance(value, Number | None) and type(value).__str__ is object.__str__:  # it has only a repr
        return str(getattr(value, "__name__", type(value).__name__)).strip("<>")
    return str(value)


def nearest_name(name: str, known: Collection[str]) -> str | None:
    """The one that `name` may be a slip for."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    near = get_close_matches(name[:_LONGEST_QUOTE].lower(), by_lower_case, n=1)
    return by_lower_case[near[0]] if near else None


def suggestion(name: str, known: Collection[str]) -> str:
    """A sentence with the known name nearest to `name`, or with all of them when none is near."""
    nearest = nearest_name(name, known)
    return f"Choose from {', '.join(known)}." if nearest is None else f"Did you mean {nearest}?"
