"""Bad input, as a sentence that names the setting and the mend."""

from collections.abc import Collection
from difflib import get_close_matches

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


def quoted(value: object) -> str:
    """Someone's input, cut to one short line, to repeat in a message."""
    text = " ".join(str(value).split())
    return f"“{text[:_LONGEST_QUOTE]}{'…' if len(text) > _LONGEST_QUOTE else ''}”"


def suggestion(name: str, known: Collection[str]) -> str:
    """A sentence with the known name nearest to `name`, or with all of them when none is near."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    if nearest := get_close_matches(name[:_LONGEST_QUOTE].lower(), by_lower_case, n=1):
        return f"Did you mean {by_lower_case[nearest[0]]}?"
    return f"Choose from {', '.join(known)}."
