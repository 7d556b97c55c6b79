"""Lessons: the files in `lessons/`, and the settings that each step stands for."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from descentlab.experiment.course.toml_files import CourseFile, format_of, name_in_links
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.homework.exercise import Exercise
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE, SETTINGS, suggested_setting
from descentlab.experiment.settings.file_keys import Key, Keys, list_of, of_kind, raise_any, text
from descentlab.experiment.settings.parameter_types import Switch
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.experiment.storage.links import read_link, write_run
from descentlab.experiment.storage.migrations import from_format_1
from descentlab.locations import LESSONS
from descentlab.problems import BadInput, collecting, quoted, suggestion

if TYPE_CHECKING:
    from descentlab.experiment.homework.assignment import Assignment

MOST_LESSON_STEPS = 20
_NO_LEVEL, _OWN = "More lessons", "This course"
_PLACE = ("lesson", "part")
_STEP_SETTINGS = tuple(name for name in (*SETTINGS, "vs", *VIEWING) if name not in (*_PLACE, "student"))
_USUAL_KEYS = {"question": "ask", "predict": "ask", "answer": "notice", "text": "notice", "url": "link"}
_AUTHORS_SCREEN = ("theme", "present", "student")  # a copied link holds them by the way
_FORMAT_IN_LINK = re.compile(r"(?<![^?&;\s])v=([0-9])(?![^&#\s])")
# What TOML makes of "$\beta$", "$\frac12$", "$\theta$", "$\rho$" and "$\nabla$" between double quotes.
_SWALLOWED_COMMAND = re.compile(r"\$[^$]*?(?<![\n\t])([\b\f\t\r][a-z]|\nabla)[^$]*\$")


class Step(Keys):
    required = ("notice",)
    notice = Key(None, text(600, may_be_empty=False))
    ask = Key("", text(600))
    try_ = Key("", text(400))
    cover = Switch(True, "Cover", "Keep the runs out of sight until the question is answered.")
    link = Key("", text())
    settings = Key({}, partial(of_kind, dict))
    task = Key(None, Exercise.of)

    @property
    def texts(self) -> dict[str, str]:
        return {"ask": self.ask, "notice": self.notice, "try": self.try_}

    @classmethod
    def advice_on(cls, key: str) -> str:
        if usual := _USUAL_KEYS.get(key.lower()):
            return f"Did you mean {usual}?"
        tables = {"settings": _STEP_SETTINGS, "task": Exercise.names()}
        return _move_into([f"{table} = {{ … }}" for table, keys in tables.items() if key in keys])


class Lesson(CourseFile):
    course = ""  # tells one teacher's folder from another; the built-in lessons have none
    required = ("step",)
    step = Key(None, list_of(Step.of))
    summary = Key("", text(160))
    level = Key("", text(40))
    settings = Key({}, partial(of_kind, dict))

    @classmethod
    def advice_on(cls, key: str) -> str:
        if key in Step.names():
            return "Put a line [[step]] above it."
        # [[steps]] is far likelier than a misplaced number of steps.
        return _move_into(["[settings]"] if key in _STEP_SETTINGS and key != "steps" else [])

    @property
    def has_mathematics(self) -> bool:
        """In format 1 a dollar sign was only a dollar sign."""
        return bool(self.format > 1)

    @property
    def parts_with_tasks(self) -> list[int]:
        return [part for part, step in enumerate(self.step, 1) if step.task]

    def assignment(self, part: int, student: str) -> "Assignment | None":
        """The step's task, if it is one, as this student has it."""
        if not self.step[part - 1].task:
            return None
        from descentlab.experiment.homework.assignment import assignment_for  # which most visits never need

        return assignment_for(self, part, student)

    def settings_at(self, part: int) -> dict[str, Any]:
        """All that a step sets, as the text that a link would hold. Parts count from 1."""
        step = self.step[part - 1]
        # The layers are migrated together, in the format of the one that names the surface, so the link is read bare.
        bare = read_link(_FORMAT_IN_LINK.sub("", step.link))[0]
        linked = {name: value for name, value in bare.items() if name not in (*_PLACE, *_AUTHORS_SCREEN)}
        settings = _laid_over(_laid_over(_as_text(self.settings), linked), _as_text(step.settings))
        stated = _names_surface(linked) and not _names_surface(step.settings) and _FORMAT_IN_LINK.search(step.link)
        return from_format_1(settings) if (int(stated[1]) if stated else self.format) == 1 else settings


def _move_into(tables: list[str]) -> str:
    return f"Move it into {' or '.join(tables)}." if tables else ""


@cache
def lessons() -> dict[str, Lesson]:
    """A teacher's folder adds to this."""
    return Lesson.all_in(LESSONS)


def lessons_by_level() -> dict[str, list[Lesson]]:
    """The menu. Levels come in the order of their first lessons, and are matched in any letter case.

    A teacher's lessons come first, and under headings of their own, so that a copy is not taken for its original.
    """
    built_in = {lesson.level.casefold() for lesson in lessons().values() if not lesson.course}
    headings: dict[str, str] = {}
    menu: dict[str, list[Lesson]] = {}
    for lesson in sorted(lessons().values(), key=lambda lesson: not lesson.course):
        level = lesson.level.strip() or (_OWN if lesson.course else _NO_LEVEL)
        if lesson.course and level.casefold() in built_in:
            level = _OWN
        menu.setdefault(headings.setdefault(level.casefold(), level), []).append(lesson)
    return menu


def with_lesson(given: Mapping[str, Any]) -> tuple[dict[str, Any], list[BadInput]]:
    """A link's settings laid over those of the lesson step that it names, and any problem with that name."""
    rest = {name: value for name, value in given.items() if name not in _PLACE}
    if not (name := str(given.get("lesson", "")).strip().lower()):
        return rest, []
    if name not in lessons():
        by_title = {name_in_links(lesson.title): lesson.name for lesson in lessons().values()}
        meant = suggestion(by_title.get(name_in_links(name), name), lessons())
        return rest, [BadInput("lesson", f"There is none called {quoted(name)}. {meant}")]
    lesson, problems = lessons()[name], []
    try:
        if (part := VIEWING["part"].read(given.get("part", 1))) > len(lesson.step):
            raise BadInput("part", f"This lesson has parts 1 to {len(lesson.step)}.")
    except BadInput as problem:
        part, problems = 1, [problem]
    student = ""
    with collecting(problems):
        student = VIEWING["student"].read(rest.pop("student", None) or "")
    place = {"lesson": name, "part": part} | ({"student": student} if student else {})
    if assignment := lesson.assignment(part, student):
        settings, refused = assignment.opened_with(rest)
        return settings | place, problems + refused
    return _laid_over(lesson.settings_at(part), rest) | place, problems


def _laid_over(base: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Settings that name a surface start afresh. So a copied address, which leaves out what is off, stands alone."""
    return dict(given) if _names_surface(given) else {**base, **given}


def _names_surface(given: Mapping[str, Any]) -> bool:
    return bool(given.keys() & {"surface", "formula"})


def _as_text(settings: Mapping[str, Any]) -> dict[str, Any]:
    def written(value: Any) -> str:
        if isinstance(value, dict):
            return write_run({name: str(each) for name, each in value.items()})
        return ",".join(map(str, value)) if isinstance(value, list) else str(value)

    return {
        name: [*map(written, value if isinstance(value, list) else [value])] if name == "vs" else written(value)
        for name, value in settings.items()
    }


def checked_lesson(table: Mapping[str, Any], path: Path, faulty_surfaces: Collection[str] = ()) -> Lesson:
    """Raises `Faults` unless every step opens on the page without a problem.

    A step on one of `faulty_surfaces` cannot be opened to find out, and is not to blame for that.
    """
    title = name_in_links(path.name).replace("-", " ").strip().capitalize() or "Lesson"
    lesson = Lesson.at(path, {"title": title, **table, "format": format_of(table)})
    if not 1 <= len(lesson.step) <= MOST_LESSON_STEPS:
        raise_any([BadInput("step", f"A lesson has from 1 to {MOST_LESSON_STEPS} steps, not {len(lesson.step)}.")])
    raise_any({str(fault): fault for fault in _faults(lesson, faulty_surfaces)}.values())
    return lesson


def _faults(lesson: Lesson, faulty_surfaces: Collection[str]) -> Iterator[BadInput]:
    for part, step in enumerate(lesson.step, 1):
        here = f"step {part}, "
        for key, words in step.texts.items():
            if lesson.has_mathematics and _SWALLOWED_COMMAND.search(words):
                yield BadInput(here + key, "Double quotes swallow a formula's backslashes. Use 'single quotes'.")
        yield from (BadInput(f"{here}link", problem.reason) for problem in read_link(step.link)[1])
        if step.link and not read_link(step.link)[0].keys() - _PLACE:
            yield BadInput(f"{here}link", "It holds no settings. Press Copy link on the page, and paste that here.")
        problems = list(_setting_faults(settings := lesson.settings_at(part), faulty_surfaces))
        if step.task and not problems and name_in_links(settings.get("surface", "")) not in faulty_surfaces:
            from descentlab.experiment.homework.faults import exercise_faults

            yield from (
                BadInput(here + each.setting, each.reason, each.column) for each in exercise_faults(lesson, part)
            )
        for problem in problems:
            is_shared = problem.setting in lesson.settings.keys() - step.settings.keys() and not step.link
            key = f"{'' if is_shared else here}settings, {problem.setting}"
            yield BadInput(key, problem.reason, problem.column)


def _setting_faults(given: Mapping[str, Any], faulty_surfaces: Collection[str]) -> Iterator[BadInput]:
    for name in (name for name in given if name not in _STEP_SETTINGS):
        misplaced = "Move it above the line that opens the settings." if name in Step.names() else ""
        yield BadInput(name[:40], f"There is no such setting. {misplaced or suggested_setting(name, _STEP_SETTINGS)}")
    rest, refused = Viewing().take({name: value for name, value in given.items() if name in _STEP_SETTINGS})
    yield from refused
    if name_in_links(given.get("surface", "")) not in faulty_surfaces:
        yield from Experiment(MOST_STEPS_ON_PAGE).update(rest)
