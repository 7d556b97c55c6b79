"""The words in an export: its title, its legend and the notes under it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from descentlab.experiment.catalogue import shaping_settings
from descentlab.experiment.fitted import MOST_LISTED, model
from descentlab.experiment.fitting.curve import read_model
from descentlab.experiment.run_names import name_before_a_verb
from descentlab.experiment.settings.declarations import SHARED
from descentlab.experiment.settings.parameter_types import Real
from descentlab.experiment.verdicts.plain import plain_verdict
from descentlab.experiment.verdicts.verdict import Verdict, verdict
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.formula import Formula
from descentlab.numerals import counted, numeral

if TYPE_CHECKING:  # which imports this module
    from descentlab.pictures.exports.subject import Subject

_NOT_FOR_A_TITLE = re.compile(r"[\\$@:;#>]|^\s*(?:arg)?\s*min|return", re.IGNORECASE)  # LaTeX, code or an instruction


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
class Captions:
    subject: "Subject"

    @property
    def own_words(self) -> str:
        """All the text that a user may have written."""
        sample = self.subject.experiment.loaded.sample
        names = [*sample.names, *(sample.labels or ())] if sample else []
        return " ".join([self.title, self.notes, *names, *self.subject.scene.names])

    @property
    def description(self) -> str:
        """For a reader who cannot see the picture."""
        return " ".join([f"{self.title}.", *(key.verdict.headline for key in self.keys)])

    @property
    def title(self) -> str:
        experiment = self.subject.experiment
        if self.subject.shows_other_surfaces:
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
                details.append(f"{SHARED[name].symbol or name} = {numeral(value, 4)}")
        return ", ".join([experiment.objective.title + columns, *details])

    @property
    def mathematics(self) -> list[str]:
        """What the view finds, in lines of plain text. Among several runs, the first line says whose it is."""
        subject = self.subject
        if subject.layout.panels == "landscape":
            return []
        lines: list[str] = getattr(subject.drawn.findings, "caption", [])
        if lines and len(subject.comparison) > 1 and subject.viewing.view in ("loss", "step"):
            return [f"For {self.keys[subject.scene.selected].name}:", *lines]
        return lines

    @property
    def of_relief(self) -> str:
        return self.subject.relief.mesh.caption if self.subject.relief else ""

    @property
    def of_slice(self) -> str:
        return self.subject.scene.slice_caption if self.subject.landscape else ""

    def coefficients(self, playhead: int) -> list[str]:
        """Those of a standardized fit are not the slope and intercept of the data, so both pairs are given."""
        loaded = self.subject.experiment.loaded
        names = loaded.objective.variables
        if not (loaded.units and self.subject.shows_runs and len(names) <= MOST_LISTED):
            return []
        lines = [f"In the data’s units the model is {model(loaded)}."]
        for run, name in zip(self.subject.comparison, self.subject.scene.names, strict=True):
            point = run.path[step := min(playhead, run.steps)]
            own, standardized = _spelled(names, loaded.in_data_units(point)), _spelled(names, point)
            lines.append(f"{name} at step {step:,}: {own} in the data’s units; {standardized} standardized.")
        return lines

    @property
    def notes(self) -> str:
        """What a chart shows, if that is more than the loss, and where the data came from."""
        sample = None if self.subject.shows_other_surfaces else self.subject.experiment.loaded.sample
        charts = self.subject.drawn.charts if self.subject.charts else ()
        notes = [chart.description for chart in charts if self.subject.viewing.view != "loss"]
        return " ".join([*notes, *([sample.credit, sample.left_out_note] if sample else [])]).strip()

    @property
    def patches(self) -> list[Patch]:
        if not (self.subject.charts and (key := getattr(self.subject.drawn.findings, "key", None))):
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
        for run in self.subject.comparison:
            name = name_before_a_verb(run.recipe, run.objective.rows)
            words = verdict(run, name) if self.subject.viewing.theory else Verdict(plain_verdict(run, name), "", (), "")
            keys.append(Key(name, words))
        return keys


def _spelled(names: tuple[str, ...], point: Array) -> str:
    return ", ".join(f"{name} = {numeral(value, 4)}" for name, value in zip(names, point, strict=True))
