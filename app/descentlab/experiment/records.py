"""Results as text: a summary, CSV and JSON."""

import csv
import io
import json
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descentlab.experiment.fitted import fitted
from descentlab.experiment.names import full_name
from descentlab.experiment.results import Comparison, Result
from descentlab.experiment.saved import write_saved
from descentlab.numerals import counted, numeral


def as_text(comparison: Comparison) -> str:
    first = comparison[0]
    sample = comparison.experiment.place.sample
    lines = [f"{first.surface.title}, from {_point(first.path[0])}, where f = {numeral(first.loss[0], 4)}."]
    lines += [sample.report] if sample and sample.report else []
    for result in comparison:
        work = ((result.steps, "step"), (result.gradients, "gradient"), (result.values, "function value"))
        lines += [
            "",
            full_name(result.recipe, result.surface.rows),
            f"  {result.verdict}",
            f"  outcome: {result.outcome}, at {_point(result.path[-1])}, where f = {numeral(result.loss[-1], 4)}",
            f"  work: {', '.join(counted(count, noun) for count, noun in work)}",
        ]
        lines += [f"  fit: {fitted(result)}"] if sample else []
    return "\n".join(lines) + "\n"


def as_csv(comparison: Comparison, with_link: bool = False) -> str:
    """One row per iterate. A comparison adds a first column with the run's number.

    The link goes in the first cell of a last column, since no reader of CSV knows of comments or metadata.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    numbered = len(comparison) > 1
    header = ["run"] * numbered + ["step", *comparison[0].surface.axes, "loss", "gradient_norm"]
    writer.writerow(header + ["link"] * with_link)
    links = [chain([comparison.link], repeat(""))] * with_link
    for number, result in enumerate(comparison, 1):
        numbers = map(_listed, (*result.path.T, result.loss, result.gradient_norm))
        writer.writerows(zip(*[repeat(number)] * numbered, range(result.steps + 1), *numbers, *links, strict=False))
    return text.getvalue()


def as_json(comparison: Comparison) -> str:
    """One run is one object; a comparison lists such objects under `runs`."""
    runs = [_record(result) for result in comparison]
    head = write_saved(comparison.experiment) | {"link": comparison.link}
    return json.dumps(head | (runs[0] if len(runs) == 1 else {"runs": runs}), allow_nan=False) + "\n"


def _record(result: Result) -> dict[str, Any]:
    return {
        "settings": result.settings,
        "outcome": result.outcome,
        "verdict": result.verdict,
        "stopped_by": result.stopped_by,
        "steps": result.steps,
        "gradients": result.gradients,
        "values": result.values,
        "trials": result.trials,
        "path": _listed(result.path),
        "loss": _listed(result.loss),
        "gradient_norm": _listed(result.gradient_norm),
        "bounds": [
            {name: getattr(bound, name) for name in ("name", "quantity", "statement", "hypotheses", "on_the_mean")}
            | {"values": _listed(bound.values)}
            for bound in result.bounds
        ],
    }


def _listed(values: ArrayLike) -> list[Any]:
    """With None for what is not a finite number."""
    array = np.asarray(values)
    finite = np.isfinite(array)
    listed: list[Any] = (array if finite.all() else np.where(finite, array, np.array(None))).tolist()
    return listed


def _point(point: ArrayLike) -> str:
    return f"({', '.join(numeral(each, 4) for each in np.ravel(point))})"
