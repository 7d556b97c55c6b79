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
_FIRST_FORMULA = "x^2/4 + y^2/2 + sin(2x) cos(y)"


@action
def open_link(visit: Visit, link: str, stay: bool = False) -> None:
    """With `stay`, the browser is showing this link already, and its playhead is left alone."""
    visit.open(link)
    if stay:
        visit.cue = None


@action
def change(visit: Visit, values: Mapping[str, Any], typed: bool = False) -> None:
    """`typed` values come from a text box."""
    last_start = visit.experiment.start
    visit.change(values, typed)
    if typed and "start" in values:  # under a dragged one the ground must hold still
        frame_start(visit.experiment, visit.aspect, last_start)


@action
def type_formula(visit: Visit) -> None:
    """The formula as it was left, with any mistake still in its box."""
    draft = visit.drafts.get(visit.experiment, "formula")
    visit.change({"formula": visit.experiment.formula or _FIRST_FORMULA})
    if draft:
        visit.change({"formula": draft.text}, is_typed=True)


@action
def discard_draft(visit: Visit, name: str) -> None:
    visit.drafts.discard(visit.holder_of(name), name)
    visit.change({})


@action
def undo(visit: Visit) -> None:
    if step := visit.history.undo():
        visit.apply(step)


@action
def redo(visit: Visit) -> None:
    if step := visit.history.redo():
        visit.apply(step)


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
        visit.record(is_undoable=False)


@action
def restore_view(visit: Visit) -> None:
    visit.experiment.window = visit.experiment.place.home


@action
def show_runs(visit: Visit) -> None:
    experiment = visit.experiment
    visit.change({"window": round_runs(experiment.place.plane, experiment.start, visit.runs)})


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
        if visit.problems:
            visit.cue = None
            raise BadInput("start", "The run is too far out at this step to continue from it. Go to an earlier step.")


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
