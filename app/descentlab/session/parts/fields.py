"""A setting as a control on the page."""

from dataclasses import dataclass
from typing import Any

from descentlab.experiment.settings.declarations import PER_RUN, SETTINGS
from descentlab.experiment.settings.packed_points import MOST_SPELLED_OUT
from descentlab.experiment.settings.parameter_types import Expression
from descentlab.experiment.settings.per_run import IDENTITY, settings_in_use
from descentlab.mathematics.methods.draws import SAMPLINGS
from descentlab.mathematics.methods.schedules import SCHEDULES
from descentlab.mathematics.running.stopping import STOPPING_RULES
from descentlab.pictures.update_rule import rule_lines
from descentlab.session.drafts import Draft
from descentlab.session.parts.sliders import Slider, slider_for
from descentlab.session.session import Session

_OPTIONS: dict[str, dict[str, Any]] = {"schedule": SCHEDULES, "stop": STOPPING_RULES}
_ALWAYS_OPEN = ("schedule", "warmup", "clip", "weight_decay")  # off rather than ignored


@dataclass(frozen=True)
class Field:
    session: Session
    name: str

    @property
    def setting(self) -> Any:  # a Setting is a descriptor, which mypy would try to call here
        return SETTINGS[self.name]

    @property
    def value(self) -> object:
        if self.name == "start":
            return self.session.experiment.starts()[self.session.selected]
        return getattr(self.session.holder_of(self.name), self.name)

    @property
    def draft(self) -> Draft | None:
        return None if self.ignored else self.session.drafts.get(self.session.holder_of(self.name), self.name)

    @property
    def text(self) -> str:
        return SETTINGS[self.name].write(self.value)

    @property
    def is_spelled_out(self) -> bool:
        """The start has few enough numbers to be typed."""
        return self.session.experiment.objective.dimension <= MOST_SPELLED_OUT

    @property
    def is_fixed(self) -> bool:
        """By a task."""
        assignment = self.session.assignment
        return assignment is not None and self.name not in assignment.exercise.free

    @property
    def number(self) -> float:
        setting, value = self.setting, self.value
        assert isinstance(value, str | float | int)
        if isinstance(setting, Expression):
            return setting.value_of(value, self.session.experiment.objective.facts.constants)
        return float(value)

    @property
    def varies(self) -> bool:
        """It is an expression in the step, and `number` is its first value."""
        return self.name == "eta" and bool(self.session.experiment.recipe(self.session.selected).eta_of_k)

    @property
    def equations(self) -> list[str]:
        """Of the method."""
        experiment = self.session.experiment
        objective = experiment.objective
        return rule_lines(experiment.recipe(self.session.selected), objective.variables, objective.letter)

    @property
    def slider(self) -> Slider:
        return slider_for(self.session, self.name)

    @property
    def options(self) -> dict[str, str]:
        if self.name == "sampling":
            return SAMPLINGS
        if self.name not in _OPTIONS:
            return {name: name for name in self.setting.options()}
        lacking = () if self.session.experiment.objective.held_out else ("holdout",)
        return {name: option.label for name, option in _OPTIONS[self.name].items() if name not in lacking}

    @property
    def ignored(self) -> bool:
        experiment = self.session.experiment
        run = experiment.runs[self.session.selected]
        if self.name in _ALWAYS_OPEN:
            return bool(run.method.searches)
        if self.name == "tol":
            return bool(experiment.stop in ("budget", "holdout"))
        if self.name == "sampling":
            return not experiment.recipe(self.session.selected).draws_rows(experiment.objective.rows)
        return self.name in PER_RUN.keys() - IDENTITY and self.name not in settings_in_use(run, experiment.objective)
