"""What a user may say about how their file is to be read, and the questions that a file can raise."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from itertools import groupby

from descentlab.problems import BadInput

NO_HEADER = "none"
DECIMAL_MARKS = {"point": ".", "comma": ","}
# A table has too few letters to tell all encodings apart, so the guess is among those that spreadsheets write.
GUESSED_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030"),
)
ENCODINGS = (*GUESSED_ENCODINGS, "latin-1", "mac-roman", "cp850", "cp874", "cp950", *(f"cp125{n}" for n in "345678"))
MOST_IN_AN_ANSWER = 40  # lines, so that the setting stays short enough to be taken
_MOST_LISTED = 8


@dataclass(frozen=True)
class Reading:
    """The settings of the same names, as checked text. An empty one is left to the reader."""

    header: str = ""
    skip: str = ""
    keep: str = ""
    decimal: str = ""
    encoding: str = ""

    def stated(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}


UNSTATED = Reading()
READING_NAMES = tuple(each.name for each in fields(Reading))


class Doubt(BadInput):
    """A refusal that a setting would settle. `answers` holds, for each thing that may be meant, those settings."""

    answers: Mapping[str, Mapping[str, str]]


def doubt(reason: str, answers: Mapping[str, Mapping[str, str]]) -> Doubt:
    problem = Doubt("data", reason)
    problem.answers = answers
    return problem


def leaving_out(lines: Iterable[int], reading: Reading) -> dict[str, dict[str, str]]:
    """The answer that adds these lines to those already skipped."""
    lines = list(lines)
    return {f"Leave out {named_lines(lines)}": {"skip": with_lines(reading.skip, lines)}}


def with_lines(listed: str, lines: Iterable[int]) -> str:
    return ",".join(filter(None, [listed, *_spans(lines)]))


def line_ranges(listed: str) -> list[range]:
    """Of a list such as `2,7-9`."""
    return [range(int(first), int(last or first) + 1) for first, last in re.findall(r"(\d+)(?:-(\d+))?", listed)]


def named_lines(lines: Iterable[int], noun: str = "line") -> str:
    """Such as "lines 2, 7-9", cut short if there are many."""
    spans = _spans(lines)
    plural = "s" * (len(spans) > 1 or "-" in spans[0])
    return f"{noun}{plural} {', '.join(spans[:_MOST_LISTED])}{' and more' * (len(spans) > _MOST_LISTED)}"


def _spans(lines: Iterable[int]) -> list[str]:
    runs = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
