"""A student's answers to tasks. The browser keeps a copy, which is judged again whenever it comes back."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.homework.assignment import Answer, Assignment
from descentlab.experiment.homework.goals import Judgement, judge
from descentlab.experiment.homework.variants import student_key
from descentlab.problems import BadInput
from descentlab.tasks.pausable import Task


@dataclass
class Attempts:
    """At one task. To go on trying things after meeting the goal must not cost the mark."""

    latest: Answer
    best: Answer | None = None  # the latest that met the goal
    is_met: bool = False
    is_judged: bool = False

    @property
    def to_hand_in(self) -> Answer:
        return self.best or self.latest

    def note(self, is_latest_met: bool) -> None:
        self.is_judged = True
        if is_latest_met:
            self.best, self.is_met = self.latest, True

    def judge(self, assignment: Assignment) -> Task[None]:
        if self.best and not self.is_met:
            self.is_met = yield from _meets(assignment, self.best)
            self.best = self.best if self.is_met else None
        if not self.is_judged:
            self.note((yield from _meets(assignment, self.latest)))


class Answers:
    """One student's, in one lesson."""

    def __init__(self, lesson: Lesson, student: str) -> None:
        self.lesson, self.student = lesson, student
        self.attempts: dict[int, Attempts] = {}
        self.is_restored = False  # the browser has said what it holds, so it may be told what to hold
        self.judged: tuple[Assignment, Answer, Judgement] | None = None  # the latest on the screen

    @property
    def owner(self) -> str:
        return owner_of(self.lesson, self.student)

    def counts(self, part: int) -> bool:
        """Without a name, a task that varies is nobody's."""
        return bool(self.student or not self.lesson.step[part - 1].task.vary)

    def attempt(self, assignment: Assignment, answer: Answer) -> None:
        if before := self.attempts.get(assignment.part):
            if before.latest != answer:
                before.latest, before.is_judged = answer, False
        elif answer != assignment.opening and self.counts(assignment.part):
            self.attempts[assignment.part] = Attempts(answer)

    def saved(self) -> dict[str, str]:
        """One entry for each task, so that two tabs on two tasks do not overwrite each other."""
        return {self._entry(part): json.dumps([each.latest, each.best]) for part, each in self.attempts.items()}

    def restore(self, saved: Mapping[str, str], open_part: int | None = None) -> None:
        """What is on the screen stays the latest attempt. Anything unreadable is passed over."""
        for part in filter(self.counts, self.lesson.parts_with_tasks):
            with suppress(KeyError, ValueError, TypeError, RecursionError):
                latest, best = json.loads(saved[self._entry(part)])
                stored = Attempts(self._checked(part, latest), self._checked(part, best) if best else None)
                if (own := self.attempts.get(part)) and part == open_part:
                    own.best = own.best or stored.best
                elif not own or (own.latest, own.best) != (stored.latest, stored.best):
                    self.attempts[part] = replace(stored, best=stored.best or (own.best if own else None))

    def judge_all(self) -> Task[None]:
        for part, attempts in list(self.attempts.items()):
            yield from attempts.judge(self.assignment(part))

    def assignment(self, part: int) -> Assignment:
        assignment = self.lesson.assignment(part, self.student)
        assert assignment
        return assignment

    def links(self) -> list[str]:
        return [
            self.assignment(part).link(self.attempts[part].to_hand_in, self.student) for part in sorted(self.attempts)
        ]

    def _entry(self, part: int) -> str:
        return f"{self.lesson.name}/{part}"

    def _checked(self, part: int, answer: object) -> Answer:
        assignment = self.assignment(part)
        if not (isinstance(answer, dict) and all(isinstance(text, str) for text in answer.values())):
            raise TypeError(answer)
        return assignment.answer_in(assignment.experiment(answer))


class Homework:
    """All the answers given during one visit."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, str], Answers] = {}
        self.forgotten: list[str] = []  # for the browser: the beginnings of the names of entries to remove

    def of(self, lesson: Lesson, student: str) -> Answers:
        answers = self._answers.setdefault((owner_of(lesson, student), lesson.name), Answers(lesson, student))
        answers.student = student  # as it was last typed
        return answers

    def adopt(self, lesson: Lesson, student: str) -> None:
        """What was answered before a name was given is this student's, and not left for the next one."""
        if nameless := self.of(lesson, "").attempts:
            own = self.of(lesson, student)
            own.attempts = nameless | own.attempts
            del self._answers[owner_of(lesson, ""), lesson.name]
            self.forgotten.append(f"{owner_of(lesson, '')}{lesson.name}/")

    def left_behind(self, own: Answers) -> Answers | None:
        """Those given in this visit under another name, while this name has none."""
        others = (each for each in reversed(self._answers.values()) if each.lesson is own.lesson and each.student)
        return next((each for each in others if each.attempts), None) if own.student and not own.attempts else None

    def clear(self, lesson: Lesson, student: str) -> None:
        """In all the lessons of the course."""
        owner = owner_of(lesson, student)
        self._answers = {key: answers for key, answers in self._answers.items() if key[0] != owner}
        self.forgotten.append(owner)


def owner_of(lesson: Lesson, student: str) -> str:
    """None begins with another."""
    return json.dumps([lesson.course, student_key(student)])


def _meets(assignment: Assignment, answer: Answer) -> Task[bool]:
    try:
        return (yield from judge(assignment, assignment.experiment(answer))).is_met
    except BadInput:
        return False
