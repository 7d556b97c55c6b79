"""An experiment from a link, a saved file or keywords. Unlike on the page, `data` may name a file here."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from descentlab.experiment import data
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.folder import use_named_folder
from descentlab.experiment.lessons import with_lesson
from descentlab.experiment.links import read_link
from descentlab.experiment.saved import read_saved, with_table
from descentlab.experiment.viewing import Viewing
from descentlab.problems import BadInput, quoted

Source: TypeAlias = str | PathLike[str]  # a link, or an exported JSON file


def is_source(given: object) -> bool:
    """As opposed to a run, such as `momentum,eta=0.05`."""
    return _is_file(given) or (isinstance(given, str) and "?" in given)


def set_up(source: Source | Experiment | None, settings: Mapping[str, Any]) -> tuple[Experiment, Viewing]:
    """The source's experiment with `settings` laid over it. Raises the first problem."""
    use_named_folder()
    experiment, source = (source.copy(), None) if isinstance(source, Experiment) else (Experiment(), source)
    opened, problems = _open(source or "")
    given = {name: value for name, value in settings.items() if value is not None}
    if "data" in given:
        given["data"] = _table_or_name(given["data"])
        if opened.get("data") == data.LEFT_BEHIND:
            opened["data"] = given.pop("data")
    if "lesson" in given or "part" in given:
        given, refused = with_lesson({"lesson": opened.get("lesson", "")} | given)
        problems += refused
    viewing = Viewing()
    for layer in (opened, given):
        rest, refused = viewing.take(with_table(layer))
        problems += refused + experiment.update(rest)
    for problem in problems:
        raise problem
    return experiment, viewing


def _is_file(given: object) -> bool:
    return isinstance(given, PathLike) or (
        isinstance(given, str) and "?" not in given and given[-5:].lower() == ".json"
    )


def _open(source: Source) -> tuple[dict[str, Any], list[BadInput]]:
    if _is_file(source):
        return read_saved(_load(Path(source))), []
    link = str(source)
    if link and not {*link} & {*"?="} and not link.rstrip("/").endswith("/app") and "://" not in link:
        mend = "For a surface, set surface."
        raise BadInput("link", f"{quoted(link)} is neither an address with settings nor an exported .json file. {mend}")
    given, problems = read_link(link)
    given, refused = with_lesson(given)
    return given, problems + refused


def _load(path: Path) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise BadInput("file", f"{quoted(path)} cannot be read ({error.strerror}). Check its name.") from None


def _table_or_name(source: Any) -> Any:
    """A built-in set keeps its name, so that links can carry it."""
    is_named = isinstance(source, str) and source.strip().lower() in data.built_in_names()
    return source if is_named else data.read(source)
