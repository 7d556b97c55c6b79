"""Marks for a class. Each answer is replayed from the teacher's files, and only its free settings are believed."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import unquote

from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.homework.assignment import Answer, Assignment
from descentlab.experiment.homework.found_links import find_links
from descentlab.experiment.homework.goals import Judgement, judge_for_marks
from descentlab.experiment.homework.submissions import Submission
from descentlab.experiment.homework.variants import student_key
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE
from descentlab.experiment.settings.parameter_types import write_number
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.experiment.storage.links import read_link
from descentlab.experiment.storage.records import as_cell
from descentlab.numerals import in_a_sentence
from descentlab.problems import BadInput, quoted
from descentlab.tasks.pausable import Task, share

Column = tuple[str, int]  # a lesson's name and a part
_MOST_NAMED = 5


class HandedIn(NamedTuple):
    place: str
    student: str  # as typed
    assignment: Assignment
    answer: Answer

    @property
    def key(self) -> str:
        return student_key(self.student)

    @property
    def column(self) -> Column:
        return self.assignment.lesson.name, self.assignment.part


@dataclass
class Marking:
    lessons: Mapping[str, Lesson]
    names: dict[str, str] = field(default_factory=dict)  # by each student's key
    answers: dict[str, list[HandedIn]] = field(default_factory=lambda: defaultdict(list))  # likewise, in order
    points: dict[tuple[str, Column], float] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    _judged: dict[tuple[object, ...], Judgement | BadInput] = field(default_factory=dict)
    _experiment: Experiment = field(default_factory=lambda: Experiment(MOST_STEPS_ON_PAGE))  # slow to make anew

    @property
    def columns(self) -> list[Column]:
        return [(name, part) for name, lesson in self.lessons.items() for part in lesson.parts_with_tasks]

    @property
    def full_marks(self) -> float:
        return float(sum(self.lessons[name].step[part - 1].task.points for name, part in self.columns))

    def read(self, submissions: Iterable[Submission]) -> None:
        """An answer in a student's own hand-in is never replaced from one that names several students."""
        found = [list(self._answers_in(submission)) for submission in submissions]
        named = [{each.key: each.student for each in answers} for answers in found]
        alone = (answers for answers, students in zip(found, named, strict=True) if len(students) == 1)
        own = {(each.key, each.column) for answers in alone for each in answers}
        for answers, students in zip(found, named, strict=True):
            if len(students) > 1 and len(found) > 1:
                self._note(answers[0].place, f"It holds the answers of several students: {_some(students.values())}.")
            for each in answers:
                if len(students) > 1 and (each.key, each.column) in own:
                    whose = f"{each.student}'s answer to {_title(each.column)}"
                    self._note(each.place, f"{whose} is left out, as they handed in one themselves.")
                else:
                    self.answers[each.key].append(each)
        self.names = dict(sorted(self.names.items()))

    def leave_out_unanswered_lessons(self) -> None:
        """A course's folder also holds last week's sheet, and lectures with a task in them."""
        answered = {each.column[0] for answers in self.answers.values() for each in answers}
        if answered and (others := [name for name in self.lessons if name not in answered]):
            self._note(_some(others), "Left out of the marks, as nobody handed in an answer.")
            self.lessons = {name: lesson for name, lesson in self.lessons.items() if name in answered}

    def enrol(self, roster: Sequence[str]) -> None:
        """Its order and spelling are the marks'. Anyone else who handed in comes after."""
        enrolled: dict[str, str] = {}
        for name in roster:
            if student_key(name) in enrolled:
                self._note(name, "The roster has this name twice, so they share one row.")
            enrolled.setdefault(student_key(name), name)
        absent = {key: name for key, name in enrolled.items() if key not in self.names}
        for name in absent.values():
            self._note(name, "On the roster, but no answer with this name was found.")
        others = {key: name for key, name in self.names.items() if key not in enrolled}
        for key, name in others.items():
            near = get_close_matches(key, absent, n=1, cutoff=0.7) if len(others) * len(absent) < 10**5 else []
            self._note(name, f"Not on the roster.{f' Is it {absent[near[0]]}?' if near else ''}")
        self.names = enrolled | others

    def mark(self) -> Task[None]:
        for index, (key, answers) in enumerate(self.answers.items()):
            yield from share(self._mark_student(key, answers), index, len(self.answers))

    def as_csv(self) -> str:
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerow(["student", *(as_cell(_title(column)) for column in self.columns), "total"])
        for key, name in self.names.items():
            points = [self.points.get((key, column), 0) for column in self.columns]
            writer.writerow([as_cell(name), *(write_number(round(each, 9)) for each in (*points, sum(points)))])
        return text.getvalue()

    def _mark_student(self, key: str, answers: list[HandedIn]) -> Task[None]:
        name = self.names[key]
        if len(places := dict.fromkeys(each.place for each in answers)) > 1:
            self._note(name, f"Handed in more than once, and the last answer to each task counts: {_some(places)}.")
        for column in self.columns:
            given = [each for each in answers if each.column == column]
            if not given:
                continue
            last = given[-1]
            judged = yield from self._judge(last)
            where = f"{name}, {_title(column)}"
            if isinstance(judged, BadInput):
                self._note(where, f"No mark for the answer in {last.place}. {judged}")
            elif judged.is_borderline:
                self._note(where, f"{judged.words} The mark is given.")
            self.points[key, column] = worth = last.assignment.exercise.points * _is_met(judged)
            if earlier := next((each for each in reversed(given) if each.answer != last.answer), None):
                before = earlier.assignment.exercise.points * _is_met((yield from self._judge(earlier)))
                change = f"The mark goes from {before:g} to {worth:g}." if before != worth else "The mark is the same."
                self._note(where, f"The last answer, in {last.place}, replaces one in {earlier.place}. {change}")
        tried = {each.column for each in answers}
        begun = {lesson for lesson, _ in tried}
        if missing := [_title(column) for column in self.columns if column[0] in begun and column not in tried]:
            self._note(name, f"No answer to {_some(missing)}.")

    def _judge(self, handed_in: HandedIn) -> Task[Judgement | BadInput]:
        assignment, answer = handed_in.assignment, handed_in.answer
        if (key := (assignment, *answer.items())) not in self._judged:
            try:
                assignment.apply(answer, self._experiment)
                self._judged[key] = yield from judge_for_marks(assignment, self._experiment)
            except BadInput as problem:
                self._judged[key] = problem
        return self._judged[key]

    def _answers_in(self, submission: Submission) -> Iterator[HandedIn]:
        place, links = submission.place, list(dict.fromkeys(reversed(list(find_links(submission.text)))))[::-1]
        if not links:
            self._note(place, submission.fault or "It holds no answer.")
        for query, is_guessed in links:
            try:
                yield self._answer(place, query)
            except BadInput as problem:
                self._note(place, f"An answer is left out. {problem}")
            if is_guessed:
                self._note(place, f"A link seems to go on past a gap, and is read as ending …{unquote(query)[-30:]}.")

    def _answer(self, place: str, query: str) -> HandedIn:
        given, problems = read_link(query)
        for problem in problems:
            raise problem
        student = VIEWING["student"].read(given.pop("student", ""))
        if not student_key(student):
            raise BadInput("student", "The link does not say whose it is.")
        self.names.setdefault(student_key(student), student)
        name, part = given.get("lesson", "").strip().lower(), VIEWING["part"].read(given.get("part", 1))
        if name not in self.lessons:
            raise BadInput("lesson", f"{quoted(name)} is not one that is being marked.")
        if part not in self.lessons[name].parts_with_tasks:
            raise BadInput("part", f"Part {part} of {name} is not a task.")
        assignment = self.lessons[name].assignment(part, student)
        assert assignment
        free, _, refused = assignment.sort({key: value for key, value in given.items() if key not in VIEWING})
        if refused:
            ignored = _some(problem.setting for problem in refused)
            self._note(f"{student}, {_title((name, part))}", f"Ignored in {place}, as the task fixes it: {ignored}.")
        return HandedIn(place, student, assignment, assignment.opening | free)

    def _note(self, where: str, what: str) -> None:
        """A file's name is someone else's text, and must not steer the terminal."""
        self.problems.append("".join(each if each.isprintable() else " " for each in f"{where}: {what}"))


def _is_met(judged: Judgement | BadInput) -> bool:
    return isinstance(judged, Judgement) and judged.is_met


def _title(column: Column) -> str:
    return f"{column[0]} part {column[1]}"


def _some(names: Iterable[str]) -> str:
    return in_a_sentence(names, most=_MOST_NAMED, comma="; ")  # a name may hold a comma
