"""A visitor's own table, in a form that is cheap to hold and to pass between processes."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from descentlab.experiment.data.objects import read
from descentlab.experiment.data.reading import UNSTATED, Reading
from descentlab.experiment.data.sample import MOST_ROWS_TO_FIT, Columns, Kind, Sample, column_reader
from descentlab.experiment.data.table import Table
from descentlab.experiment.data.text import decode, read_text, split_lines
from descentlab.problems import BadInput

_FIRST_LINES, _LAST_LINES, _LONGEST_LINE = 8, 4, 200


@dataclass(frozen=True, eq=False)
class Upload:
    """The file as it came, and what each kind of fit makes of it.

    Millions of cells would hold up every visitor just by being unpickled, so they exist only in a worker process,
    where the functions below are meant to run.
    """

    title: str
    content: bytes = field(repr=False)
    ticket: float = 0  # the browser's name for its own copy
    is_text: bool = True  # or else JSON, with a list for each column
    reading: Reading = UNSTATED
    names: tuple[str, ...] = ()
    choices: Mapping[Kind, Sample | BadInput] = field(default_factory=dict, repr=False)
    excerpt: Mapping[int, str] = field(default_factory=dict, repr=False)  # the first and last lines, by number

    def sample(self, kind: Kind, columns: Columns = "", positive: str = "") -> Sample:
        """The columns last chosen for this kind of fit. Others take a call of `reread`."""
        choice = self.choices[kind]
        if isinstance(choice, BadInput):
            raise BadInput(choice.setting, choice.reason)
        if columns and tuple(columns) != choice.names:
            raise BadInput("columns", "Pick the columns of your own table from the menus under its name.")
        return choice.predicting(positive)


def as_upload(title: str, table: Table, columns: Mapping[str, Columns]) -> Upload:
    content = json.dumps(dict(zip(table.names, table.columns, strict=True))).encode()
    return _with_choices(Upload(title, content, is_text=False), table, columns)


def reread(upload: Upload, columns: Mapping[str, Columns]) -> Upload:
    """`columns` is by kind of fit; a kind that it leaves out takes the first two that suit.

    Text that cannot be read as a table still gives an upload, so that its owner can see it and say how to read it.
    """
    if not upload.is_text:
        return _with_choices(upload, read(json.loads(upload.content)), columns)
    text = decode(upload.content, upload.reading)
    lines = split_lines(text)
    filled = [number for number, line in enumerate(lines, 1) if line]
    shown = (*filled[:_FIRST_LINES], *filled[-_LAST_LINES:])
    upload = replace(upload, excerpt={number: lines[number - 1][:_LONGEST_LINE] for number in shown})
    try:
        return _with_choices(upload, read_text(text, upload.reading), columns)
    except BadInput as problem:
        return replace(upload, names=(), choices=dict.fromkeys(MOST_ROWS_TO_FIT, problem))


def _with_choices(upload: Upload, table: Table, columns: Mapping[str, Columns]) -> Upload:
    choices: dict[Kind, Sample | BadInput] = {}
    read_columns = column_reader(table)
    for kind in MOST_ROWS_TO_FIT:
        try:
            choices[kind] = read_columns(kind, columns.get(kind, ""))
        except BadInput as problem:
            choices[kind] = problem
    return replace(upload, names=table.names, choices=choices)
