"""The selected run's iterates around the playhead, as numbers."""

from dataclasses import dataclass
from typing import NamedTuple

from descentlab.pictures.scene import DrawingTask, DrawnView, Scene

ROWS = 11


class Iterate(NamedTuple):
    step: int
    x: float
    y: float
    loss: float
    gradient_norm: float


@dataclass(frozen=True)
class Iterates:
    rows: tuple[Iterate, ...]
    current: Iterate  # at the playhead, or the last if the run ended before it


def draw(scene: Scene) -> DrawingTask:
    yield 0.0
    run = scene.run
    now = min(scene.playhead, run.steps)
    first = max(0, min(now - ROWS // 2, run.steps + 1 - ROWS))
    rows = tuple(
        Iterate(k, *map(float, (*run.path[k], run.loss[k], run.gradient_norm[k])))
        for k in range(first, min(first + ROWS, run.steps + 1))
    )
    return DrawnView(findings=Iterates(rows, rows[now - first]), follows_playhead=True)
