"""A visitor's own table, in a form that is cheap to hold and to pass between processes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from descentlab.experiment.data.sample import MOST_ROWS_TO_FIT, Kind, Sample, choose
from descentlab.experiment.data.table import Table
from descentlab.experiment.data.text import read_bytes
from descentlab.problems import BadInput

Columns = str | Sequence[str | int]


@dataclass(frozen=True, eq=False)
class Upload:
    """The file as it came, and what each kind of fit makes of it.

    Millions of cells would hold up every visitor just by being unpickled, so they exist only in a worker process,
    where `read_upload` and `rechoose` are meant to run.
    """

    title: str
    content: bytes = field(repr=False)
    names: tuple[str, ...]
    choices: Mapping[Kind, Sample | BadInput] = field(repr=False)
    ticket: float = 0  # the browser's name for its own copy

    def sample(self, kind: Kind, columns: Columns = "") -> Sample:
        """The columns last chosen for this kind of fit. Others take a call of `rechoose`."""
        choice = self.choices[kind]
        if isinstance(choice, BadInput):
            raise BadInput(choice.setting, choice.reason)
        if columns and tuple(columns) != choice.names:
            raise BadInput("columns", "Pick the columns of your own table from the two menus under its name.")
        return choice


def read_upload(title: str, content: bytes, columns: Mapping[str, Columns]) -> Upload:
    """`columns` is by kind of fit; a kind that it leaves out takes the first two that suit."""
    table = read_bytes(content)
    choices = {kind: _attempt(table, kind, columns.get(kind, "")) for kind in MOST_ROWS_TO_FIT}
    return Upload(title, content, table.names, choices)


def rechoose(upload: Upload, kind: Kind, columns: Columns) -> Upload:
    return replace(upload, choices={**upload.choices, kind: choose(read_bytes(upload.content), kind, columns)})


def _attempt(table: Table, kind: Kind, columns: Columns) -> Sample | BadInput:
    try:
        return choose(table, kind, columns)
    except BadInput as problem:
        return problem
