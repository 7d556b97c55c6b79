"""What an export is made from: finished runs, and how they are to be looked at."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from descentlab.experiment.catalogue import shaping_settings
from descentlab.experiment.data import LEFT_BEHIND, with_rows_in_link
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.fitted import MOST_LISTED, model
from descentlab.experiment.fitting.curve import read_model
from descentlab.experiment.results import Comparison
from descentlab.experiment.run_names import name_before_a_verb
from descentlab.experiment.settings.declarations import SHARED, declared
from descentlab.experiment.settings.parameter_types import Real
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.experiment.storage.links import write_link
from descentlab.experiment.verdicts.plain import plain_verdict
from descentlab.experiment.verdicts.verdict import Verdict, verdict
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.formula import Formula
from descentlab.numerals import counted, numeral
from descentlab.pictures.charts.chart import Chart, Dots, Track
from descentlab.pictures.coarse_rows import with_coarse_rows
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

MOST_STEPS_WORKED = 100  # of the One step view, in a replay
_ASPECT_BESIDE_A_MODEL = 2.3  # of the landscape, which then shares a column with a chart
_NOT_FOR_A_TITLE = re.compile(r"[\\$@:;#>]|^\s*(?:arg)?\s*min|return", re.IGNORECASE)  # LaTeX, code or an instruction


class Key(NamedTuple):
    """One run's line in the legend."""

    name: str
    verdict: Verdict


class Table(NamedTuple):
    caption: str
    iterates: Iterates
    figures: int = 6


class Patch(NamedTuple):
    """One entry in the key to a map."""

    words: str
    colors: tuple[str, ...]  # a ramp, or a pattern's ground and line
    pattern: str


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
    def _shows_other_surfaces(self) -> bool:
        """The Scaling chart has ellipses of its own, whatever the experiment's surface is."""
        return bool(self.viewing.view == "scaling" and self.layout.panels != "landscape")

    @cached_property
    def bare_landscape(self) -> Chart | None:
        """Without the view's marks. A view that has no picture of its own keeps the landscape."""
        if self._shows_other_surfaces or (self.layout.panels == "charts" and (self.charts or self.table)):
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
        return self.layout.panels == "all" and not self._shows_other_surfaces and model_leads(self.experiment.loaded)

    @cached_property
    def model(self) -> Chart | None:
        """The fit's chart, where it is the largest picture. It is then not among `charts`."""
        return self._fit if self._shows_model else None

    @cached_property
    def _fit(self) -> Chart | None:
        fit = None if self._shows_other_surfaces else finish(fit_picture(self.scene, self.viewing.at))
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
    def own_words(self) -> str:
        """All the text that a user may have written."""
        sample = self.experiment.loaded.sample
        names = [*sample.names, *(sample.labels or ())] if sample else []
        return " ".join([self.title, self.notes, *names, *self.scene.names])

    @property
    def title(self) -> str:
        experiment = self.experiment
        if self._shows_other_surfaces:
            return "Steps against κ"
        if "formula" in (shaping := shaping_settings(experiment.surface)):
            text, function = experiment.formula, experiment.objective.function
            if isinstance(function, Formula) and _NOT_FOR_A_TITLE.search(text):
                text = function.understood
            return text if "=" in text else f"f({', '.join(experiment.objective.variables)}) = {text}"
        sample = experiment.loaded.sample
        columns = f" of {sample.target} on {', '.join(sample.names[:-1])}" if sample else ""
        details = [read_model(experiment.model).understood] if "model" in shaping else []
        details += [f"{experiment.hidden.replace(',', ' + ')} {experiment.activation} units"] * ("hidden" in shaping)
        details += ["standardized"] * bool(sample and experiment.standardize)
        details += [f"{numeral(100 * experiment.holdout)}% held out"] * bool(sample and experiment.holdout)
        for name in shaping:
            if name != "holdout" and isinstance(SHARED[name], Real) and (value := getattr(experiment, name)):
                details.append(f"{str(SHARED[name].label).split()[-1]} = {numeral(value, 4)}".replace("Angle", "angle"))
        return ", ".join([experiment.objective.title + columns, *details])

    @property
    def shows_runs(self) -> bool:
        """A chart that varies the settings must not be given the legend of the runs."""
        has_tracks = any(isinstance(mark, Track) for chart in self.charts for mark in chart.marks)
        return bool(self.landscape or self.table) or has_tracks

    @property
    def mathematics(self) -> list[str]:
        """What the view finds, in lines of plain text. Among several runs, the first line says whose it is."""
        lines: list[str] = getattr(self.drawn.findings, "caption", []) if self.layout.panels != "landscape" else []
        if lines and len(self.comparison) > 1 and self.viewing.view in ("loss", "step"):
            return [f"For {self.keys[self.scene.selected].name}:", *lines]
        return lines

    @property
    def relief_caption(self) -> str:
        return self.relief.mesh.caption if self.relief else ""

    @property
    def slice_caption(self) -> str:
        return self.scene.slice_caption if self.landscape else ""

    def coefficients(self, playhead: int) -> list[str]:
        """Those of a standardized fit are not the slope and intercept of the data, so both pairs are given."""
        loaded = self.experiment.loaded
        names = loaded.objective.variables
        if not (loaded.units and self.shows_runs and len(names) <= MOST_LISTED):
            return []
        lines = [f"In the data’s units the model is {model(loaded)}."]
        for run, name in zip(self.comparison, self.scene.names, strict=True):
            point = run.path[step := min(playhead, run.steps)]
            own, standardized = _spelled(names, loaded.in_data_units(point)), _spelled(names, point)
            lines.append(f"{name} at step {step:,}: {own} in the data’s units; {standardized} standardized.")
        return lines

    @property
    def notes(self) -> str:
        """What a chart shows, if that is more than the loss, and where the data came from."""
        sample = None if self._shows_other_surfaces else self.experiment.loaded.sample
        charts = self.drawn.charts if self.charts else ()
        notes = [chart.description for chart in charts if self.viewing.view != "loss"]
        return " ".join([*notes, *([sample.credit, sample.report] if sample else [])]).strip()

    @property
    def patches(self) -> list[Patch]:
        if not (self.charts and (key := getattr(self.drawn.findings, "key", None))):
            return []
        patches = [Patch(swatch.words, swatch.colors, swatch.pattern) for swatch in key.others]
        if not key.steps:
            return patches
        (least, most), ramp = key.steps, key.ramps[0]
        words = f"minimum in {f'{least:,} to ' * (least < most)}{counted(most, 'step')}"
        words += ", a hue for each minimum" * (len(key.ramps) > 1)
        return [Patch(words, ramp if least < most else ramp[:1] * 2, "ramp"), *patches]

    @cached_property
    def keys(self) -> list[Key]:
        keys = []
        for run in self.comparison:
            name = name_before_a_verb(run.recipe, run.objective.rows)
            words = verdict(run, name) if self.viewing.theory else Verdict(plain_verdict(run, name), "", (), "")
            keys.append(Key(name, words))
        return keys


def _spelled(names: tuple[str, ...], point: Array) -> str:
    return ", ".join(f"{name} = {numeral(value, 4)}" for name, value in zip(names, point, strict=True))
