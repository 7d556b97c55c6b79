"""Finished runs together with the experiment that made them, as Python callers get them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, overload

import numpy as np

from descentlab.experiment.data import Report, with_rows_in_link
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import SETTINGS, SHARED
from descentlab.experiment.settings.parameter_types import Coordinates, Real
from descentlab.experiment.settings.per_run import numbers_of
from descentlab.experiment.storage.links import write_link
from descentlab.experiment.verdicts.verdict import verdict
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.bounds import Bound, rate_bounds
from descentlab.mathematics.theory.guarantees.lower_bound import GapFloor, lower_bound
from descentlab.problems import BadInput
from descentlab.tasks.pausable import Task

_OF_THE_PICTURE = ("home", "slice", "slice_from")


class _OfExperiment:
    experiment: Experiment

    @property
    def link(self) -> str:
        """The query that opens the experiment on the page. It never holds the rows of a table of your own."""
        return write_link(self.experiment.stated())

    @property
    def link_with_rows(self) -> str:
        """The same with the two columns that are fitted, for anyone who gets the link to read."""
        stated = with_rows_in_link(self.experiment.stated(), self.experiment.loaded.sample)
        if stated is None:
            raise BadInput("data", "The table is too large for a link. Send its file as well, or a .json export.")
        return write_link(stated)

    @property
    def table(self) -> Report | None:
        """On data, what was read: the columns, the first rows, and whatever was left out."""
        sample = self.experiment.loaded.sample
        return sample.what_was_read if sample else None


@dataclass(frozen=True, eq=False, repr=False)
class Result(Run, _OfExperiment):
    experiment: Experiment
    index: int
    name: str

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting that decided this run, with suggestions filled in and expressions worked out, bar one in k."""
        experiment = self.experiment
        stated = with_rows_in_link(experiment.stated(), experiment.loaded.sample) or experiment.stated()
        shared = {name: getattr(experiment, name) for name in stated if name in SHARED and name not in _OF_THE_PICTURE}
        shared |= {"data": stated["data"]} if "data" in stated else {}
        shared["start"] = experiment.starts()[self.index]
        own = numbers_of(experiment.runs[self.index], self.objective) | {"method": self.recipe.method.name}
        own |= {"eta": experiment.runs[self.index].eta} if self.recipe.eta_of_k else {}
        # A suggestion may be written 25 where a link's text reads as 25.0.
        return {
            name: SETTINGS[name].read(value) if isinstance(SETTINGS[name], Real | Coordinates) else value
            for name, value in (shared | own).items()
        }

    @property
    def verdict(self) -> str:
        return str(verdict(self, self.name))

    @cached_property
    def bounds(self) -> list[Bound]:
        """The rate guarantees whose hypotheses hold for this run."""
        return rate_bounds(self)

    @property
    def lower_bound(self) -> Array | None:
        """On `worst-case`, Nesterov's bound on the gap at each iterate, if it covers this run. NaN from step n on."""
        found = lower_bound(self)
        return found.at(np.arange(self.steps + 1)) if isinstance(found, GapFloor) else None

    def __repr__(self) -> str:
        return f"<{self.verdict}>"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Sequence[Result], _OfExperiment):
    """The runs of one experiment, in order."""

    experiment: Experiment
    results: tuple[Result, ...]

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self.results[index]

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.results))


def results_of(experiment: Experiment) -> Task[Comparison]:
    runs = yield from experiment.descend()
    names = experiment.run_names()
    results = (
        Result(
            **{each.name: getattr(run, each.name) for each in fields(run)}, experiment=experiment, index=i, name=name
        )
        for i, (run, name) in enumerate(zip(runs, names, strict=True))
    )
    return Comparison(experiment, tuple(results))
