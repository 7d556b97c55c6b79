"""Moving through lessons. A step is two stops: its question, and then its answer."""

from collections.abc import Mapping
from typing import Any

from descentlab.experiment.course.lessons import lessons, lessons_by_level
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.session.actions.registry import action
from descentlab.session.session import Session
from descentlab.session.task_changes import resume_task

_DISPLAY = ("theme", "present", "hide", "relief", "wide")


@action
def open_lesson(session: Session, name: str, part: int = 1, revealed: bool = False) -> None:
    _load(session, name, part)
    if not session.assignment and (revealed or not session.is_asking):
        reveal(session)


@action
def reveal(session: Session, at: int | None = None) -> None:
    """The runs play, unless they are to pause at a step. Runs that the visitor changed give way to the lesson's."""
    if session.has_left_the_step:
        _load(session, session.viewing.lesson, session.viewing.part)
    pause = _set_by_step(session).get("at") if at is None else at
    session.viewing.revealed, session.cue = True, "play" if pause is None else VIEWING["at"].read(pause)


@action
def lesson_forward(session: Session) -> None:
    """A move from wherever the session is, so that quick presses of a clicker add up."""
    if not (lesson := session.lesson):
        return
    if session.is_asking:
        reveal(session)
    elif session.viewing.part < len(lesson.step):
        open_lesson(session, lesson.name, session.viewing.part + 1)
    elif following := lesson_after(lesson.name):
        open_lesson(session, following)
    else:
        close_lesson(session)


@action
def lesson_back(session: Session) -> None:
    if not (session.lesson and session.lesson_step):
        return
    if session.lesson_step.ask and session.viewing.revealed:
        open_lesson(session, session.lesson.name, session.viewing.part)
    elif session.viewing.part > 1:
        open_lesson(session, session.lesson.name, session.viewing.part - 1, revealed=True)


@action
def close_lesson(session: Session) -> None:
    """The experiment stays, to go on with. A task's does not, since the open page would give its answer away."""
    if session.assignment:
        session.open("", theme=session.viewing.theme, present=session.viewing.present)
    session.viewing.param.update(lesson="", part=1, revealed=False, student="")


@action
def restore_answers(session: Session, owner: str, lesson: str, saved: Mapping[str, str]) -> None:
    """What the browser has kept. By the time that it comes, the page may have moved on."""
    if session.assignment and (answers := session.answers).owner == owner and answers.lesson.name == lesson:
        is_untried = session.viewing.part not in answers.attempts
        answers.restore(saved, session.viewing.part)
        answers.is_restored = True
        if is_untried:
            resume_task(session)
            session.record(is_undoable=False)


@action
def bring_answers(session: Session) -> None:
    """From the name that was in the box before, which may have been a slip."""
    if session.assignment and (earlier := session.homework.left_behind(session.answers)):
        session.answers.restore(earlier.saved())
        resume_task(session)


@action
def clear_answers(session: Session) -> None:
    """The name goes too, and so does all that Undo could bring back."""
    if session.lesson and session.assignment:
        session.homework.clear(session.lesson, session.viewing.student)
        session.viewing.student = ""
        _load(session, session.lesson.name, session.viewing.part)
        session.forget_history()


def lesson_after(name: str) -> str | None:
    """A teacher's last lesson does not lead on to the first built-in one."""
    menu = [lesson for level in lessons_by_level().values() for lesson in level]
    names = [*(lesson.name for lesson in menu if lesson.course == lessons()[name].course), None]
    return names[names.index(name) + 1]


def _load(session: Session, name: str, part: int) -> None:
    """The step's own settings replace the visitor's. How the page is displayed stays, unless a step speaks of it."""
    if assignment := session.assignment:
        session.viewing.hide = {*session.viewing.hide.split()} - {*assignment.viewing.hide.split()}
    kept = {each: getattr(session.viewing, each) for each in _DISPLAY if each not in _set_by_step(session)}
    session.open("", lesson=name, part=part, student=session.viewing.student)
    session.viewing.param.update(**{each: value for each, value in kept.items() if each not in _set_by_step(session)})
    session.match_tab_and_theory()


def _set_by_step(session: Session) -> dict[str, Any]:
    """A task hides parts as well as the visitor's, not instead of them."""
    settings = session.lesson.settings_at(session.viewing.part) if session.lesson else {}
    return {name: settings[name] for name in settings if not (session.assignment and name == "hide")}
