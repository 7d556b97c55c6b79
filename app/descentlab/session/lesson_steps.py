"""Comparing a visitor's experiment with the one that a lesson's step opens on."""

from functools import cache
from typing import Any

from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.experiment import OF_THE_PICTURE, Experiment
from descentlab.experiment.settings.viewing import Viewing
from descentlab.experiment.surface_change import REPLACING
from descentlab.mathematics.losses.window import Window


def has_runs_of_step(experiment: Experiment, lesson: Lesson, part: int) -> bool:
    return _deciding(experiment) == _deciding_at(lesson, part)


def window_of_step(experiment: Experiment, lesson: Lesson, part: int) -> Window | None:
    """The window that the step gives, for as long as its surface stays."""
    if "window" not in lesson.settings_at(part) or experiment.objective.home:
        return None
    step = _experiment_at(lesson, part)
    is_same_surface = all(getattr(step, name) == getattr(experiment, name) for name in (*REPLACING, "slice"))
    return Window(*step.window) if is_same_surface else None


def _deciding(experiment: Experiment) -> dict[str, Any]:
    return experiment.stated() | dict.fromkeys((*OF_THE_PICTURE, "home"))


@cache
def _experiment_at(lesson: Lesson, part: int) -> Experiment:
    """Shared by all visitors, so only to be read."""
    return Experiment.of(Viewing().take(lesson.settings_at(part))[0])


@cache
def _deciding_at(lesson: Lesson, part: int) -> dict[str, Any]:
    return _deciding(_experiment_at(lesson, part))
