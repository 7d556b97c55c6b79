"""The lessons' menu, and the open lesson's text."""

from functools import lru_cache, partial

from descentlab.experiment.course.lessons import Lesson, lessons, lessons_by_level
from descentlab.session.actions.lessons import lesson_after
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.markup import render
from descentlab.session.parts.prose import prose
from descentlab.session.session import Session


def lesson_parts(session: Session) -> Parts:
    lesson = session.lesson
    state = session.viewing.part, session.is_asking, session.is_covered, session.has_left_the_step
    return prefixed(
        "html", lessons=_menu((*lessons().values(),), lesson), lesson=_strip(lesson, *state) if lesson else ""
    )


# Both are asked for again at every move of a drag.
@lru_cache(maxsize=32)
def _menu(_offered: tuple[Lesson, ...], current: Lesson | None) -> str:
    """`_offered` keys the cache, since a folder may add lessons."""
    return render("regions/lessons", levels=lessons_by_level(), current=current)


@lru_cache(maxsize=128)
def _strip(lesson: Lesson, part: int, asking: bool, covered: bool, changed: bool) -> str:
    state = {"part": part, "asking": asking, "covered": covered, "changed": changed}
    written = partial(prose, has_mathematics=lesson.has_mathematics)
    return render("regions/lesson", lesson=lesson, prose=written, is_last=not lesson_after(lesson.name), **state)
