"""Results as text: a summary, CSV and JSON."""

import csv
import io
import json
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from descentlab.experiment.fitted import fitted
from descentlab.experiment.results import Comparison, Result
from descentlab.experiment.run_names import full_name
from descentlab.experiment.storage.saved import write_saved
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.losses.from_formula import TYPED
from descentlab.mathematics.running.step_sizes import step_sizes
from descentlab.numerals import coordinates, counted, numeral
from descentlab.tasks.pausable import finish

_MOST_LISTED = 8  # numbers of a point, in the summary


def as_text(comparison: Comparison) -> str:
    first = comparison[0]
    loaded = comparison.experiment.loaded
    sample, units = loaded.sample, " in standardized units" * (loaded.units is not None)
    function = first.objective.function
    title = (
        f"f = {function.understood}"
        if isinstance(function, Formula) and first.objective.name == TYPED
        else first.objective.title
    )
    start = f", from {_point(first.path[0])}{units}, where f = {numeral(first.loss[0], 4)}"
    lines = [f"{title}{'' if first.recipe.origin else start}."]  # runs that start apart say so in their names
    if sample:
        lines += ["", str(sample.what_was_read)] if loaded.shows_own else filter(None, [sample.left_out_note])
    for result in comparison:
        end = _point(result.path[-1]) + units
        work = ((result.steps, "step"), (result.gradients, "gradient"), (result.values, "function value"))
        lines += [
            "",
            full_name(result.recipe, result.objective.rows),
            f"  {result.verdict}",
            f"  outcome: {result.outcome}, at {end}, where f = {numeral(result.loss[-1], 4)}",
            f"  work: {', '.join(counted(count, noun) for count, noun in work)}",
        ]
        lines += [f"  fit: {fitted(result)}"] if sample else []
    return "\n".join(lines) + "\n"


def as_csv(comparison: Comparison, with_link: bool = False) -> str:
    """One row per iterate. A comparison adds a first column with the run's number.

    The link goes in the first cell of a column, since no reader of CSV knows of comments or metadata. The step size
    comes after it, so that every other column is where a program that counts them expects it.
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    numbered = len(comparison) > 1
    header = ["run"] * numbered + ["step", *comparison[0].objective.variables, "loss", "gradient_norm"]
    loaded = comparison.experiment.loaded
    header += [f"{name}_in_data_units" for name in loaded.objective.variables] if loaded.units else []
    is_labelled = any(result.recipe.label for result in comparison)
    training = _of_training(comparison[0], comparison)
    writer.writerow(header + ["link"] * with_link + ["step_size"] + ["label"] * is_labelled + [*training])
    links = [chain([comparison.link], repeat(""))] * with_link
    for number, result in enumerate(comparison, 1):
        converted = loaded.in_data_units(result.path.T) if loaded.units else ()
        numbers = map(_listed, (*result.path.T, result.loss, result.gradient_norm, *converted))
        columns = range(result.steps + 1), *numbers, *links, _listed(finish(step_sizes(result)))
        labels = [repeat(as_cell(result.recipe.label or ""))] * is_labelled
        writer.writerows(
            zip(
                *[repeat(number)] * numbered,
                *columns,
                *labels,
                *_of_training(result, comparison).values(),
                strict=False,
            )
        )
    return text.getvalue()


def _of_training(result: Result, among: Sequence[Result]) -> dict[str, list[Any]]:
    """The series that only some fits have. Runs in one table must have the same."""
    is_shuffled = any(each.recipe.sampling == "shuffle" for each in among)
    series = {"held_out_loss": result.held_out_loss, "epoch": result.epochs if is_shuffled else None}
    return {name: _listed(values) for name, values in series.items() if values is not None}


def as_cell(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + cell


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
        **_fit_record(result),
        "path": _listed(result.path),
        "loss": _listed(result.loss),
        "gradient_norm": _listed(result.gradient_norm),
        **_of_training(result, [result]),
        **({} if result.best_step is None else {"best_step": result.best_step}),
        **({} if result.lower_bound is None else {"lower_bound": _listed(result.lower_bound)}),
        "bounds": [
            {name: getattr(bound, name) for name in ("name", "quantity", "statement", "hypotheses", "on_the_mean")}
            | {"values": _listed(bound.values)}
            for bound in result.bounds
        ],
    }


def _fit_record(result: Result) -> dict[str, Any]:
    if not (fit := fitted(result)):
        return {}
    if not fit.is_linear:
        parameters = dict(zip(fit.parameters, _listed(fit.path[-1]), strict=True))
        return {"fit": {"model": fit.model, "parameters": parameters, "penalty": fit.penalty}}

    def named(point: ArrayLike) -> dict[str, Any]:
        *w, b = _listed(point)
        return {"w": w[0] if len(w) == 1 else w, "b": b}

    best = fit.best and named(fit.best)
    record = {
        "model": fit.model,
        "units": "the data's own",
        **named(fit.path[-1]),
        "best": best,
        "penalty": fit.penalty,
    }
    converted = {"path_units": "standardized", "path_in_data_units": _listed(fit.path)} if fit.standardized else {}
    return {"fit": record} | converted


def _listed(values: ArrayLike) -> list[Any]:
    """With None for what is not a finite number."""
    array = np.asarray(values)
    finite = np.isfinite(array)
    listed: list[Any] = (array if finite.all() else np.where(finite, array, np.array(None))).tolist()
    return listed


def _point(point: ArrayLike) -> str:
    numbers = np.ravel(point)
    if len(numbers) > _MOST_LISTED:
        return f"{coordinates(numbers, 4)} in {len(numbers):,} variables"
    return f"({', '.join(numeral(each, 4) for each in numbers)})"
