"""The head of an exported JSON file: all that it takes to make the experiment again.

Format 2: `experiment` holds what a link would, except that a user's table is there in full.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from descentlab.experiment import data
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import SETTINGS, reading_of
from descentlab.experiment.storage import FORMAT
from descentlab.experiment.storage.migrations import from_format_1
from descentlab.problems import BadInput, quoted

LONGEST_SETTINGS = 20_000  # characters, these aside: eight runs of the longest expressions take half
_MAY_BE_LONG = ("data", "start", "slice_from")


def write_saved(experiment: Experiment) -> dict[str, Any]:
    stated = with_rows(data.without_reading(experiment.stated()), experiment.loaded.sample)
    own = [run.method.name for run in experiment.runs if run.method.is_own]
    return {"format": FORMAT, "experiment": stated} | ({"own_rules": own} if own else {})


def read_saved(content: str | bytes) -> dict[str, Any]:
    """Settings for `Experiment.update`. Safe for anyone's file: nothing in it can name another file or be run."""
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        saved = None
    if not (isinstance(saved, Mapping) and "format" in saved and isinstance(saved.get("experiment"), Mapping)):
        raise BadInput(
            "file", "This is not a JSON file that Descent Lab exported, or it is cut short. Export it again."
        )
    if saved["format"] not in (1, FORMAT):
        raise BadInput("file", f"It has format {quoted(saved['format'])}, which needs a newer Descent Lab.")
    if "own_rules" in saved:
        raise BadInput("file", "It was made with its author's own update rule. Ask for the .py export, which holds it.")
    given = dict(saved["experiment"])
    rivals = given.get("vs", [])
    if not (given.keys() <= {*SETTINGS, "vs"} and isinstance(rivals, list)):
        raise BadInput("file", "It holds settings that Descent Lab did not write. Export it again.")
    runs: list[Any] = [given | {"vs": []}, *rivals]
    short = [{n: v for n, v in run.items() if n not in _MAY_BE_LONG} if isinstance(run, dict) else run for run in runs]
    if len(str(short)) > LONGEST_SETTINGS:
        raise BadInput("file", f"Its settings take more than {LONGEST_SETTINGS:,} characters. Export it again.")
    return with_table(from_format_1(given) if saved["format"] == 1 else given)


def read_saved_as_upload(content: str | bytes, title: str) -> dict[str, Any]:
    """For the page's worker processes, which hand a table over in the form that is cheap to pass."""
    given = read_saved(content)
    if not isinstance(table := given.get("data"), data.Table):
        return given
    columns = dict.fromkeys(map(str, data.MOST_ROWS_TO_FIT), SETTINGS["columns"].read(given.get("columns", "")))
    return given | {"data": data.as_upload(title, table, columns), "columns": None}


def with_table(stated: dict[str, Any]) -> dict[str, Any]:
    """With any rows among the settings as a table, which keeps them out of the links that are written from it."""
    rows = stated.get("data")
    if isinstance(rows, str) and data.is_carried(rows):
        return stated | {"data": data.from_link(rows.strip())}
    if isinstance(rows, Mapping):  # the link of an export still says how to read the file that they came from
        return stated | {"data": replace(data.read(rows), reading=reading_of(stated))}
    return stated


def with_rows(stated: dict[str, Any], sample: data.Sample | None) -> dict[str, Any]:
    if not sample or stated["data"] != data.LEFT_BEHIND:
        return stated
    return stated | {"data": dict(zip(sample.names, sample.as_cells(), strict=True))}
