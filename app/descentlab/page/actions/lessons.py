"""Moving through lessons. A step is two stops: its question, and then its answer."""

from typing import Any

from descentlab.experiment.lessons import lessons
from descentlab.experiment.viewing import VIEWING
from descentlab.page.actions.registry import action
from descentlab.page.visit import Visit

_OF_THE_ROOM = ("theme", "present", "hide")


@action
def open_lesson(visit: Visit, name: str, part: int = 1, revealed: bool = False) -> None:
    _load(visit, name, part)
    if revealed or not visit.is_asking:
        reveal(visit)


@action
def reveal(visit: Visit, at: int | None = None) -> None:
    """The runs play, unless they are to pause at a step. Runs that the visitor changed give way to the lesson's."""
    if visit.has_left_the_step:
        _load(visit, visit.viewing.lesson, visit.viewing.part)
    pause = _set_by_step(visit).get("at") if at is None else at
    visit.viewing.revealed, visit.cue = True, "play" if pause is None else VIEWING["at"].read(pause)


@action
def lesson_forward(visit: Visit) -> None:
    """A move from wherever the visit is, so that quick presses of a clicker add up."""
    if not (lesson := visit.lesson):
        return
    if visit.is_asking:
        reveal(visit)
    elif visit.viewing.part < len(lesson.step):
        open_lesson(visit, lesson.name, visit.viewing.part + 1)
    elif following := lesson_after(lesson.name):
        open_lesson(visit, following)
    else:
        close_lesson(visit)


@action
def lesson_back(visit: Visit) -> None:
    if not (visit.lesson and visit.lesson_step):
        return
    if visit.lesson_step.ask and visit.viewing.revealed:
        open_lesson(visit, visit.lesson.name, visit.viewing.part)
    elif visit.viewing.part > 1:
        open_lesson(visit, visit.lesson.name, visit.viewing.part - 1, revealed=True)


@action
def close_lesson(visit: Visit) -> None:
    """The experiment stays, to go on with."""
    visit.viewing.param.update(lesson="", part=1, revealed=False)


def lesson_after(name: str) -> str | None:
    names = [*lessons(), None]
    return names[names.index(name) + 1]


def _load(visit: Visit, name: str, part: int) -> None:
    """The step's own settings replace the visitor's. How the room is set up stays, unless a step speaks of it."""
    room = {each: getattr(visit.viewing, each) for each in _OF_THE_ROOM if each not in _set_by_step(visit)}
    visit.open("", lesson=name, part=part)
    visit.viewing.param.update(**{each: value for each, value in room.items() if each not in _set_by_step(visit)})


def _set_by_step(visit: Visit) -> dict[str, Any]:
    return visit.lesson.settings_at(visit.viewing.part) if visit.lesson else {}
