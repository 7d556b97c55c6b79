"""The parts that follow from the runs: the charts, the verdict and what the player needs."""

import asyncio
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial

from descentlab.experiment.verdicts.advice import Advice, advise, needs_advice
from descentlab.experiment.verdicts.plain import plain_verdict
from descentlab.experiment.verdicts.questions import could_go_on, did_as_asked
from descentlab.experiment.verdicts.verdict import verdict
from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Chart
from descentlab.pictures.fit import fit_picture, model_leads
from descentlab.pictures.framing import is_out_of_view
from descentlab.pictures.landscape import is_rough, landscape
from descentlab.pictures.scene import DrawnView, Scene
from descentlab.pictures.views import draft
from descentlab.session.actions.experiment import longer_budget
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.controls import place_of_start
from descentlab.session.parts.data import coefficient_parts
from descentlab.session.parts.fields import Field
from descentlab.session.parts.lessons import feedback_parts
from descentlab.session.parts.markup import render
from descentlab.session.parts.surface_3d import surface_3d_parts
from descentlab.session.session import Session
from descentlab.tasks.pausable import Task, Waiting

WAIT_FOR_REST: Parts = {}  # what there is leaves at once, and the work goes on only if no request follows soon
WAIT_FOR_SPARE_TIME: Parts = {}  # the same, and then it waits behind other visitors' work of this kind
# What there is leaves at once, and the work waits for a frame: the browser may need this core to paint it.
_LET_IT_PAINT = Waiting.at(0.0, partial(asyncio.sleep, 0.016))


def picture_parts(session: Session) -> Iterator[float | Parts]:
    """The runs and the landscape, then the open view, roughly and then finished. Floats report progress."""
    yield from _preview_parts(session)
    scene = yield from _growing_runs(session)
    advice = session.cache.latest("advice", scene.run)
    background, drawn = yield from _scene_parts(session, scene, advice or [])
    if (was_rough := is_rough(scene)) or scene.shows_ends:
        yield WAIT_FOR_REST
    if scene.shows_ends:
        scene = replace(scene, shows_ends=False)
        yield (yield from _model_parts(session, scene))
    if was_rough:
        scene = replace(scene, is_rough=False)
        background = yield from landscape(scene)
        yield _chart_parts(session, "landscape", drawn.laid_on(background)) | (yield from surface_3d_parts(scene))
    if advice is None and scene.viewing.theory and not session.assignment and needs_advice(scene.run):
        yield WAIT_FOR_SPARE_TIME  # advice takes reruns, which cost several times what a click does
        advice = yield from session.cache.shared("advice", scene.run, partial(advise, scene.run))
        yield _verdict_parts(session, scene, advice)


def _is_dragged(session: Session) -> bool:
    """Under the loss view only. The others need whole runs, and a model's frames must not wait for a map."""
    return session.cue == "end" and session.viewing.view == "loss"


def _preview_parts(session: Session) -> Iterator[float | Parts]:
    """The first steps from a new start. The rest follow a click at once, and a drag when it rests."""
    is_dragged = _is_dragged(session)
    if session.assignment or not (is_dragged or session.cue == "play"):  # only finished runs get a task's feedback
        return
    if runs := (yield from session.preview_of_runs(is_dragged)):
        scene = yield from _rough_scene(session, runs)
        if is_dragged:
            yield from _scene_parts(session, scene, [])
            yield WAIT_FOR_REST
        else:
            yield (yield from _path_parts(session, scene, (yield from landscape(scene)))) | {"awaitsVerdict": True}
            yield _LET_IT_PAINT


def _growing_runs(session: Session) -> Generator[float | Parts, None, Scene]:
    """Long runs are shown as far as they have got, again and again. Returns the scene once they are finished."""
    shown = None
    while True:
        if (runs := (yield from session.runs_so_far())) is not shown:
            shown, scene = runs, (yield from _rough_scene(session, runs))
            if scene.is_finished:
                return scene
            yield from _scene_parts(session, scene, [])


def _rough_scene(session: Session, runs: list[Run]) -> Task[Scene]:
    shows_ends = _is_dragged(session) and session.experiment.loaded.sample is not None
    return replace((yield from session.scene_of(runs)), is_rough=True, shows_ends=shows_ends)


def _scene_parts(
    session: Session, scene: Scene, advice: list[Advice]
) -> Generator[float | Parts, None, tuple[Chart, DrawnView]]:
    background = yield from landscape(scene)
    yield {
        **_verdict_parts(session, scene, advice),
        **prefixed("html", results=render("regions/results", scene=scene, did_as_asked=did_as_asked)),
        **prefixed("html", slice=render("regions/slice", scene=scene)),
        **(yield from _model_parts(session, scene)),
        **(yield from _path_parts(session, scene, background)),
        "awaitsVerdict": False,
    }
    if scene.is_finished:
        yield from feedback_parts(session, scene.run)
    if not scene.is_finished and scene.viewing.view != "loss":
        awaited = prefixed("html", options="", notes=render("views/awaited")) | {"followsPlayhead": False}
        yield awaited | _chart_parts(session, "first", None) | _chart_parts(session, "second", None)
        return background, DrawnView()
    versions = draft(scene)
    while True:
        try:
            drawn = next(versions)
        except StopIteration as done:
            yield _view_parts(session, scene, background, done.value)
            return background, done.value
        yield _view_parts(session, scene, background, drawn) if isinstance(drawn, DrawnView) else drawn


def _model_parts(session: Session, scene: Scene) -> Task[Parts]:
    fit, leads = (yield from fit_picture(scene)), model_leads(scene.experiment.loaded)
    return _chart_parts(session, "model", fit if leads else None) | _chart_parts(session, "fit", None if leads else fit)


def _path_parts(session: Session, scene: Scene, background: Chart) -> Task[Parts]:
    return {
        "run": scene.run_for_readout,
        "start": place_of_start(session),
        "outOfView": is_out_of_view(scene),
        "steps": max(run.steps for run in scene.runs),
        "growing": not scene.is_finished,
        **_chart_parts(session, "landscape", background),
        **(yield from coefficient_parts(scene)),
        **(yield from surface_3d_parts(scene)),
    }


def _verdict_parts(session: Session, scene: Scene, advice: list[Advice]) -> Parts:
    run, name = scene.run, scene.names[scene.selected]
    if not run.is_finished:
        return prefixed("html", verdict=render("regions/running", name=name, run=run))
    words = verdict(run, name, advice) if scene.viewing.theory else plain_verdict(run, name)
    if session.assignment and not session.assignment.allows("cause"):
        words = plain_verdict(run, name, with_cause=False)
    context = {
        "could_go_on": could_go_on(run) and not Field(session, "steps").is_fixed,
        "longer": longer_budget(session),
    }
    return prefixed("html", verdict=render("regions/verdict", scene=scene, verdict=words, **context))


def _view_parts(session: Session, scene: Scene, background: Chart, drawn: DrawnView) -> Parts:
    view = f"views/{scene.viewing.view}"
    findings = drawn.findings
    if scene.viewing.view == "loss" and (task := session.assignment):
        offered = {name: label for name, label in findings.offered.items() if name not in task.quantities_put_away}
        findings = replace(findings, offered=offered)
    context = {"scene": scene, "viewing": scene.viewing, "findings": findings}
    parts = prefixed("html", options=render(view, "options", **context))
    if scene.is_finished:  # the notes speak of whole runs. Until then the last ones keep their room, unseen
        parts |= prefixed("html", notes=render(view, "notes", **context))
    first, second, *_ = [*drawn.charts, None, None]
    parts |= _chart_parts(session, "first", first) | _chart_parts(session, "second", second)
    if drawn.marks:
        parts |= _chart_parts(session, "landscape", drawn.laid_on(background))
    return parts | {"followsPlayhead": drawn.follows_playhead}


def _chart_parts(session: Session, slot: str, chart: Chart | None) -> Parts:
    """The background travels apart from the marks, since it is large and seldom changes."""
    if chart:
        session.charts[slot] = chart
    else:
        session.charts.pop(slot, None)
    return prefixed("chart", **{slot: chart}) | prefixed("background", **{slot: chart.background if chart else None})
