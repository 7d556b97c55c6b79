"""Telling a teacher of a task that cannot be met, or is met with no change. It takes many runs, so no page does it."""

import math
import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.homework.assignment import Answer, Assignment, constant_in
from descentlab.experiment.homework.goals import Judgement, judge
from descentlab.experiment.homework.variants import extremes, variant
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.parameter_types import Choice, Real, Switch, Whole
from descentlab.mathematics.formula import evaluate
from descentlab.mathematics.methods.suggestions import suggested
from descentlab.numerals import rounded
from descentlab.problems import BadInput
from descentlab.tasks.pausable import finish

MOST_TRIES = 400
_MOST_STEPS_TRIED = 1_000_000  # in all, so that long runs get fewer tries
_FEWEST_TRIES = 30
_SAMPLE_STUDENTS = ("1", "2", "3", "4")
_DECADES = 3  # searched on each side of a usual value


def review(to_review: Iterable[Lesson]) -> list[str]:
    """A line for each doubt."""
    return [
        f"{lesson.name}, step {part}, task: {doubt}"
        for lesson in to_review
        for part in lesson.parts_with_tasks
        for doubt in _doubts(lesson, part)
    ]


def _doubts(lesson: Lesson, part: int) -> Iterator[str]:
    """At the ends of the ranges and at a few points between. Each kind of doubt is told once."""
    vary = lesson.step[part - 1].task.vary
    between = [variant(vary, lesson.name, part, student) for student in _SAMPLE_STUDENTS if vary]
    assignments = [Assignment(lesson, part, drawn) for drawn in (*extremes(vary), *between)]
    if easy := next((each for each in assignments if _tried(each, {}).is_met), None):
        yield f"It is met with no change{_where(easy)}. Start from other settings, or tighten the goal."
    known: list[Answer] = []
    for assignment in assignments:
        if assignment.exercise.solution:
            if not (judged := _tried(assignment, stated_solution(assignment))).is_met:
                yield f"Its solution does not meet the goal{_where(assignment)}. {judged.words}"
                return
            continue
        answer, judged, tries = search(assignment, known)
        if not judged.is_met:
            nearest = f"The nearest of {tries:,} tries was {_listed(answer)}. {judged.words}"
            mend = "Loosen the goal or, if you know an answer, give it as solution."
            yield f"It seems that it cannot be met{_where(assignment)}. {nearest} {mend}"
            return
        known.insert(0, answer)


def stated_solution(assignment: Assignment) -> Answer:
    """The teacher may use the constants where a student may not."""

    def written(name: str, value: Any) -> str:
        if isinstance(value, str) and isinstance(SETTINGS[name], Real):
            with suppress(BadInput):  # such as an expression in k, which is tried as it stands
                return repr(evaluate(value, assignment.constants, name))
        return ",".join(map(str, value)) if isinstance(value, list) else str(value)

    return {name: written(name, value) for name, value in assignment.exercise.solution.items()}


def search(assignment: Assignment, known: Iterable[Answer] = ()) -> tuple[Answer, Judgement, int]:
    """The nearest answer found, and the tries taken. They alternate between anywhere and ever nearer the best."""
    base, draws = assignment.experiment({}), random.Random(0)
    found = {name: repr(target) for name, target in assignment.targets.items()}
    for answer in (*(each | found for each in known), assignment.opening | found):
        if (judged := _tried(assignment, answer)).is_met:
            return answer, judged, 1
    sizes = {name: len(base.start) if name == "start" else 1 for name in assignment.exercise.free if name not in found}
    tries = max(_FEWEST_TRIES, min(MOST_TRIES, _MOST_STEPS_TRIED // base.steps)) if sizes else 0
    best, centre = (answer, judged), None
    for count in range(tries):
        reach = 0.3 * 0.01 ** draws.random()
        near = centre if count % 2 and count > tries // 10 else None
        shares: dict[str, list[float]] = {
            name: [min(max(draws.gauss(each, reach), 0), 1) for each in near[name]]
            if near
            else [draws.random() for _ in range(size)]
            for name, size in sizes.items()
        }
        answer = {name: _value_at(base, name, shares[name]) for name in sizes} | found
        if (judged := _tried(assignment, answer)).is_met:
            return answer, judged, count + 2
        if not centre or judged.distance < best[1].distance:
            best, centre = (answer, judged), shares
    return *best, tries + 1


def _tried(assignment: Assignment, answer: Answer) -> Judgement:
    try:
        return finish(judge(assignment, assignment.experiment(answer)))
    except BadInput as problem:
        return Judgement(False, str(problem), (math.inf,) * 9)


def _value_at(base: Experiment, name: str, shares: list[float]) -> str:
    """The value so far along all that a student might try."""
    setting, share = SETTINGS[name], shares[0]
    if name == "start":
        sides = zip(*base.objective.scale, shares, strict=True)
        return ",".join(repr(rounded(low + (high - low) * round(each, 2), 4)) for low, high, each in sides)
    if isinstance(setting, Choice | Switch):
        options = list(setting.options()) if isinstance(setting, Choice) else ["false", "true"]
        return options[min(int(share * len(options)), len(options) - 1)]
    if not isinstance(setting, Real):
        return setting.write(getattr(base, name))
    low, high = setting.bounds
    if high < 1:  # a share such as β, which matters most near 1
        value = 1 - 10 ** (-_DECADES * share)
    elif setting.softbounds and not setting.logarithmic:
        value = setting.softbounds[0] + (setting.softbounds[1] - setting.softbounds[0]) * share
    else:
        usual = suggested(base.objective, base.runs[0].method).get(name) or constant_in(base, name) or 1
        value = usual * 10 ** (_DECADES * (2 * share - 1))
    value = min(max(rounded(value, 4), low), high)
    return setting.write(round(value) if isinstance(setting, Whole) else value)


def _where(assignment: Assignment) -> str:
    return f" in the variant {_listed(assignment.drawn)}" if assignment.drawn else ""


def _listed(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in settings.items())
