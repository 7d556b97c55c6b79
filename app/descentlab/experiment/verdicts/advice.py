"""What would mend a run, found by trying it: each piece of advice reports a rerun with one setting changed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from descentlab.experiment.verdicts.causes import no_minimum
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.judging.level_spots import reach_in
from descentlab.mathematics.judging.trends import FAR, boxes_away
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.mathematics.running.single import descend
from descentlab.numerals import coordinates, counted, numeral, rounded, told_apart
from descentlab.problems import BadInput
from descentlab.tasks.pausable import Task, share

_LOOK_AHEAD_STEPS = 3_000
_RERUN_MICROSECONDS = 25_000  # as estimated from the loss, so that every machine gives the same advice
_FAILURES = (Outcome.DIVERGED, Outcome.UNDEFINED, Outcome.UNBOUNDED)


class Advice(NamedTuple):
    sentence: str
    settings: Mapping[str, Any]  # the change that was tried


class _Change(NamedTuple):
    words: str  # how a sentence on it begins
    settings: Mapping[str, Any]


def needs_advice(run: Run) -> bool:
    has_a_start = np.isfinite(run.loss[0]) and np.isfinite(run.gradient_norm[0])
    has_a_goal = run.outcome is not Outcome.UNFINISHED or not no_minimum(run)
    is_over = run.outcome in (Outcome.MINIMUM, Outcome.UNBOUNDED, Outcome.STOPPED_EARLY)
    return bool(not is_over and has_a_start and has_a_goal)


def advise(run: Run) -> Task[list[Advice]]:
    """What going on would show, and the one other change that helped most, if any did."""
    if not needs_advice(run):
        return []
    changes, found = list(_changes(run)), []
    if longer := _longer(run):
        sequel = yield from share(_rerun(run, longer.settings), 0, len(changes) + 1)
        if sequel and (words := _what_follows(run, sequel)):
            found.append(Advice(f"{longer.words}, {words}.", longer.settings))
    better = []
    for index, change in enumerate(changes, 1):
        rerun = yield from share(_rerun(run, change.settings), index, len(changes) + 1)
        with np.errstate(all="ignore"):
            helps = rerun is not None and _improves(run, rerun)
        if rerun and helps:
            better.append((_rank(rerun), index, Advice(f"{change.words}, {_result(run, rerun)}.", change.settings)))
    return found + [advice for *_, advice in sorted(better)[:1]]


def _affordable_steps(run: Run) -> int:
    objective, recipe = run.objective, run.recipe
    operations = (
        objective.function.cost / 500 + (recipe.batch or 0) / 50 if objective.rows else objective.function.cost / 15
    )
    if objective.dimension > 2:  # such a gradient is many small array operations, whatever their size
        operations += 20 * bool(objective.rows) + objective.dimension**recipe.method.matrix_power / 1000
    return int(_RERUN_MICROSECONDS / ((3 + operations) * (10 if recipe.method.searches else 1)))


def _longer(run: Run) -> _Change | None:
    recipe = run.recipe
    if run.outcome is not Outcome.UNFINISHED or run.stopped_by != "budget" or recipe.schedule == "cosine":
        return None  # a cosine schedule is stretched by a larger budget, so that is another run
    steps = min(max(4 * recipe.steps, _LOOK_AHEAD_STEPS), _affordable_steps(run) // 100 * 100)
    return _Change(f"Given {steps:,} steps", {"steps": steps}) if steps >= 2 * recipe.steps > 0 else None


def _changes(run: Run) -> Iterator[_Change]:
    recipe, method, rows = run.recipe, run.recipe.method, run.objective.rows
    if run.outcome in (Outcome.SADDLE, Outcome.MAXIMUM, Outcome.LEVEL_SPOT):
        nudge = reach_in(run.objective.scale) * np.resize([0.5, 0.25], run.objective.dimension)
        start = tuple(rounded(each, 6) for each in run.path[0] + nudge)
        yield _Change(f"From {coordinates(start, 6) if len(start) < 5 else 'a start nearby'}", {"start": start})
        return
    if recipe.weight_decay:
        yield _Change("Without weight decay", {"weight_decay": 0.0})
    if run.outcome is Outcome.HELD_BY_DECAY:
        return
    if run.stopped_by == recipe.stop != "budget":
        yield _Change("Without the stopping rule", {"stop": "budget"})
        return
    if run.outcome is not Outcome.NOISE_FLOOR:  # there it goes without saying
        if recipe.sigma:
            yield _Change("Without noise", {"sigma": 0.0})
        if recipe.draws_rows(rows):
            yield _Change("With all the rows in each batch", {"batch": rows})
    elif rows and recipe.draws_rows(rows):
        yield _Change(f"With batches of {(size := min(4 * recipe.batch_at(0), rows)):,}", {"batch": size})
    if "beta" in method.settings and recipe.beta > 0.5:
        beta = 0.9 if recipe.beta > 0.94 else 0.5
        yield _Change(f"With β = {beta}", {"beta": beta})
    if method.has_eta:
        factors = (1 / 3, 1 / 30, 1 / 1000) if run.outcome in _FAILURES else (1 / 3, 1 / 10, 3)
        etas = [rounded(recipe.eta * factor, 1) for factor in factors]
        usual = rounded(suggested(run.objective, method)["eta"], 2)
        for eta in etas + [usual] * (not min(etas) <= usual <= max(*etas, recipe.eta)):
            if 1e-120 <= eta <= 1e120:
                yield _Change(f"With η = {numeral(eta)}", {"eta": eta})
    if recipe.schedule not in ("constant", "grow-batch"):
        yield _Change("Without the schedule", {"schedule": "constant"})
    elif not recipe.is_scheduled and not method.searches and run.outcome not in _FAILURES:
        yield _Change("With η decaying on the cosine schedule", {"schedule": "cosine"})
    if recipe.clip is not None:
        yield _Change("Without clipping", {"clip": "off"})


def _rerun(run: Run, settings: Mapping[str, Any]) -> Task[Run | None]:
    changed: dict[str, Any] = {name: None if value == "off" else value for name, value in settings.items()}
    changed |= {"eta_of_k": None} if "eta" in changed else {}
    start, recipe = changed.pop("start", tuple(run.path[0])), replace(run.recipe, **changed)
    steps = min(recipe.steps, _affordable_steps(run))
    if steps < recipe.steps and (recipe.schedule == "cosine" or run.outcome not in _FAILURES):
        return None
    try:
        return (yield from descend(run.objective, replace(recipe, steps=steps), start))
    except BadInput:  # a student's rule may fail under settings that it was never given
        return None


def _what_follows(run: Run, sequel: Run) -> str:
    match sequel.outcome:
        case Outcome.MINIMUM:
            return _result(run, sequel)
        case Outcome.DIVERGED:
            return "it diverges"
        case Outcome.UNBOUNDED:
            return "it falls without limit"
        case Outcome.CYCLING:
            return "it ends in a cycle"
    return ""


def _late_loss(run: Run) -> float:
    """A run that bounces or is noisy can end low by luck, so its last quarter is averaged."""
    late = run.loss[3 * run.steps // 4 :]
    with np.errstate(all="ignore"):
        has_settled = run.stopped_by != "budget" and run.outcome is not Outcome.NOISE_FLOOR
        return float(late[-1] if has_settled or (np.diff(late) <= 0).all() else late.mean())


def _improves(run: Run, rerun: Run) -> bool:
    before, after = _late_loss(run), _late_loss(rerun)
    if rerun.outcome is Outcome.MINIMUM:
        return bool(rerun.loss[-1] < max(run.loss[-1], before) or run.outcome in _FAILURES)
    if (
        rerun.outcome in (Outcome.DIVERGED, Outcome.UNDEFINED, Outcome.SADDLE, Outcome.MAXIMUM)
        or not max(after, rerun.loss[-1]) < run.loss[0]
    ):
        return False
    if rerun.outcome is not Outcome.UNBOUNDED and boxes_away(run.objective, rerun.path[-1], run.path[0]) > FAR:
        return False  # out there a low loss may be mere rounding
    if run.outcome in _FAILURES:  # shorter steps may only put off leaving the domain
        return run.outcome is Outcome.DIVERGED and rerun.outcome is not Outcome.CYCLING
    lowest = run.objective.lower_bound.value
    halves_the_gap = after - lowest < (before - lowest) / 2
    goes_further = before - after > max(abs(run.loss[0] - before) / 5, abs(before) / 100)
    return bool(rerun.loss[-1] < run.loss[-1] and (halves_the_gap or goes_further))


def _rank(rerun: Run) -> tuple[bool, float]:
    arrives = rerun.outcome is Outcome.MINIMUM
    return not arrives, rerun.steps if arrives and rerun.stopped_by != "budget" else _late_loss(rerun)


def _result(run: Run, rerun: Run) -> str:
    is_cut_short = rerun.stopped_by == "budget" and rerun.steps < run.recipe.steps
    if rerun.outcome is Outcome.MINIMUM and not is_cut_short:
        # A cosine schedule spans the budget, so whoever typed the number of steps would get another run.
        if rerun.stopped_by == "budget" or rerun.recipe.schedule == "cosine":
            return "it ends at a minimum"
        return f"it reaches a minimum in {counted(rerun.steps, 'step')}"
    if rerun.outcome is Outcome.UNBOUNDED:
        return "it falls without limit"
    (theirs, quantity), (ours, _) = measured(rerun), measured(run)
    if run.outcome is Outcome.NOISE_FLOOR and rerun.stopped_by == "budget":
        late = (series[3 * (len(series) - 1) // 4 :].mean() for series in (theirs, ours))
        return f"that average is {told_apart(*late)[0]}"
    last = told_apart(theirs[-1], ours[-1])[0]
    return f"{quantity} is {last} at step {rerun.steps:,}" if is_cut_short else f"{quantity} ends at {last}"


def measured(run: Run) -> tuple[Array, str]:
    """The numbers that a sentence on progress speaks of, and their name."""
    return (run.loss, "the loss") if run.gap is None else (run.gap, "f − f*")
