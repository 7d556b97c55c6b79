"""The page during a task: controls for the free settings alone, how near the goal is, and handing in."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import Any

from descentlab.experiment.catalogue import shaping_settings
from descentlab.experiment.homework.assignment import Assignment, short_name
from descentlab.experiment.homework.goals import goal_in_words, judge
from descentlab.experiment.settings import per_run
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.parameter_types import Real
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.run import Run
from descentlab.session.answers import Attempts
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.fields import Field
from descentlab.session.parts.markup import render
from descentlab.session.parts.prose import prose
from descentlab.session.session import Session


def task_controls(session: Session, assignment: Assignment) -> Parts:
    """They take the place of the usual ones, so what is put away is not in the page at all."""
    experiment, free = session.experiment, assignment.exercise.free
    is_open = session.answers.counts(assignment.part)
    context = {
        "session": session,
        "experiment": experiment,
        "objective": experiment.objective,
        "viewing": session.viewing,
        "assignment": assignment,
        "recipes": experiment.recipes(),
        "field": partial(Field, session),
        "METHODS": METHODS,
        "to_set": [name for name in free if name not in ("method", "start") and is_open],
        "fixed": _fixed_in_words(session, assignment),
    }
    own = {name: render("regions/task_controls", name, **context) for name in ("surface", "method", "sliders", "tabs")}
    needs = {"start": "start" in free and is_open} | {aid: assignment.allows(aid) for aid in ("theory", "exports")}
    empty = ["data", "more", "runs", *(region for region, is_kept in needs.items() if not is_kept)]
    viewing = deepcopy(session.viewing)  # a key goes with its control
    viewing.hide = [*viewing.hide.split(), "surface", "runs", *({"method", "eta", "start"} - {*free})]
    viewing.theory = False  # so that the key for the tabs goes through the task's
    keys = render("regions/keys", **context | {"viewing": viewing, "PLAIN_VIEWS": assignment.views})
    return prefixed("html", **own, **dict.fromkeys(empty, ""), keys=keys)


def progress_parts(session: Session, assignment: Assignment) -> Parts:
    answers, lesson = session.answers, assignment.lesson
    judged_for, judged_answer, judgement = answers.judged or (None, None, None)
    answer, attempts = assignment.answer_in(session.experiment), answers.attempts.get(assignment.part)
    met = [part for part, each in answers.attempts.items() if each.is_met]
    context: dict[str, Any] = {
        "field": partial(Field, session),
        "student": answers.student,
        "left_behind": session.homework.left_behind(answers),
        "step": session.lesson_step,
        "is_open": answers.counts(assignment.part),
        "goal": goal_in_words(assignment),
        "judgement": judgement if judged_for is assignment else None,
        "is_current": judged_answer == answer,
        "is_solved": assignment.part in met,
        "kept": _in_words(attempts.best) if attempts and attempts.best and attempts.best != answer else "",
        "points": {part: lesson.step[part - 1].task.points for part in lesson.parts_with_tasks},
        "met": met,
        "tried": answers.attempts,
        "prose": lambda words: prose(assignment.filled_in(words, answers.student), lesson.has_mathematics),
    }
    name = re.sub(r"[^\w]+", "-", f"{lesson.name} {answers.student}").strip("-")
    return prefixed("html", **{block: render("regions/task", block, **context) for block in ("student", "task")}) | {
        "homework": {
            "owner": answers.owner,
            "lesson": lesson.name,
            "saved": answers.saved() if answers.is_restored else None,
            "heading": f"{lesson.title}: the answers of {answers.student}",
            "links": answers.links(),
            "fileName": f"{name}.txt",
        }
    }


def judging(session: Session, assignment: Assignment, run: Run) -> Iterator[float]:
    """The run on the screen, and then any answers that are not judged yet."""
    answers, answer = session.answers, assignment.answer_in(session.experiment)
    if not answers.judged or answers.judged[:2] != (assignment, answer):
        answers.judged = assignment, answer, (yield from judge(assignment, session.experiment, run))
    if answers.judged[2].is_met and answers.counts(assignment.part):  # even with no change, as a variant may be
        answers.attempts.setdefault(assignment.part, Attempts(answer))
    if (attempts := answers.attempts.get(assignment.part)) and attempts.latest == answer:
        attempts.note(answers.judged[2].is_met)
    yield from answers.judge_all()


def _fixed_in_words(session: Session, assignment: Assignment) -> str:
    """The numbers that a student needs to reason with. The surface's, and an η such as 1/L, may be the answer."""
    experiment = session.experiment
    run = experiment.runs[0]
    names = [name for name in per_run.settings_in_use(run, experiment.objective) if getattr(run, name)]
    names += [*shaping_settings(experiment.surface)] * assignment.allows("shape")
    fixed = (name for name in names if isinstance(SETTINGS[name], Real) and name not in assignment.exercise.free)
    unsaid = ["color", *["batch"] * (not experiment.recipe().draws_rows(experiment.objective.rows))]
    return _in_words({name: Field(session, name).text for name in fixed if name not in unsaid})


def _in_words(settings: dict[str, str]) -> str:
    return ", ".join(f"{short_name(name, article='')}\u00a0=\u00a0{text}" for name, text in settings.items())
