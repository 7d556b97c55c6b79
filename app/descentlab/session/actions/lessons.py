"""Moving through lessons. A step is two stops: its question, and then its answer."""

from typing import Any

from descentlab.experiment.course.lessons import lessons_by_level
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.session.actions.registry import action
from descentlab.session.session import Session

_DISPLAY = ("theme", "present", "hide", "relief", "wide")


@action
def open_lesson(session: Session, name: str, part: int = 1, revealed: bool = False) -> None:
    _load(session, name, part)
    if revealed or not session.is_asking:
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
    """The experiment stays, to go on with."""
    session.viewing.param.update(lesson="", part=1, revealed=False)


def lesson_after(name: str) -> str | None:
    names = [*(lesson.name for level in lessons_by_level().values() for lesson in level), None]
    return names[names.index(name) + 1]


def _load(session: Session, name: str, part: int) -> None:
    """The step's own settings replace the visitor's. How the page is displayed stays, unless a step speaks of it."""
    kept = {each: getattr(session.viewing, each) for each in _DISPLAY if each not in _set_by_step(session)}
    session.open("", lesson=name, part=part)
    session.viewing.param.update(**{each: value for each, value in kept.items() if each not in _set_by_step(session)})


def _set_by_step(session: Session) -> dict[str, Any]:
    return session.lesson.settings_at(session.viewing.part) if session.lesson else {}
