"""The lessons' menu, and the open lesson's text."""

from collections.abc import Iterator
from functools import lru_cache, partial

from descentlab.experiment.course.lessons import Lesson, lessons, lessons_by_level
from descentlab.mathematics.running.run import Run
from descentlab.session.actions.lessons import lesson_after
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.markup import render
from descentlab.session.parts.prose import prose
from descentlab.session.session import Session


def lesson_parts(session: Session) -> Parts:
    """During a task they include controls, which replace the usual ones."""
    lesson = session.lesson
    parts = prefixed("html", lessons=_menu((*lessons().values(),), lesson), lesson=_strip_of(session))
    if not (assignment := session.assignment):
        return parts | prefixed("html", student="", task="") | {"homework": None}
    from descentlab.session.parts.homework import progress_parts, task_controls  # which most visits never need

    forgotten: Parts = {"forgottenAnswers": [*session.homework.forgotten]}
    return parts | task_controls(session, assignment) | progress_parts(session, assignment) | forgotten


def feedback_parts(session: Session, run: Run) -> Iterator[float | Parts]:
    """During a task, whether this run meets its goal."""
    if assignment := session.assignment:
        from descentlab.session.parts.homework import judging, progress_parts

        yield from judging(session, assignment, run)
        yield progress_parts(session, assignment) | prefixed("html", lesson=_strip_of(session))


def _strip_of(session: Session) -> str:
    if not (lesson := session.lesson):
        return ""
    state = session.viewing.part, session.is_asking, session.is_covered, session.has_left_the_step
    met = [part for part, each in session.answers.attempts.items() if each.is_met] if session.assignment else []
    return _strip(lesson, *state, session.viewing.student, tuple(met))


# Both are asked for again at every move of a drag.
@lru_cache(maxsize=32)
def _menu(_offered: tuple[Lesson, ...], current: Lesson | None) -> str:
    """`_offered` keys the cache, since a folder may add lessons."""
    return render("regions/lessons", levels=lessons_by_level(), current=current)


@lru_cache(maxsize=128)
def _strip(
    lesson: Lesson, part: int, asking: bool, covered: bool, changed: bool, student: str, met: tuple[int, ...]
) -> str:
    state = {"part": part, "asking": asking, "covered": covered, "changed": changed, "met": met, "student": student}
    written = partial(prose, has_mathematics=lesson.has_mathematics)
    context = {"assignment": lesson.assignment(part, student), "is_last": not lesson_after(lesson.name)}
    return render("regions/lesson", lesson=lesson, prose=written, **context, **state)
