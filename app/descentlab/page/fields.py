"""A setting as a control on the page."""

from dataclasses import dataclass
from typing import Any

from descentlab.experiment.kinds import Expression
from descentlab.experiment.runs import settings_in_use
from descentlab.experiment.settings import PER_RUN, SETTINGS
from descentlab.mathematics.schedules import SCHEDULES
from descentlab.mathematics.stopping import STOPPING_RULES
from descentlab.page.drafts import Draft
from descentlab.page.sliders import Slider, slider_for
from descentlab.page.visit import Visit

_OPTIONS: dict[str, dict[str, Any]] = {"schedule": SCHEDULES, "stop": STOPPING_RULES}
_ALWAYS_OPEN = ("schedule", "warmup", "clip")  # off rather than ignored


@dataclass(frozen=True)
class Field:
    visit: Visit
    name: str

    @property
    def setting(self) -> Any:  # a Setting is a descriptor, which mypy would try to call here
        return SETTINGS[self.name]

    @property
    def value(self) -> object:
        return getattr(self.visit.holder_of(self.name), self.name)

    @property
    def draft(self) -> Draft | None:
        return None if self.ignored else self.visit.drafts.get(self.visit.holder_of(self.name), self.name)

    @property
    def text(self) -> str:
        return SETTINGS[self.name].write(self.value)

    @property
    def number(self) -> float:
        setting, value = self.setting, self.value
        assert isinstance(value, str | float | int)
        if isinstance(setting, Expression):
            return setting.value_of(value, self.visit.experiment.objective.facts.constants)
        return float(value)

    @property
    def slider(self) -> Slider:
        return slider_for(self.visit, self.name)

    @property
    def options(self) -> dict[str, str]:
        return {name: option.label for name, option in _OPTIONS[self.name].items()}

    @property
    def ignored(self) -> bool:
        experiment = self.visit.experiment
        run = experiment.runs[self.visit.selected]
        if self.name in _ALWAYS_OPEN:
            return bool(run.method.searches)
        if self.name == "tol":
            return bool(experiment.stop == "budget")
        return self.name in PER_RUN and self.name not in settings_in_use(run, experiment.objective)
