"""A task as one student has it. The page and the marking both turn an answer into an experiment here."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from descentlab.experiment.catalogue import shaping_settings
from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.experiment import OF_THE_PICTURE, Experiment
from descentlab.experiment.homework.exercise import Exercise
from descentlab.experiment.homework.variants import variant
from descentlab.experiment.settings import per_run
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE, PER_RUN, SETTINGS
from descentlab.experiment.settings.parameter_types import CONSTANTS, Expression, Real
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.experiment.storage.links import write_link
from descentlab.mathematics.formula import evaluate, names_used
from descentlab.numerals import in_a_sentence, rounded
from descentlab.problems import BadInput, collecting, quoted

Answer: TypeAlias = dict[str, str]  # the free settings, as a link holds them
PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_TEACHERS_VIEWING = ("lesson", "part", "revealed", "run")
_VIEWS_OF_AIDS = {"theory": ("step", "noise", "scaling", "holds"), "maps": ("maps",)}
_OF_CURVATURE = ("sharpness", "directions")  # the loss chart's quantities that show L


@lru_cache(maxsize=256)
def assignment_for(lesson: Lesson, part: int, student: str) -> "Assignment":
    drawn = variant(lesson.step[part - 1].task.vary, lesson.name, part, student)
    return _with_variant(lesson, part, tuple(drawn.items()))


@lru_cache(maxsize=256)
def _with_variant(lesson: Lesson, part: int, drawn: tuple[tuple[str, str], ...]) -> "Assignment":
    return Assignment(lesson, part, dict(drawn))


class Assignment:
    """The free settings are the first run's. Any other runs are there to compare with."""

    def __init__(self, lesson: Lesson, part: int, drawn: Mapping[str, str]) -> None:
        self.lesson, self.part, self.drawn = lesson, part, drawn
        self.exercise: Exercise = lesson.step[part - 1].task
        self._settings = lesson.settings_at(part) | dict(drawn)
        experiment = Experiment(MOST_STEPS_ON_PAGE)
        for problem in experiment.update({name: text for name, text in self._settings.items() if name not in VIEWING}):
            raise problem
        run = experiment.runs[0]
        if not self.allows("expressions"):  # as a starting value, 1/L would tell L
            for name in (name for name in self.exercise.free if _constants_in(name, getattr(run, name, None))):
                setattr(run, name, rounded(_number(experiment, name)))
        self._base, self._snapshot = experiment, experiment.snapshot()
        self.opening = self.answer_in(experiment)
        # Another method or dial would bring its own suggestions.
        self._pinned = per_run.stated(run, experiment.objective) | {"steps": str(experiment.steps)}

    def allows(self, aid: str) -> bool:
        return aid in self.exercise.allow

    @cached_property
    def viewing(self) -> Viewing:
        """The step's own, less what the task puts away."""
        (viewing := Viewing()).take(self._settings)
        viewing.theory &= self.allows("theory")
        return viewing

    @property
    def shows_formula(self) -> bool:
        """A number to find can often be read off it."""
        return self.allows("shape") or not self.exercise.targets

    @property
    def views(self) -> list[str]:
        return ["loss", "table", *(view for aid, views in _VIEWS_OF_AIDS.items() if self.allows(aid) for view in views)]

    @property
    def quantities_put_away(self) -> list[str]:
        """A teacher who opens the step on one means it to be seen."""
        return [] if self.allows("theory") else [each for each in _OF_CURVATURE if each != self.viewing.quantity]

    @cached_property
    def constants(self) -> dict[str, float]:
        """What a goal's expression may use: the surface's constants, its dials and the run's fixed numbers."""
        base = self._base
        names = (*shaping_settings(base.surface), *per_run.settings_in_use(base.runs[0], base.objective))
        fixed = (name for name in names if isinstance(SETTINGS[name], Real) and name not in self.exercise.free)
        numbers = {name: _number(base, name) for name in fixed if name.isalpha()}
        return numbers | base.objective.facts.constants

    @cached_property
    def targets(self) -> dict[str, float]:
        return {name: evaluate(text, self.constants, "find") for name, text in self.exercise.targets.items()}

    @cached_property
    def loss_to_beat(self) -> float | None:
        return evaluate(self.exercise.loss, self.constants, "loss") if self.exercise.loss else None

    def filled_in(self, words: str, student: str) -> str:
        """A step's text, with this variant's number for each `{{name}}`. Those of nobody's variant would mislead."""

        def shown(found: re.Match[str]) -> str:
            text = self.drawn.get(found[1], found[0]).replace("-", "−")
            return "?" if not student else f"({text.replace(',', ', ')})" if "," in text else text

        return PLACEHOLDER.sub(shown, words)

    def answer_in(self, experiment: Experiment) -> Answer:
        return {name: SETTINGS[name].write(_value(experiment, name)) for name in self.exercise.free}

    def link(self, answer: Answer, student: str, viewing: Mapping[str, str] | None = None) -> str:
        """It holds nothing fixed, which would tell the variant. It never ends in a free setting, so that a reader
        of wrapped lines can tell that the last number is whole."""
        place = {"lesson": self.lesson.name, "part": str(self.part)} | ({"student": student} if student else {})
        shown = viewing or {"theory": VIEWING["theory"].write(self.viewing.theory)}
        return write_link(place | answer | {name: shown[name] for name in shown if name not in _TEACHERS_VIEWING})

    def sort(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any], list[BadInput]]:
        """The free settings, those of how the page is looked at, and a refusal of each of the rest."""
        free: dict[str, Any] = {}
        looks: dict[str, Any] = {}
        problems: list[BadInput] = []
        for key, value in given.items():
            if (name := next((each for each in self.exercise.free if each.lower() == key.lower()), None)) is not None:
                free[name] = value
            elif key in VIEWING or key in OF_THE_PICTURE:
                with collecting(problems):
                    self._check_viewing(key, value)
                    looks |= {} if key in _TEACHERS_VIEWING else {key: value}
            elif value is not None:
                name = key if key in (*SETTINGS, "vs") else quoted(key)
                problems.append(BadInput(name, f"This task fixes it. You may change {self.free_in_words}."))
        return free, looks, problems

    @property
    def free_in_words(self) -> str:
        return in_a_sentence(map(short_name, self.exercise.free))

    def _check_viewing(self, name: str, value: Any) -> None:
        if name == "theory" and VIEWING[name].read(value) and not self.allows("theory"):
            raise BadInput(name, "It is put away during this task.")
        if name == "view" and VIEWING[name].read(value) not in self.views:
            raise BadInput(name, "That tab is put away during this task.")
        if name == "quantity" and VIEWING[name].read(value) in self.quantities_put_away:
            raise BadInput(name, "That chart is put away during this task.")

    def confine(self, viewing: Viewing, keep_tab: bool) -> None:
        """However the page came to be looked at, it shows no more than the teacher allows."""
        needs_theory = viewing.view in _VIEWS_OF_AIDS["theory"]
        theory = self.allows("theory") and (viewing.theory or (needs_theory and keep_tab))
        viewing.param.update(
            theory=theory,
            view=viewing.view if viewing.view in self.views and (theory or not needs_theory) else "loss",
            quantity="gap" if viewing.quantity in self.quantities_put_away else viewing.quantity,
            hide=f"{viewing.hide} {self.viewing.hide}",
            run=1,
            revealed=False,
        )

    def apply(self, answer: Mapping[str, Any], experiment: Experiment) -> None:
        """Make `experiment` the task's with this answer, whatever it was before. A bad answer changes nothing."""
        given = {name: answer.get(name, self.opening[name]) for name in self.exercise.free}
        for name, value in given.items():
            self._check_expression(name, SETTINGS[name].read(value))
        before = experiment.snapshot()
        experiment.restore(self._snapshot)
        if problems := experiment.update(self._pinned | given):
            experiment.restore(before)
            raise problems[0]

    def experiment(self, answer: Mapping[str, Any]) -> Experiment:
        self.apply(answer, experiment := Experiment(MOST_STEPS_ON_PAGE))
        return experiment

    def _check_expression(self, name: str, value: Any) -> None:
        if _constants_in(name, value) and not self.allows("expressions"):
            raise BadInput(name, f"{quoted(value)} uses the surface's constants, which this task keeps back.")
        if _letters_in(name, value) - {*CONSTANTS} and not self.allows("schedules"):
            raise BadInput(name, f"{quoted(value)} changes with the step, but this task asks for one number.")

    def opened_with(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], list[BadInput]]:
        """All the settings that a link to this task stands for, and what was left out of it."""
        free, looks, problems = self.sort(given)
        experiment = self._base
        with collecting(problems):
            experiment = self.experiment(free)
        unused = self.answer_in(experiment)  # such as β, while the method has none
        return experiment.stated() | unused | self.viewing.stated_in_link() | {"at": self.viewing.at} | looks, problems


def short_name(setting: str, article: str = "the ") -> str:
    """Its symbol, or else its label after the article."""
    return SETTINGS[setting].symbol or article + str(SETTINGS[setting].label).lower()


def _value(experiment: Experiment, name: str) -> Any:
    return getattr(experiment.runs[0] if name in PER_RUN else experiment, name)


def _number(experiment: Experiment, name: str) -> float:
    setting, value = SETTINGS[name], _value(experiment, name)
    return setting.value_of(value, experiment.objective.facts.constants) if isinstance(setting, Expression) else value


def constant_in(experiment: Experiment, name: str) -> float | None:
    """A setting's number, unless it is off or changes along the run."""
    return None if _letters_in(name, _value(experiment, name)) - {*CONSTANTS} else _number(experiment, name)


def _letters_in(name: str, value: Any) -> frozenset[str]:
    setting = SETTINGS[name]
    is_text = isinstance(setting, Expression) and isinstance(value, str)
    return names_used(value, setting.letters, name) if is_text else frozenset()


def _constants_in(name: str, value: Any) -> frozenset[str]:
    return _letters_in(name, value).intersection(CONSTANTS)
