"""What an export is made from: finished runs, and how they are to be looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.kinds import Choice, Real, Switch
from descentlab.experiment.links import write_link
from descentlab.experiment.names import full_name
from descentlab.experiment.places import shaping_settings
from descentlab.experiment.results import Comparison
from descentlab.experiment.settings import SHARED, Holder, declared
from descentlab.experiment.verdict import Verdict, verdict
from descentlab.experiment.viewing import VIEWING, Viewing
from descentlab.mathematics.arrays import finish
from descentlab.numerals import counted, numeral
from descentlab.pictures.chart import Chart, Dots, Track
from descentlab.pictures.fit import fit_picture
from descentlab.pictures.landscape import landscape
from descentlab.pictures.scene import Scene, Sheet
from descentlab.pictures.sheets import draft, loss
from descentlab.problems import BadInput, quoted, suggestion


class Layout(Holder):
    panels = Choice("all", "Panels", "Which pictures a figure holds.", lambda: ("all", "landscape", "charts"))
    caption = Switch(True, "Caption", "Give a figure its title and the verdict.")


_OF_THE_PAGE_ALONE = ("wide", "relief", "present", "hide", "lesson", "part")
LOOKS = {name: setting for name, setting in VIEWING.items() if name not in _OF_THE_PAGE_ALONE} | declared(Layout)


def read_looks(looks: Mapping[str, Any]) -> dict[str, Any]:
    for name in looks.keys() - LOOKS.keys():
        raise BadInput(quoted(name), f"It is not one of the ways an export can look. {suggestion(name, LOOKS)}")
    return {name: LOOKS[name].read(value) for name, value in looks.items() if value is not None}


class Key(NamedTuple):
    """One run's line in the legend."""

    name: str
    verdict: Verdict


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
    drafted: Sheet | None = None  # the open view, if it is already at hand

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
        return Scene(self.experiment, self.viewing, self.comparison, self.viewing.at)

    @cached_property
    def sheet(self) -> Sheet:
        return self.drafted or finish(draft(self.scene))

    @property
    def last_step(self) -> int:
        return max(run.steps for run in self.comparison)

    @property
    def playhead(self) -> int:
        """Of a still figure. At step 0 there is no path to see, so that stands for the whole run."""
        at = min(int(self.viewing.at), self.last_step)
        return at if at or self.sheet.follows_playhead else self.last_step

    def playable(self) -> "Subject":
        """A view that is drawn afresh for every step cannot be played without Python; the loss takes its place."""
        if not self.sheet.follows_playhead:
            return self
        return replace(Subject.of(self.comparison, self.viewing, {"view": "loss"}), layout=self.layout)

    @property
    def _of_other_surfaces(self) -> bool:
        """The Scaling chart has ellipses of its own, whatever the experiment's surface is."""
        return bool(self.viewing.view == "scaling" and self.layout.panels != "landscape")

    @cached_property
    def landscape(self) -> Chart | None:
        if self.layout.panels == "charts" or self._of_other_surfaces:
            return None
        plain, sheet = finish(landscape(self.scene)), self.sheet
        x, y = self.experiment.start
        start = Dots(x, y, "ink", "start", radius=10, shape="handle")  # on the page, a control
        return sheet.laid_on(replace(plain, marks=[start, *plain.marks]))

    @cached_property
    def charts(self) -> list[Chart]:
        if self.layout.panels == "landscape":
            return []
        fit = None if self._of_other_surfaces else finish(fit_picture(self.scene))
        return [*([fit] if fit else []), *(self.sheet.charts or finish(loss.sheet(self.scene)).charts)]

    @property
    def link(self) -> str:
        at = {"at": str(self.viewing.at)} if self.viewing.at else {}
        return write_link(self.experiment.stated() | self.viewing.stated() | at)

    @property
    def title(self) -> str:
        experiment = self.experiment
        if self._of_other_surfaces:
            return "Steps against κ"
        if "formula" in (shaping := shaping_settings(experiment.surface)):
            return f"f(x, y) = {experiment.formula}"
        sample = experiment.place.sample
        columns = f" of {sample.names[1]} on {sample.names[0]}" if sample else ""
        details = ["standardized"] * bool(experiment.place.units)
        for name in shaping:
            if isinstance(SHARED[name], Real) and (value := getattr(experiment, name)):
                details.append(f"{str(SHARED[name].label).split()[-1]} = {numeral(value, 4)}".replace("Angle", "angle"))
        return ", ".join([experiment.objective.title + columns, *details])

    @property
    def shows_runs(self) -> bool:
        """A chart that varies the settings must not be given the legend of the runs."""
        return bool(self.landscape) or any(isinstance(mark, Track) for chart in self.charts for mark in chart.marks)

    @property
    def mathematics(self) -> list[str]:
        """What the view finds, in lines of plain text. Among several runs, the first line says whose it is."""
        lines: list[str] = getattr(self.sheet.findings, "caption", []) if self.charts else []
        if lines and len(self.comparison) > 1 and self.viewing.view in ("loss", "step"):
            return [f"For {self.keys[self.scene.selected].name}:", *lines]
        return lines

    @property
    def notes(self) -> str:
        """What a chart shows, if that is more than the loss, and where the data came from."""
        sample = None if self._of_other_surfaces else self.experiment.place.sample
        charts = self.sheet.charts if self.charts else ()
        notes = [chart.description for chart in charts if self.viewing.view != "loss"]
        return " ".join([*notes, *([sample.credit, sample.report] if sample else [])]).strip()

    @property
    def patches(self) -> list[Patch]:
        if not (self.charts and (key := getattr(self.sheet.findings, "key", None))):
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
            method, _, settings = full_name(run.recipe, run.surface.rows).partition(", ")
            name = f"{method} ({settings})" if settings else method
            keys.append(Key(name, verdict(run, name)))
        return keys
