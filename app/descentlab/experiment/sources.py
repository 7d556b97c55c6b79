"""An experiment from the command line or Python, where, unlike on the page, `data` may name a file."""

from collections.abc import Mapping
from typing import Any

from descentlab.experiment import data
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.links import read_link
from descentlab.experiment.viewing import Viewing
from descentlab.problems import BadInput, quoted


def set_up(link: str | None, settings: Mapping[str, Any]) -> tuple[Experiment, Viewing]:
    """The link's experiment with `settings` laid over it. Raises the first problem."""
    if link and not {*link} & {*"?=/"}:
        raise BadInput("link", f"{quoted(link)} is not an address with settings. For a surface, set surface.")
    linked, problems = read_link(link or "")
    given = {name: value for name, value in settings.items() if value is not None}
    if "data" in given:
        given["data"] = _table_or_name(given["data"])
        if linked.get("data") == data.TOO_LARGE:
            linked["data"] = given.pop("data")
    experiment, viewing = Experiment(), Viewing()
    for layer in (linked, given):
        rest, refused = viewing.take(layer)
        problems += refused + experiment.update(rest)
    for problem in problems:
        raise problem
    return experiment, viewing


def _table_or_name(source: Any) -> Any:
    """A built-in set keeps its name, so that links can carry it."""
    is_named = isinstance(source, str) and source.strip().lower() in data.built_in_names()
    return source if is_named else data.read(source)
