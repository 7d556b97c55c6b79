"""Whether the numbers in an exported JSON file are those that its settings give.

Processors round differently, so the numbers are compared within a tolerance, and only for as long as the run itself is
steady enough for that: a chaotic one turns a difference in the last digit into another path.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from descentlab.experiment.results import Comparison, Result
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.running.single import descend
from descentlab.numerals import counted, numeral
from descentlab.problems import BadInput
from descentlab.tasks.pausable import finish

TOLERANCE = 1e-6
# Of the start, relatively: far more than rounding, and far less than the tolerance.
_NUDGES = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]]) * np.array([[1e-13], [1e-12], [1e-11], [1e-10]])
_COLUMNS = ("path", "loss", "gradient_norm")  # the path takes one for each variable

Standing = Literal["agrees", "sensitive", "differs"]


@dataclass(frozen=True)
class Agreement:
    """True unless some number differs by more than rounding can explain."""

    standings: tuple[Standing, ...]  # one for each run
    sentences: tuple[str, ...]

    def __bool__(self) -> bool:
        return "differs" not in self.standings

    def __repr__(self) -> str:
        return "\n".join(self.sentences)


class _Record(NamedTuple):
    numbers: Array  # one row for each iterate
    steps: Any
    fit: Array | None  # w and b in the data's units

    @classmethod
    def of(cls, record: Mapping[str, Any], variables: int) -> "_Record":
        numbers = np.column_stack([np.array(record[name], dtype=float) for name in _COLUMNS])
        fit = None
        if "fit" in record:
            named = record["fit"]
            values = (
                [*dict(named["parameters"]).values()] if "parameters" in named else np.append(named["w"], named["b"])
            )
            fit = np.array(values, dtype=float).reshape(variables)
        return cls(numbers.reshape(len(numbers), variables + 2), record["steps"], fit)


def agreement(comparison: Comparison, content: bytes) -> Agreement:
    """`comparison` was made from the settings in `content`."""
    saved = json.loads(content)
    try:
        records = saved.get("runs", [saved])
        pairs = [
            (run, _Record.of(record, run.objective.dimension)) for run, record in zip(comparison, records, strict=True)
        ]
    except (KeyError, TypeError, ValueError, OverflowError):
        raise BadInput("file", "It does not hold a path and losses for each of its runs. Export it again.") from None
    standings, sentences = zip(*(_judge(*pair) for pair in pairs), strict=True)
    return Agreement(standings, sentences)


def _judge(run: Result, record: _Record) -> tuple[Standing, str]:
    recorded, steps, fit = record
    if not len(recorded) or steps != len(recorded) - 1:
        return "differs", f"{run.name} differs: the file's count of steps is not that of its own path."
    if fit is not None:
        first, last = _finite(run.experiment.loaded.in_data_units(recorded[[0, -1], : len(fit)].T).T)
        if _apart(np.array([first, last]), np.array([first, fit]), len(fit)).any():
            what = "w and b" if run.objective.variables == ("w", "b") else "parameters"
            return "differs", f"{run.name} differs: the file's fitted {what} are not where its own path ends."
    made = _numbers(run)
    if (step := _first_difference(made, recorded)) is None:
        within = f"to within {numeral(TOLERANCE)}"
        return "agrees", f"{run.name} agrees with the file {within}, over {counted(run.steps, 'step')}."
    if step and any(each is not None and each <= step for each in _differences_when_nudged(run, made)):
        why = "After that it cannot be checked, since rounding alone changes this run by more."
        return "sensitive", f"{run.name} agrees with the file up to step {step - 1:,} of {run.steps:,}. {why}"
    if step >= min(len(made), len(recorded)):
        return "differs", f"{run.name} differs: it takes {counted(run.steps, 'step')}, and the file has {steps:,}."
    column = int(_apart(made, recorded, run.objective.dimension)[step].argmax())
    here, there = (numeral(each[step, column], 8) for each in (made, recorded))
    name = _COLUMNS[max(0, column - run.objective.dimension + 1)]
    return "differs", f"{run.name} differs at step {step:,}: {name} is {here}, and the file has {there}."


def _numbers(run: Run) -> Array:
    return _finite(np.column_stack([run.path, run.loss, run.gradient_norm]))


def _finite(numbers: Array) -> Array:
    """As in the file, all that is not finite is NaN."""
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _apart(made: Array, other: Array, variables: int) -> Array:
    """For the steps that both have, which numbers are further apart than the tolerance.

    It is relative to the number or, if that is larger, to its value at the start, since a quantity that has fallen to
    nothing keeps the rounding of its early steps. The coordinates share the size of the point.
    """
    made, other = made[: len(other)], other[: len(made)]
    size = np.nan_to_num(abs(made))
    size[:, :variables] = size[:, :variables].max(axis=1, keepdims=True)
    with np.errstate(over="ignore"):
        close = abs(made - other) <= TOLERANCE * np.maximum(size, size[0])
    return np.asarray(~(close | (np.isnan(made) & np.isnan(other))))


def _first_difference(made: Array, other: Array) -> int | None:
    (steps,) = np.nonzero(_apart(made, other, made.shape[1] - 2).any(axis=1))
    return int(steps[0]) if len(steps) else None if len(made) == len(other) else min(len(made), len(other))


def _differences_when_nudged(run: Run, made: Array) -> Iterator[int | None]:
    start = run.path[0]
    for nudge in _NUDGES:
        nudged = start + np.resize(nudge, len(start)) * (start if start.any() else run.objective.scale.sides[0])
        yield _first_difference(made, _numbers(finish(descend(run.objective, run.recipe, tuple(nudged)))))
