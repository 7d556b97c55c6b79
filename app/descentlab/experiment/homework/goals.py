"""Whether an answer meets a task's goal, and how far off it is.

The page and the teacher's computer round differently, and must still agree. So a tie goes to the student, by a slack
far above rounding errors. A chaotic run can outgrow any slack, so runs are repeated from starts that differ by about
a rounding error. The page says "met" only if all of them meet the goal, and the marking if any does.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.homework.assignment import Assignment, constant_in, short_name
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.mathematics.running.single import Descent, descend
from descentlab.numerals import counted, numeral, told_apart
from descentlab.tasks.pausable import Task

SLACK = 1e-9
_NUDGES = (1 + 2**-46, 1 - 2**-46)
_ENDINGS = {  # as a goal, and as a fact
    Outcome.MINIMUM: ("reach a minimum", "reaches a minimum"),
    Outcome.SADDLE: ("stall on a saddle", "stalls on a saddle"),
    Outcome.MAXIMUM: ("stall on a maximum", "stalls on a maximum"),
    Outcome.LEVEL_SPOT: ("stop on a level spot", "stops on a level spot"),
    Outcome.NOISE_FLOOR: ("hover at a noise floor", "hovers at a noise floor"),
    Outcome.HELD_BY_DECAY: ("stop where weight decay holds it", "stops where weight decay holds it"),
    Outcome.STOPPED_EARLY: ("stop early, by the held-out loss", "stops early, by the held-out loss"),
    Outcome.CYCLING: ("cycle for ever", "cycles for ever"),
    Outcome.DIVERGED: ("diverge", "diverges"),
    Outcome.UNBOUNDED: ("fall without limit", "falls without limit"),
    Outcome.UNDEFINED: ("reach a point where the loss is undefined", "reaches a point where the loss is undefined"),
    Outcome.UNFINISHED: ("end unfinished", "ends unfinished"),
}
_BANDS = (1, 0.5, 0.25, 0.1, 0.05, 0.02, 0.01, 1e-3, 1e-4, 1e-5)
_BY_ROUNDING = "Rounding errors decide this run, so another computer may judge it otherwise."


class Judgement(NamedTuple):
    is_met: bool
    words: str
    distance: tuple[float, ...] = ()  # less is nearer, to guide a search
    is_borderline: bool = False


def goal_in_words(assignment: Assignment) -> str:
    exercise, aims = assignment.exercise, []
    if exercise.targets:
        aims.append(f"find {' and '.join(map(short_name, exercise.targets))} to within {_percent(exercise.within)}")
    if assignment.loss_to_beat is not None:
        aims.append(f"get the loss below {numeral(assignment.loss_to_beat, 6)}")
    if exercise.outcome:
        aims.append(_ENDINGS[Outcome(exercise.outcome)][0])
    limits = [counted(most, noun) for noun, most in _limits(assignment).items()]
    if limits and not (exercise.loss or exercise.outcome):
        aims.append("meet the stopping rule")
    words = " and ".join(aims) + (f" in at most {' and '.join(limits)}" if limits else "")
    return f"{words[0].upper()}{words[1:]}."


def judge(assignment: Assignment, experiment: Experiment, shown: Run | None = None) -> Task[Judgement]:
    """As the page does. `shown` is the run on the screen, whose figures the words must not contradict."""
    found = _judge_numbers(assignment, experiment)
    if not assignment.exercise.judges_the_run:
        return found
    plain, *nudged = _trials(experiment)
    ran = _judge_run(assignment, shown or (yield from descend(experiment.objective, *plain)))
    may_be_a_tie = shown and not ran.is_met and plain[0] != shown.recipe
    if may_be_a_tie and _judge_run(assignment, (yield from descend(experiment.objective, *plain))).is_met:
        ran = Judgement(True, "It is a tie, which counts.")
    for trial in nudged if ran.is_met and found.is_met else ():
        if not _judge_run(assignment, (yield from descend(experiment.objective, *trial))).is_met:
            return Judgement(False, f"{_BY_ROUNDING} Find a setting with room to spare.", (0.0,), is_borderline=True)
    return _both(found, ran)


def judge_for_marks(assignment: Assignment, experiment: Experiment) -> Task[Judgement]:
    """Whatever a page has called met is met here."""
    found = _judge_numbers(assignment, experiment)
    if not (found.is_met and assignment.exercise.judges_the_run):
        return found
    first: Run | None = None
    for recipe, start in _trials(experiment):
        run = yield from _until_decided(assignment, Descent(experiment.objective, recipe, start))
        if (ran := _judge_run(assignment, run)).is_met:
            return Judgement(True, _BY_ROUNDING, is_borderline=True) if first else ran
        if first and _is_same(first.loss, run.loss):
            break
        first = first or run
    return ran


def _until_decided(assignment: Assignment, descent: Descent) -> Task[Run]:
    """The page's run, but only until it is past a limit or, where that is all the goal, below the loss."""
    limits, target = _limits(assignment), None if assignment.exercise.outcome else assignment.loss_to_beat
    while True:
        descent.advance()
        run = descent.so_far()
        is_late = any(_taken(run, run.steps)[noun] > most for noun, most in limits.items())
        if run.is_finished or is_late or (target is not None and (run.loss < target).any()):
            return run
        yield descent.fraction


def _is_same(one: Array, other: Array) -> bool:
    """As far as both go, and to well within the slack, so that rounding does not decide this run."""
    return np.allclose(one[: len(other)], other[: len(one)], rtol=SLACK / 10, atol=0)


def _trials(experiment: Experiment) -> list[tuple[Recipe, Point]]:
    """The nudges are factors, so a start on an axis or a diagonal stays on it."""
    recipe, start = experiment.recipe(), experiment.start
    if recipe.stop != "budget":
        recipe = replace(recipe, tol=recipe.tol + SLACK * abs(recipe.tol))
    if not any(start):
        return [(replace(recipe, eta=recipe.eta * factor), start) for factor in (1, *_NUDGES)]
    return [(recipe, tuple(factor * each for each in start)) for factor in (1, *_NUDGES)]


def _both(first: Judgement, second: Judgement) -> Judgement:
    is_met = first.is_met and second.is_met
    words = [each.words for each in (first, second) if each.words and each.is_met == is_met]
    return Judgement(is_met, " ".join(words), first.distance + second.distance)


def _judge_numbers(assignment: Assignment, experiment: Experiment) -> Judgement:
    judged, within = Judgement(True, ""), assignment.exercise.within
    for name, target in assignment.targets.items():
        said = short_name(name, "The ")
        if (value := constant_in(experiment, name)) is None:
            this = Judgement(False, f"{said} should be one number.", (math.inf,))
        elif (error := abs(value - target) / abs(target)) <= within + SLACK:
            this = Judgement(True, f"{said} is within {_percent(within)}.", (0.0,))
        else:
            side = "high" if value > target else "low"
            this = Judgement(False, f"{said} is too {side}, by {_roughly(error, value / target, within)}.", (error,))
        judged = _both(judged, this)
    return judged


def _roughly(error: float, ratio: float, within: float) -> str:
    """An exact error would give the number away at the first try."""
    for factor in (10, 2):
        if ratio > factor or 0 < ratio < 1 / factor:
            return f"more than a factor of {factor}"
    least = max([within, *(band for band in _BANDS if band < error)])
    most = min((band for band in _BANDS if band >= error), default=None)
    return f"between {_percent(least)} and {_percent(most)}" if most else f"more than {_percent(least)}"


def _judge_run(assignment: Assignment, run: Run) -> Judgement:
    """The counts are taken where the loss first gets below its goal or, if an ending is asked for, at the end."""
    exercise, target, last = assignment.exercise, assignment.loss_to_beat, run.steps
    ending, lowest = _ENDINGS[run.outcome][1], float(np.nan_to_num(run.loss, nan=math.inf).min())
    missed, deeds = (math.inf, lowest), []
    if target is not None:
        if not (below := run.loss < target + SLACK * abs(target)).any():
            shown, wanted = told_apart(lowest, target)
            how = "" if run.outcome is Outcome.UNFINISHED else f", and the run {ending}"
            return Judgement(False, f"The run gets the loss down to {shown}, not below {wanted}{how}.", missed)
        deeds.append(f"gets the loss below {numeral(target, 6)}")
        last = last if exercise.outcome else int(below.argmax())
    if exercise.outcome:
        if run.outcome != exercise.outcome:
            wanted = _ENDINGS[Outcome(exercise.outcome)][0]
            return Judgement(False, f"The run {ending} ({counted(run.steps, 'step')}). It should {wanted}.", missed)
        deeds.append(ending)
    if not deeds:
        if run.stopped_by != run.recipe.stop or run.stopped_by == "budget":
            return Judgement(False, f"The run {ending} without meeting the stopping rule.", missed)
        deeds.append("meets the stopping rule")
    limits, taken = _limits(assignment), _taken(run, last)
    counts = " and ".join(_against(taken[noun], most, noun) for noun, most in limits.items())
    excess = max((taken[noun] / most for noun, most in limits.items()), default=0.0)
    return Judgement(excess <= 1, f"The run {' and '.join(deeds)}{counts and f' in {counts}'}.", (excess, lowest))


def _limits(assignment: Assignment) -> dict[str, int]:
    both = {"step": assignment.exercise.steps, "evaluation": assignment.exercise.evaluations}
    return {noun: most for noun, most in both.items() if most}


def _taken(run: Run, step: int) -> dict[str, int]:
    return {"step": step, "evaluation": int(run.evaluations[step])}


def _against(taken: int, most: int, noun: str) -> str:
    return counted(taken, noun) + (f" ({taken - most:,} too many)" if taken > most else "")


def _percent(share: float) -> str:
    return f"{numeral(100 * share)}%"
