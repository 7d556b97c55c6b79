"""Changing the experiment, and how it is looked at."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from descentlab.experiment.settings.packed_points import MOST_SPELLED_OUT, packable
from descentlab.mathematics.arrays import norm
from descentlab.mathematics.losses.plane import Slice
from descentlab.mathematics.seeds import SEED_COUNT
from descentlab.pictures.framing import frame_start, window_around_runs
from descentlab.problems import BadInput
from descentlab.session.actions.registry import Pending, action, saying
from descentlab.session.parts.sliders import slider_for
from descentlab.session.session import Session
from descentlab.tasks.pausable import Task

_GO_ON_FACTOR = 4
_FIRST_FORMULA = "x^2/4 + y^2/2 + sin(2x) cos(y)"


@action
def open_link(session: Session, link: str, stay: bool = False) -> None:
    """With `stay`, the browser is showing this link already, and its playhead is left alone."""
    session.open(link)
    if stay:
        session.cue = None


@action
def change(session: Session, values: Mapping[str, Any], typed: bool = False) -> None:
    """`typed` values come from a text box."""
    last_starts = session.experiment.starts()
    if typed and session.experiment.objective.dimension == 1 and isinstance(values.get("start"), str):
        values = {**values, "start": [values["start"]]}  # one box holds one number, so a comma in it is a decimal one
    session.change(values, typed)
    if len(last_starts[0]) != session.experiment.objective.dimension:
        frame_start(session.experiment, session.aspect)
    elif typed and "start" in values:  # under a dragged one the landscape must hold still
        frame_start(session.experiment, session.aspect, last_starts)


@action
def place_start(session: Session, x: float, y: float) -> None:
    """A click or a drag on the landscape."""
    plane = session.plane
    point = plane.points_at(np.array([x, y]))
    if not isinstance(plane, Slice):
        session.change({"start": tuple(point.tolist())})
        return
    precision = 1e-3 * min(plane.window.width, plane.window.height)
    if not plane.variables and len(point) <= MOST_SPELLED_OUT:  # digits that nobody chose would fill the link
        point = np.round(point, 1 - math.floor(math.log10(precision)))
    is_too_coarse = norm(packable(point) - point) > 20 * precision
    session.change(session.experiment.move_start_on_slice(packable(point, finely=bool(is_too_coarse))))


@action
def usual_start(session: Session) -> None:
    session.change({"start": session.experiment.objective.start})


@action
def type_formula(session: Session) -> None:
    """The formula as it was left, with any mistake still in its box."""
    draft = session.drafts.get(session.experiment, "formula")
    session.change({"formula": session.experiment.formula or _FIRST_FORMULA})
    if draft:
        session.change({"formula": draft.text}, is_typed=True)


@action
def discard_draft(session: Session, name: str) -> None:
    session.drafts.discard(session.holder_of(name), name)
    session.change({})


@action
def undo(session: Session) -> None:
    if step := session.history.undo():
        session.apply(step)


@action
def redo(session: Session) -> None:
    if step := session.history.redo():
        session.apply(step)


@action
def slide(session: Session, name: str, position: float) -> None:
    session.change({name: slider_for(session, name).value_at(position)})
    session.is_sliding = True


@action
def let_go(session: Session) -> None:
    """Of a slider."""
    session.is_sliding = False


@action
def pick(session: Session, slot: str, x: float, y: float) -> None:
    """A click on a chart, at positions along its axes."""
    if (chart := session.charts.get(slot)) and chart.pick:
        session.change(chart.pick(chart.x.value_at(x), chart.y.value_at(y)))


@action
def look(session: Session, aspect: float | None = None, window: list[float] | None = None) -> None:
    """The picture's shape, pan or zoom changed, or the playhead moved. Any problem stays on show."""
    if aspect and math.isfinite(aspect):
        session.aspect = min(max(aspect, 0.2), 5)
    if window:
        session.experiment.update({"window": window})
        session.record(is_undoable=False)


@action
def restore_view(session: Session) -> None:
    session.experiment.window = session.home


@action
def show_runs(session: Session) -> None:
    experiment = session.experiment
    session.change({"window": window_around_runs(experiment.loaded.plane, experiment.starts(), session.runs)})


@action
def dismiss(session: Session) -> None:
    session.change({})


@action
def new_draw(session: Session) -> Pending:
    before = session.experiment.snapshot()
    session.change({"seed": (session.experiment.seed + 1) % SEED_COUNT})
    if session.experiment.loaded.objective is before.loaded.objective:
        return None
    changed = ["the start"] * (session.experiment.start != before.shared["start"])
    changed += ["the held-out rows"] * bool(session.experiment.objective.held_out)
    return saying(f"The new seed has also changed {' and '.join(changed)}.") if changed else None


@action
def go_on(session: Session) -> None:
    session.change({"steps": longer_budget(session)})


def longer_budget(session: Session) -> int:
    return int(min(_GO_ON_FACTOR * session.experiment.steps, session.experiment.steps_allowed))


@action
def continue_here(session: Session) -> None:
    if session.selected < len(session.runs):
        run = session.runs[session.selected]
        session.change({"start": packable(run.path[min(session.playhead, run.steps)], finely=True)})
        if session.problems:
            session.cue = None
            raise BadInput("start", "The run is too far out at this step to continue from it. Go to an earlier step.")


@action
def add_run(session: Session, same_method: bool = False) -> None:
    session.experiment.add_run(session.selected if same_method else None)
    session.change({"run": len(session.experiment.runs)})


@action
def own_start(session: Session, own: bool) -> None:
    """Give the selected run a start of its own, where it is now, or return it to the shared one."""
    session.experiment.set_own_start(session.selected, session.experiment.starts()[session.selected] if own else None)
    session.change({})


@action
def remove_run(session: Session, index: int) -> None:
    runs, selected = session.experiment.runs, session.selected
    if len(runs) == 1:
        raise BadInput("vs", "An experiment keeps at least one run.")
    if 0 <= index < len(runs):
        session.experiment.keep_runs([each for each in range(len(runs)) if each != index])
        session.change({"run": max(1, selected + (index > selected))})


@action
def tune(session: Session) -> Task[None]:
    session.change({})
    return session.experiment.tune(session.as_job)
