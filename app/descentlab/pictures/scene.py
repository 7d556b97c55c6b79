"""What every picture is drawn from, and what a view gives back."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.run_names import short_names
from descentlab.experiment.settings.viewing import Viewing
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Chart, Flipbook, Mark
from descentlab.tasks.session_cache import SessionCache


@dataclass(frozen=True, eq=False)
class Scene:
    experiment: Experiment
    viewing: Viewing
    runs: Sequence[Run]
    playhead: int = 0
    aspect: float = 1.2  # the landscape's width over its height
    cache: SessionCache = field(default_factory=SessionCache)  # outlives the scene, for one visitor

    @property
    def objective(self) -> Objective:
        return self.experiment.objective

    @property
    def plane(self) -> Plane:
        return self.experiment.loaded.plane

    @property
    def window(self) -> Window:
        """The part of the plane that is in the picture."""
        return self.experiment.window

    @property
    def is_3d(self) -> bool:
        """A curve has no 3D view."""
        return bool(self.viewing.relief) and self.objective.dimension > 1

    @property
    def selected(self) -> int:
        return self.viewing.selected_among(len(self.runs))

    @property
    def run(self) -> Run:
        return self.runs[self.selected]

    @property
    def axis_names(self) -> list[str]:
        return self._with_units(self.plane.names)

    @property
    def variable_names(self) -> list[str]:
        return self._with_units(self.objective.variables)

    def _with_units(self, names: Sequence[str]) -> list[str]:
        """Standardizing also centres the feature, so it changes the intercept as well as the slope."""
        return [f"{name} (standardized)" if self.experiment.loaded.units else name for name in names]

    def look_of(self, run: int) -> int:
        return self.experiment.look_of(run)

    @cached_property
    def names(self) -> list[str]:
        return short_names([run.recipe for run in self.runs], self.objective.rows)


@dataclass(frozen=True, eq=False)
class DrawnView:
    """One view of a scene."""

    charts: Sequence[Chart] = ()  # at most two
    findings: Any = None  # the numbers behind it: the page's template words them, and Python hands them over
    marks: Sequence[Mark] = ()  # drawn on the landscape
    follows_playhead: bool = False

    def laid_on(self, landscape: Chart) -> Chart:
        has_cloud = any(isinstance(mark, Flipbook) for mark in self.marks)  # which the runs would bury
        return replace(landscape, marks=[*landscape.marks, *self.marks], fade=0.3 if has_cloud else 1.0)


DrawingTask: TypeAlias = Generator[float | DrawnView, None, DrawnView]
"""Like `Task[DrawnView]`, but it may also yield a rough view to show in the meantime."""
