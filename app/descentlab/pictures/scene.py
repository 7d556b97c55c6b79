"""What every picture is drawn from, and what a view gives back."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeAlias

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.run_names import short_names
from descentlab.experiment.settings.viewing import Viewing
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.plane import Plane, Slice
from descentlab.mathematics.losses.principal import Projection, project
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Chart, Flipbook, Mark
from descentlab.pictures.charts.palette import run_color
from descentlab.pictures.slicing import SlicedRun, caption, slice_for
from descentlab.tasks.pausable import Task, finish
from descentlab.tasks.session_cache import SessionCache

_MOST_LISTED = 3


@dataclass(frozen=True, eq=False)
class Scene:
    experiment: Experiment
    viewing: Viewing
    runs: Sequence[Run]
    playhead: int = 0
    aspect: float = 1.2  # the landscape's width over its height
    cache: SessionCache = field(default_factory=SessionCache)  # outlives the scene, for one visitor
    on_slice: Slice | None = None  # if it is at hand, or must hold still; otherwise it is fitted to the runs
    is_rough: bool = False  # a costly landscape may be coarse for now
    shows_ends: bool = False  # as during a drag, so a fitted model is needed only at each run's first and last steps

    @property
    def objective(self) -> Objective:
        return self.experiment.objective

    @property
    def is_sliced(self) -> bool:
        return self.objective.dimension > 2

    @property
    def is_finished(self) -> bool:
        return all(run.is_finished for run in self.runs)

    @cached_property
    def plane(self) -> Plane:
        if not self.is_sliced:
            return self.experiment.loaded.plane
        return self.on_slice or finish(slice_for(self.experiment, self.runs, self.cache))

    @property
    def window(self) -> Window:
        """The part of the plane that is in the picture."""
        window: Window = self.experiment.window
        return self.plane.window if window == self.experiment.loaded.plane.window else window

    def projection(self, index: int) -> Task[Projection]:
        """A run's place on the plane at every step."""
        run, plane = self.runs[index], self.plane
        if not self.is_sliced:
            return Projection(plane.places_of(run.path.T), 1.0)
        return (yield from self.cache.shared(f"places {index}", (run, plane), partial(project, run.path, plane)))

    @property
    def slice_caption(self) -> str:
        if not isinstance(self.plane, Slice):
            return ""
        whose = f"the path of {self.names[self.selected]}" if len(self.runs) > 1 else ""
        return caption(self.objective, self.plane, finish(self.projection(self.selected)).share, whose)

    @property
    def listed_variables(self) -> list[int]:
        """In the readout and the table: all of a few. Of more, the two that the slice lies along, or the first two."""
        if self.objective.dimension <= _MOST_LISTED:
            return list(range(self.objective.dimension))
        return list(self.experiment.sliced_variables or (0, 1))

    @property
    def run_for_readout(self) -> Run | SlicedRun:
        if not isinstance(self.plane, Slice):
            return self.run
        return SlicedRun(self.run, self.plane, self.listed_variables, finish(self.projection(self.selected)).places)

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
        is_mixed = isinstance(self.plane, Slice) and not self.plane.variables
        return list(self.plane.names) if is_mixed else self._with_units(self.plane.names)

    @property
    def variable_names(self) -> list[str]:
        return self._with_units(self.objective.variables)

    def _with_units(self, names: Sequence[str]) -> list[str]:
        """Standardizing also centres the feature, so it changes the intercept as well as the slope."""
        return [f"{name} (standardized)" if self.experiment.loaded.units else name for name in names]

    def look_of(self, run: int) -> int:
        return self.experiment.look_of(run)

    def color_of(self, run: int) -> str:
        return run_color(self.look_of(run))

    @property
    def color(self) -> str:
        """The selected run's."""
        return self.color_of(self.selected)

    @property
    def drawing_order(self) -> list[int]:
        """The runs' indices, the selected one last so that it lies on top."""
        return sorted(range(len(self.runs)), key=lambda index: index == self.selected)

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
