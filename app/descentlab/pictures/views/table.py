"""The selected run's iterates around the playhead, as numbers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from descentlab.numerals import numeral
from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.pictures.step_sizes import meaning, sizes_of

ROWS = 11


class Iterate(NamedTuple):
    step: int
    point: tuple[float, ...]
    loss: float
    gradient_norm: float
    step_size: float  # of the step that leaves it, so NaN for the last

    @property
    def numbers(self) -> tuple[float, ...]:
        return *self.point, self.loss, self.gradient_norm, self.step_size

    def written(self, figures: int) -> list[str]:
        """Its numbers. One with a power of ten gives up a figure to make room for it."""
        cells = [numeral(each, figures - ("·" in numeral(each, figures))) for each in self.numbers]
        return [*cells[:-1], "–"] if math.isnan(self.step_size) else cells


@dataclass(frozen=True)
class Iterates:
    headings: tuple[str, ...]  # of a row's numbers
    rows: tuple[Iterate, ...]
    current: Iterate  # at the playhead, or the last if the run ended before it
    caption: list[str]


def draw(scene: Scene) -> DrawingTask:
    yield 0.0
    run, sizes = scene.run, (yield from sizes_of(scene, scene.selected))
    now = min(scene.playhead, run.steps)
    first = max(0, min(now - ROWS // 2, run.steps + 1 - ROWS))
    shown, words = scene.listed_variables, [meaning(run.recipe)]
    if len(shown) < run.objective.dimension:
        words.insert(0, f"These are {len(shown)} of the {run.objective.dimension:,} variables; a CSV export has all.")
    rows = tuple(
        Iterate(k, tuple(run.path[k, shown].tolist()), *map(float, (run.loss[k], run.gradient_norm[k], sizes[k])))
        for k in range(first, min(first + ROWS, run.steps + 1))
    )
    letter = run.objective.letter
    headings = *(scene.variable_names[index] for index in shown), f"loss {letter}", f"|∇{letter}|", "step size"
    return DrawnView(findings=Iterates(headings, rows, rows[now - first], words), follows_playhead=True)
