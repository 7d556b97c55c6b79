"""What an export is made from: finished runs, and how they are to be looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from descentlab.experiment.data import LEFT_BEHIND, with_rows_in_link
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.results import Comparison
from descentlab.experiment.settings.declarations import declared
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.experiment.storage.links import write_link
from descentlab.numerals import counted
from descentlab.pictures.charts.chart import Chart, Dots, Track
from descentlab.pictures.coarse_rows import with_coarse_rows
from descentlab.pictures.exports.captions import Captions
from descentlab.pictures.exports.looks import LOOKS, Layout, read_looks
from descentlab.pictures.fit import fit_picture, model_leads
from descentlab.pictures.framing import frame_start
from descentlab.pictures.landscape import landscape
from descentlab.pictures.scene import DrawnView, Scene
from descentlab.pictures.surface_3d import Surface3D, relief
from descentlab.pictures.views import draft
from descentlab.pictures.views.offers import Unavailable
from descentlab.pictures.views.table import Iterates
from descentlab.problems import BadInput
from descentlab.tasks.pausable import finish
from descentlab.tasks.session_cache import SessionCache

_ASPECT_BESIDE_A_MODEL = 2.3  # of the landscape, which then shares a column with a chart


class Table(NamedTuple):
    caption: str
    iterates: Iterates
    figures: int = 6


@dataclass(frozen=True, eq=False)
class Subject:
    comparison: Comparison
    viewing: Viewing
    layout: Layout
    drafted: DrawnView | None = None  # the open view, if it is already at hand
    cache: SessionCache = field(default_factory=SessionCache)  # shared with the same subject at other steps

    @classmethod
    def of(cls, comparison: Comparison, viewing: Viewing, looks: Mapping[str, Any]) -> "Subject":
        """`looks` are laid over `viewing`, which is left as it is."""
        values = {name: getattr(viewing, name) for name in LOOKS if name in VIEWING} | read_looks(looks)
        layout = Layout(**{name: values.pop(name) for name in declared(Layout) if name in values})
        return cls(comparison, Viewing(**values), layout)

    @property
    def experiment(self) -> Experiment:
        return self.comparison.experiment

    @cached_property
    def scene(self) -> Scene:
        """Framed as the page frames what it opens."""
        scene = Scene(self.experiment.copy(), self.viewing, self.comparison, self.viewing.at, cache=self.cache)
        if self._shows_model and not scene.is_3d:
            scene = replace(scene, aspect=_ASPECT_BESIDE_A_MODEL)
        frame_start(scene.experiment, scene.aspect)
        return scene

    @cached_property
    def drawn(self) -> DrawnView:
        drawn = self.drafted or finish(draft(self.scene))
        if isinstance(drawn.findings, Unavailable):
            raise BadInput("view", drawn.findings.reason)
        return drawn

    @property
    def last_step(self) -> int:
        return max(run.steps for run in self.comparison)

    @property
    def playhead(self) -> int:
        """Of a still figure. At step 0 there is no path to see, so that stands for the whole run."""
        at = min(int(self.viewing.at), self.last_step)
        return at if at or self.drawn.follows_playhead else self.last_step

    def at(self, step: int) -> "Subject":
        """For a view that is drawn afresh at every step."""
        return replace(self, viewing=Subject.of(self.comparison, self.viewing, {"at": step}).viewing, drafted=None)

    @property
    def shows_other_surfaces(self) -> bool:
        """The Scaling chart has ellipses of its own, whatever the experiment's surface is."""
        return bool(self.viewing.view == "scaling" and self.layout.panels != "landscape")

    @cached_property
    def bare_landscape(self) -> Chart | None:
        """Without the view's marks. A view that has no picture of its own keeps the landscape."""
        if self.shows_other_surfaces or (self.layout.panels == "charts" and (self.charts or self.table)):
            return None
        plain, (x, y) = finish(landscape(self.scene)), self.scene.plane.places_of(self.scene.run.path[0])
        start = Dots(x, y, "ink", "start", radius=10, shape="handle")  # on the page it is a control
        return replace(plain, marks=[start, *plain.marks])

    @cached_property
    def landscape(self) -> Chart | None:
        return self.bare_landscape and self.drawn.laid_on(self.bare_landscape)

    @cached_property
    def relief(self) -> Surface3D | None:
        """It takes the landscape's place."""
        return finish(relief(self.scene)) if self.scene.is_3d and self.landscape else None

    @property
    def _shows_model(self) -> bool:
        return self.layout.panels == "all" and not self.shows_other_surfaces and model_leads(self.experiment.loaded)

    @cached_property
    def model(self) -> Chart | None:
        """The fit's chart, where it is the largest picture. It is then not among `charts`."""
        return self._fit if self._shows_model else None

    @cached_property
    def _fit(self) -> Chart | None:
        fit = None if self.shows_other_surfaces else finish(fit_picture(self.scene, self.viewing.at))
        if fit and self.has_own_table and not self.layout.rows:
            fit = with_coarse_rows(fit)
        return fit

    @cached_property
    def charts(self) -> list[Chart]:
        if self.layout.panels == "landscape":
            return []
        return [*([self._fit] if self._fit and not self.model else []), *self.drawn.charts]

    @cached_property
    def table(self) -> Table | None:
        if self.layout.panels == "landscape" or not isinstance(self.drawn.findings, Iterates):
            return None
        scene = self.scene
        caption = f"{scene.names[scene.selected]}: {counted(scene.run.steps, 'step')} in all"
        return Table(caption, self.drawn.findings)

    @property
    def has_own_table(self) -> bool:
        return bool(self.experiment.loaded.shows_own)

    @property
    def stated_with_rows(self) -> dict[str, Any] | None:
        """None if the rows were not asked for, or a link has no room for them."""
        return with_rows_in_link(self.experiment.stated(), self.experiment.loaded.sample) if self.layout.rows else None

    @property
    def link(self) -> str:
        """Nobody sees what a picture carries, so rows are left out even if they came in a link."""
        without = self.experiment.stated() | ({"data": LEFT_BEHIND} if self.has_own_table else {})
        at = {"at": str(self.viewing.at)} if self.viewing.at else {}
        return write_link((self.stated_with_rows or without) | self.viewing.stated_in_link() | at)

    @property
    def shows_runs(self) -> bool:
        """A chart that varies the settings must not be given the legend of the runs."""
        has_tracks = any(isinstance(mark, Track) for chart in self.charts for mark in chart.marks)
        return bool(self.landscape or self.table) or has_tracks

    @cached_property
    def captions(self) -> Captions:
        return Captions(self)
