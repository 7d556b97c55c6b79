"""The sets that come with the product: a CSV file of rows, and beside it a TOML file that describes them."""

import tomllib
from dataclasses import replace
from functools import cache

from descentlab.experiment.data.table import Table
from descentlab.experiment.data.text import read_text
from descentlab.experiment.settings.file_keys import Key, Keys, list_of, table_of, text
from descentlab.locations import SURFACES
from descentlab.problems import BadInput, quoted, suggestion

DEFAULT_SETS = {"line-fit": "study-hours", "logistic": "pass-fail", "curve-fit": "decay", "neural-net": "moons"}
_FOLDER = SURFACES / "data"


class _Description(Keys):
    required = ("title", "credit", "columns")
    title = Key(None, text(80, may_be_empty=False))
    credit = Key(None, text())
    columns = Key(None, table_of(dict.fromkeys(DEFAULT_SETS, list_of(text()))))  # the features and target for each fit


def built_in_names(kind: str | None = None) -> tuple[str, ...]:
    """All the sets, or those meant for one kind of fit, with its default first."""
    names = [name for name, table in _sets().items() if kind is None or kind in dict(table.suggested)]
    return tuple(sorted(names, key=lambda name: name not in ([DEFAULT_SETS[kind]] if kind else DEFAULT_SETS.values())))


def built_in(name: str) -> Table:
    """The name is only ever a key among the sets already loaded, never part of a path."""
    if table := _sets().get(name.strip().lower()):
        return table
    raise BadInput("data", f"There is no built-in set called {quoted(name)}. {suggestion(name, built_in_names())}")


@cache
def _sets() -> dict[str, Table]:
    sets = {}
    for path in sorted(_FOLDER.glob("*.toml")):
        about = _Description.of(tomllib.loads(path.read_text(encoding="utf-8")))
        sets[path.stem] = replace(
            read_text(path.with_suffix(".csv").read_text(encoding="utf-8")),
            title=about.title,
            credit=about.credit,
            suggested=tuple((kind, tuple(names)) for kind, names in about.columns.items()),
        )
    return sets
