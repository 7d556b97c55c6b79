"""The kinds of setting that name a table and say how its file is read."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from descentlab.experiment.data import Table, Upload, from_link
from descentlab.experiment.data.reading import DECIMAL_MARKS, ENCODINGS, NO_HEADER, line_ranges
from descentlab.experiment.settings.parameter_types import (
    Choice,
    Setting,
)
from descentlab.problems import quoted

LONGEST_LIST_OF_LINES = 500


class Data(Setting):
    """Text names a built-in set or carries a table. It never names a file, since it may come from a visitor."""

    accepts = "a built-in set or, outside links, a file"

    def read(self, given: Any) -> str | Table | Upload:
        if isinstance(given, Table | Upload):
            return given
        from_link(text := str(given).strip())
        return text


class Columns(Setting):
    accepts = "names or positions, written feature,…,target"

    def read(self, given: Any) -> str | tuple[str | int, ...]:
        return tuple(given) if isinstance(given, Sequence) and not isinstance(given, str) else str(given).strip()

    def write(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        return ",".join('"{}"'.format(n.replace('"', '""')) if {*n} & {*',"'} else n for n in map(str, value))


class HeaderLine(Setting):
    accepts = f"a line's number, counting from 1, or {NO_HEADER}"

    def read(self, given: Any) -> str:
        text = str(given).strip().lower()
        if text in (NO_HEADER, "no", "false", "off"):
            return NO_HEADER
        if not re.fullmatch(r"[1-9][0-9]{0,6}|yes|true|", text):  # to pandas 0 is the first line, and to R it is none
            raise self.refuse(f"{quoted(given)} is not {self.accepts}.")
        return "1" if text in ("yes", "true") else text


class Lines(Setting):
    accepts = "line numbers from 1, such as 2,7-9"

    def read(self, given: Any) -> str:
        text = ",".join(map(str, given)) if isinstance(given, list | tuple | range | set) else str(given)
        if len(text) > LONGEST_LIST_OF_LINES:
            raise self.refuse(f"It is longer than {LONGEST_LIST_OF_LINES} characters. Delete those lines in the file.")
        spans = re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").replace(";", " ").split()
        if not all(re.fullmatch(r"[1-9][0-9]{0,6}(-[0-9]{1,7})?", span) and all(line_ranges(span)) for span in spans):
            raise self.refuse(f"{quoted(given)} is not a list of {self.accepts}.")
        return ",".join(spans)


class DecimalMark(Choice):
    def read(self, given: Any) -> Any:
        return str(given) and super().read({mark: name for name, mark in DECIMAL_MARKS.items()}.get(str(given), given))


class Encoding(Choice):
    def read(self, given: Any) -> Any:
        with suppress(LookupError, ValueError):  # it may go by another name, such as windows-1252
            given = {codecs.lookup(name).name: name for name in ENCODINGS}[codecs.lookup(str(given)).name]
        return str(given) and super().read(given)
