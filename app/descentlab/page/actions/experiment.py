"""Changing the experiment, and how it is looked at."""

import math
from collections.abc import Mapping
from typing import Any

from descentlab.mathematics.arrays import Work
from descentlab.page.actions.registry import action
from descentlab.page.sliders import slider_for
from descentlab.page.visit import Visit
from descentlab.pictures.framing import frame_start, round_runs
from descentlab.problems import BadInput

_GO_ON_FACTOR = 4


@action
def open_link(visit: Visit, link: str, stay: bool = False) -> None:
    """With `stay`, the browser is showing this link already, and its playhead is left alone."""
    visit.open(link)
    if stay:
        visit.cue = None


@action
def change(visit: Visit, values: Mapping[str, Any]) -> None:
    last_start = visit.experiment.start
    visit.change(values)
    # A typed start arrives as text. A dragged one is numbers, and the ground must hold still under the hand.
    if isinstance(start := values.get("start"), list) and all(isinstance(part, str) for part in start):
        frame_start(visit.experiment, visit.aspect, last_start)


@action
def slide(visit: Visit, name: str, position: float) -> None:
    visit.change({name: slider_for(visit, name).value_at(position)})


@action
def pick(visit: Visit, slot: str, x: float, y: float) -> None:
    """A click on a chart, at positions along its axes."""
    if (chart := visit.charts.get(slot)) and chart.pick:
        visit.change(chart.pick(chart.x.value_at(x), chart.y.value_at(y)))


@action
def look(visit: Visit, aspect: float | None = None, window: list[float] | None = None) -> None:
    """The picture's shape, pan or zoom changed, or the playhead moved. Any problem stays on show."""
    if aspect and math.isfinite(aspect):
        visit.aspect = min(max(aspect, 0.2), 5)
    if window:
        visit.experiment.update({"window": window})


@action
def restore_view(visit: Visit) -> None:
    visit.experiment.window = visit.experiment.objective.window


@action
def show_runs(visit: Visit) -> None:
    experiment = visit.experiment
    visit.change({"window": round_runs(experiment.objective, experiment.start, visit.runs)})


@action
def dismiss(visit: Visit) -> None:
    visit.change({})


@action
def new_draw(visit: Visit) -> None:
    visit.change({"seed": visit.experiment.seed + 1})


@action
def go_on(visit: Visit) -> None:
    visit.change({"steps": longer_budget(visit)})


def longer_budget(visit: Visit) -> int:
    return int(min(_GO_ON_FACTOR * visit.experiment.steps, visit.experiment.most_steps))


@action
def continue_here(visit: Visit) -> None:
    if visit.selected < len(visit.runs):
        run = visit.runs[visit.selected]
        visit.change({"start": tuple(run.path[min(visit.playhead, run.steps)])})


@action
def add_run(visit: Visit) -> None:
    visit.experiment.add_run()
    visit.change({"run": len(visit.experiment.runs)})


@action
def remove_run(visit: Visit, index: int) -> None:
    runs, selected = visit.experiment.runs, visit.selected
    if len(runs) == 1:
        raise BadInput("vs", "An experiment keeps at least one run.")
    if 0 <= index < len(runs):
        del runs[index]
        visit.change({"run": max(1, selected + (index > selected))})


@action
def tune(visit: Visit) -> Work[None]:
    visit.change({})
    return visit.experiment.tune()
