"""Warnings about a teacher's files, which load but may not do what was meant."""

from collections.abc import Iterator, Sequence

import click

from descentlab.experiment.course.lessons import Lesson, lessons
from descentlab.problems import quoted


def warn_about_course(among: Sequence[Lesson] | None = None) -> bool:
    """On standard error, and by default about the loaded folder's lessons. Returns whether there was any warning.

    They are no bad input, since a search that finds no answer proves nothing, and a backslash may be meant.
    """
    among = [lesson for lesson in lessons().values() if lesson.course] if among is None else among
    doubts = [doubt for lesson in among for doubt in _doubts_about_tex(lesson)]
    if any(lesson.parts_with_tasks for lesson in among):
        from descentlab.experiment.homework.review import review

        doubts += review(among)
    for doubt in doubts:
        click.echo(f"Warning: {doubt}", err=True)
    return bool(doubts)


def _doubts_about_tex(lesson: Lesson) -> Iterator[str]:
    from descentlab.session.parts.prose import not_typeset

    for part, step in enumerate(lesson.step, 1):
        for key, words in step.texts.items():
            if not (tex := next(not_typeset(words, lesson.has_mathematics), None)):
                continue
            if not lesson.has_mathematics:
                yield f"{lesson.name}: Its TeX is shown as typed. To typeset it, begin the file with format = 2."
                return
            mend = "Check its commands and braces, and write it as $x$, with no space just inside the dollar signs."
            yield f"{lesson.name}, step {part}, {key}: {quoted(tex)} is shown as typed. {mend}"
