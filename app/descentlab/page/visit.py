"""One visitor's state, and the pictures and words that follow from it."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.links import read_link, write_link
from descentlab.experiment.settings import MOST_STEPS_ON_PAGE
from descentlab.experiment.viewing import Viewing
from descentlab.mathematics.arrays import Work, share
from descentlab.mathematics.drivers import descend
from descentlab.mathematics.run import Run
from descentlab.pictures.chart import Chart
from descentlab.pictures.scene import Scene
from descentlab.problems import BadInput

Cue: TypeAlias = str | int  # what the playhead does when the runs arrive: "play", "end", or a step to pause at


class Visit:
    def __init__(self, experiment: Experiment | None = None) -> None:
        self.experiment = experiment or Experiment(MOST_STEPS_ON_PAGE)
        self.viewing = Viewing()
        self.problems: list[BadInput] = []
        self.refused: Mapping[str, Any] = {}  # the text behind the problems, so that what was typed is not lost
        self.playhead = 0
        self.aspect = 1.2
        self.cue: Cue | None = None
        self.runs: list[Run] = []  # the latest that were finished
        self.charts: dict[str, Chart] = {}  # those on screen, by slot
        self.arriving = bytearray()  # an upload, as its pieces come in
        self.kept: dict[str, Any] = {}

    @property
    def selected(self) -> int:
        return int(min(self.viewing.run, len(self.experiment.runs))) - 1

    @property
    def link(self) -> str:
        return write_link(self.experiment.stated() | self.viewing.stated())

    def open(self, link: str, **instead: Any) -> None:
        """Start afresh from an address."""
        given, problems = read_link(link)
        given |= instead
        self.experiment, self.viewing = Experiment(MOST_STEPS_ON_PAGE), Viewing()
        given, refused = self.viewing.take(given)
        self.problems = [*problems, *refused, *self.experiment.update(given)]
        self.refused = {problem.setting: given.get(problem.setting) for problem in self.problems}
        self.cue = self.playhead = self.viewing.at

    def change(self, given: Mapping[str, Any]) -> None:
        rest, problems = self.viewing.take(given)
        self.problems = problems + (self.experiment.update(rest, self.selected) if rest else [])
        self.refused = {problem.setting: given.get(problem.setting) for problem in self.problems}

    def scene(self) -> Work[Scene]:
        """Only the runs whose settings have changed are made again."""
        experiment, runs = self.experiment, []
        surface, recipes = experiment.objective, experiment.recipes()
        done = {
            run.recipe: run for run in self.runs if run.surface is surface and tuple(run.path[0]) == experiment.start
        }
        for index, recipe in enumerate(recipes):
            if recipe not in done:
                done[recipe] = yield from share(descend(surface, recipe, experiment.start), index, len(recipes))
            runs.append(done[recipe])
        self.runs = runs
        if self.cue is not None:
            self.playhead = {"play": 0, "end": experiment.steps}[self.cue] if isinstance(self.cue, str) else self.cue
        return Scene(experiment, self.viewing, runs, self.playhead, self.aspect, self.kept)
