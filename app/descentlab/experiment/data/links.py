"""The value of `data` in a link: a built-in set's name, or a small table such as `hours,score~1,52~2.5,61`."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from descentlab.experiment.data.built_in import built_in
from descentlab.experiment.data.reading import READING_NAMES
from descentlab.experiment.data.sample import Sample
from descentlab.experiment.data.table import Table, make_table
from descentlab.problems import BadInput

LONGEST_LINK_VALUE = 2_500
LEFT_BEHIND = "upload"  # stands in a link for a user's table, whose rows travel only if they ask
_RESERVED = re.compile(r"[,~%+\x00-\x1f]")


def is_carried(value: str) -> bool:
    """Whether a value holds a table itself."""
    header, tilde, _ = value.partition("~")
    return bool(tilde) and "," in header


def to_link(sample: Sample) -> str | None:
    """The sample's columns as a value for `data`, or None if that would make the link too long."""
    if len(sample.names) * (sample.rows + sample.left_out) > LONGEST_LINK_VALUE:
        return None
    rows = [sample.names, *zip(*sample.as_cells(), strict=True)]
    value = "~".join(",".join(map(_escaped, row)) for row in rows)
    return value if len(quote(value, safe=",", errors="replace")) <= LONGEST_LINK_VALUE else None


def with_rows_in_link(stated: Mapping[str, Any], sample: Sample | None) -> dict[str, Any] | None:
    """A link's settings with the rows in place of a table that was left behind, or None if they are too many."""
    if not sample or stated["data"] != LEFT_BEHIND:
        return dict(stated)
    rows = to_link(sample)
    return without_reading(stated) | {"data": rows} if rows else None


def without_reading(stated: Mapping[str, Any]) -> dict[str, Any]:
    """For where the rows stand in for their file."""
    return {name: value for name, value in stated.items() if name not in READING_NAMES}


def from_link(value: str) -> Table:
    """Safe for anyone's text: it never leads to a file other than the built-in sets."""
    if len(value) > LONGEST_LINK_VALUE:
        raise BadInput("data", f"A link carries at most {LONGEST_LINK_VALUE:,} characters of data. Upload a file.")
    if value == LEFT_BEHIND:
        raise BadInput("data", "This link does not hold its table. Get the sender's file, and load it yourself.")
    if not is_carried(value):
        return built_in(value)
    names, *rows = ([unquote(cell).strip() for cell in row.split(",")] for row in value.split("~"))
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            raise BadInput(
                "data", f"Row {number} of the link's table does not have {len(names)} cells. Copy the whole link again."
            )
    return make_table(names, list(zip(*rows, strict=True)))


def _escaped(cell: str) -> str:
    return _RESERVED.sub(lambda match: f"%{ord(match[0]):02X}", cell)
