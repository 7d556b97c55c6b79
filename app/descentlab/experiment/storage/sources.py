"""An experiment from a link, a saved file or keywords. Unlike on the page, `data` may name a file here."""

import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from descentlab.experiment import data
from descentlab.experiment.course.folder import use_named_folder
from descentlab.experiment.course.lessons import with_lesson
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import SHARED, reading_of
from descentlab.experiment.settings.viewing import Viewing
from descentlab.experiment.storage.links import read_link
from descentlab.experiment.storage.saved import read_saved, with_table
from descentlab.experiment.surface_change import use_own_function
from descentlab.mathematics.losses.own_function import OWN, own_surface
from descentlab.problems import BadInput, quoted

Source: TypeAlias = str | PathLike[str]  # a link, or an exported JSON file
_log = logging.getLogger(__name__)


def is_source(given: object) -> bool:
    """As opposed to a run, such as `momentum,eta=0.05`."""
    return _is_file(given) or (isinstance(given, str) and "?" in given.partition("label=")[0])


def set_up(source: Source | Experiment | None, settings: Mapping[str, Any]) -> tuple[Experiment, Viewing]:
    """The source's experiment with `settings` laid over it. Raises the first problem."""
    use_named_folder()
    experiment, source = (source.copy(), None) if isinstance(source, Experiment) else (Experiment(), source)
    given = {name: value for name, value in settings.items() if value is not None}
    _check_where_functions_are(source, given)
    opened, problems = _open(source or "")
    if given.keys() & {"function", "gradient"}:
        experiment = _with_own_function(opened, given, experiment)
    is_awaited = opened.get("data") == data.LEFT_BEHIND
    reading = reading_of((opened if is_awaited else {}) | given)
    if "data" in given:
        given["data"] = _table_or_name(given["data"], reading)
        if is_awaited:  # the link's other settings belong to this table
            opened["data"] = given.pop("data")
    elif not is_awaited:
        data.check_unstated(reading)
    if "lesson" in given or "part" in given:
        given, refused = with_lesson({"lesson": opened.get("lesson", "")} | given)
        problems += refused
    viewing = Viewing(bounds="all")
    for layer in (opened, given):
        rest, refused = viewing.take(layer if _has_lessons_table(layer) else with_table(layer))
        problems += refused + experiment.update(rest)
    for problem in problems:
        raise problem
    if experiment.loaded.sample and experiment.loaded.shows_own and settings.get("data") is not None:
        for warning in experiment.loaded.sample.what_was_read.warnings:
            _log.warning("%s", warning)  # on standard error, so that it shows whatever the output is
    return experiment, viewing


def _check_where_functions_are(source: object, given: Mapping[str, Any]) -> None:
    """Other libraries take the loss first, or under another name. Read as text, it would get a baffling answer."""
    for name, value in {"source": source, **given}.items():
        if callable(value) and name.lower() not in ("function", "gradient", "method", "vs", "data"):
            raise BadInput(
                name,
                "A Python function cannot go here. Give a loss as function=… with gradient=… "
                "and start=…, and an update rule as method=….",
            )


def _with_own_function(opened: dict[str, Any], given: dict[str, Any], last: Experiment) -> Experiment:
    """It takes its own settings out of both. A link or file that was made with a function gives all the others."""
    for other in given.keys() & {"surface", "formula", "data"}:
        raise BadInput(other, f"Give either {other} or a function of your own, not both.")
    if opened.pop("surface", OWN) != OWN or "formula" in opened:
        raise BadInput("function", "The link or file has a surface of its own. Open it without function.")
    start = given.get("start", opened.get("start", last.start if last.surface == OWN else None))
    opened.pop("start", None)
    point = None if start is None else SHARED["start"].read(start)
    experiment = Experiment()
    use_own_function(experiment, own_surface(given.pop("function", None), given.pop("gradient", None), point))
    return experiment


def _has_lessons_table(given: Mapping[str, Any]) -> bool:
    """Rows that a teacher wrote into a lesson are no user's own, so its links keep them."""
    lesson, _ = with_lesson({name: given[name] for name in ("lesson", "part") if name in given})
    return isinstance(rows := given.get("data"), str) and rows == lesson.get("data")


def _is_file(given: object) -> bool:
    return isinstance(given, PathLike) or (
        isinstance(given, str) and "?" not in given and given[-5:].lower() == ".json"
    )


def _open(source: Source) -> tuple[dict[str, Any], list[BadInput]]:
    if _is_file(source):
        return read_saved(_load(Path(source))), []
    link = str(source)
    if link and not {*link} & {*"?="} and not link.rstrip("/").endswith("/app") and "://" not in link:
        mend = "For a surface, set surface; for a method, method; for a formula, formula."
        raise BadInput("link", f"{quoted(link)} is neither an address with settings nor an exported .json file. {mend}")
    given, problems = read_link(link)
    given, refused = with_lesson(given)
    return given, problems + refused


def _load(path: Path) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise BadInput("file", f"{quoted(path)} cannot be read ({error.strerror}). Check its name.") from None


def _table_or_name(source: Any, reading: data.Reading) -> Any:
    """A built-in set keeps its name, so that links can carry it. An exported JSON file gives the table in it."""
    if _is_file(source) and str(source).lower().endswith(".json"):
        if table := read_saved(_load(Path(source))).get("data"):
            return table
        raise BadInput("data", f"{quoted(source)} is an experiment with no table. Open it without data.")
    table = data.read(source, reading)
    return source if isinstance(source, str) and source.strip().lower() in data.built_in_names() else table
