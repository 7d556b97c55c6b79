"""Which of a table's responses came later, by the times that a course system or a spreadsheet wrote in it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import zip_longest

# Any seconds' fraction and time zone are left over. One table has one zone.
_STAMP = re.compile(r"(.{6,30}?)(?:,? +|T)(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([AP]M))?[^:]{0,20}(?::\d\d)?", re.IGNORECASE)
_DAYS = ("%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%d %B %Y", "%A %d %B %Y", "%B %d %Y")


def order_in_time(rows: Sequence[Sequence[str]]) -> list[int]:
    """The rows' indices, oldest first. Rows with no time go first, and with no times at all the order stands.

    Of several columns, the one with most different times is no deadline. Of the ways to read 1/4/2027, the right one
    brings a class's hand-ins closest together.
    """
    readings = [times for column in zip_longest(*rows, fillvalue="") for times in _readings(column)]
    times = max(readings, key=_likelihood, default={})
    return sorted(range(len(rows)), key=lambda row: times.get(row, datetime.min))


def _likelihood(times: dict[int, datetime]) -> tuple[int, float]:
    return len({*times.values()}), (min(times.values()) - max(times.values())).total_seconds()


def _readings(column: Sequence[str]) -> Iterator[dict[int, datetime]]:
    stamps = {row: found for row, cell in enumerate(column) if (found := _STAMP.fullmatch(cell.strip()))}
    for form in _DAYS if 2 * len(stamps) > len(column) else ():
        with suppress(ValueError):
            yield {row: _time(stamp, form) for row, stamp in stamps.items()}


def _time(stamp: re.Match[str], form: str) -> datetime:
    day, hour, minute, second, half = stamp.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    date = datetime.strptime(re.sub(r"\W+", " ", day), form)
    return date.replace(hour=hours, minute=int(minute), second=int(second or 0))
