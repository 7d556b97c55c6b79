"""Changes to a session while a homework task is open, when only the task's free settings may move."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from descentlab.experiment.experiment import OF_THE_PICTURE, Experiment
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.problems import BadInput, collecting

if TYPE_CHECKING:
    from descentlab.experiment.homework.assignment import Assignment
    from descentlab.session.session import Session


def change_task(
    session: "Session", assignment: "Assignment", given: Mapping[str, Any]
) -> tuple[Mapping[str, Any], list[BadInput]]:
    """Returns the free settings among those given, and what was refused."""
    free, looks, problems = assignment.sort(given)
    student = looks.pop("student", None)
    picture, refused = session.viewing.take(looks)
    problems += refused + (session.experiment.update(picture) if picture else [])
    session.match_tab_and_theory(keep_tab="view" in looks)
    with collecting(problems):
        if free:
            _set_answer(session.experiment, assignment, assignment.answer_in(session.experiment) | free)
        if student is not None:
            _change_student(session, assignment, VIEWING["student"].read(student))
    return free, problems


def resume_task(session: "Session") -> None:
    """Go back to the student's latest attempt, if there is one."""
    if (assignment := session.assignment) and (attempts := session.answers.attempts.get(assignment.part)):
        _set_answer(session.experiment, assignment, attempts.latest)


def _change_student(session: "Session", assignment: "Assignment", student: str) -> None:
    """The task opens afresh, since each student has their own variant."""
    viewing = session.viewing
    if student == viewing.student:
        return
    if not viewing.student:
        session.homework.adopt(assignment.lesson, student)
    session.open("", **viewing.stated() | {"lesson": viewing.lesson, "part": viewing.part, "student": student})


def _set_answer(experiment: Experiment, assignment: "Assignment", answer: Mapping[str, Any]) -> None:
    """The view holds still, unless the answer changes what the surface's own window is."""
    before = experiment.snapshot()
    assignment.apply(answer, experiment)
    experiment.inherit(before)
    if experiment.loaded.plane.window == before.loaded.plane.window:
        experiment.param.update({name: before.shared[name] for name in OF_THE_PICTURE})
