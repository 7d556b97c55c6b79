"""A session as the named parts that the browser shows: stretches of HTML, charts, and what the player needs."""

import asyncio
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from descentlab.experiment.catalogue import catalogue, shaping_settings
from descentlab.experiment.run_names import full_name
from descentlab.experiment.settings.declarations import MOST_RUNS, PER_RUN, SHARED
from descentlab.experiment.settings.packed_points import TOO_LONG
from descentlab.experiment.verdicts.advice import Advice, advise, needs_advice
from descentlab.experiment.verdicts.plain import plain_verdict
from descentlab.experiment.verdicts.questions import could_go_on, did_as_asked
from descentlab.experiment.verdicts.verdict import verdict
from descentlab.mathematics.losses.own_function import OWN
from descentlab.mathematics.methods.rules import METHODS
from descentlab.pictures.charts.chart import Chart
from descentlab.pictures.fit import fit_picture, model_leads
from descentlab.pictures.framing import is_out_of_view
from descentlab.pictures.landscape import is_rough, landscape
from descentlab.pictures.scene import DrawnView, Scene
from descentlab.pictures.views import draft
from descentlab.session.actions.experiment import longer_budget
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.data import coefficient_parts, data_parts
from descentlab.session.parts.fields import Field
from descentlab.session.parts.glossary import own_letters
from descentlab.session.parts.lessons import feedback_parts, lesson_parts
from descentlab.session.parts.markup import render
from descentlab.session.parts.surface_3d import surface_3d_parts
from descentlab.session.session import PLAIN_VIEWS, Session
from descentlab.tasks.pausable import Task, Waiting

WAIT_FOR_REST: Parts = {}  # what there is leaves at once, and the work goes on only if no request follows soon
_SEND_NOW = Waiting.at(0.0, partial(asyncio.sleep, 0))  # what there is leaves at once, and the work goes on
_STEADY_REGIONS = (
    *("surface", "method", "sliders", "more", "runs"),
    *("theory", "tabs", "corner", "exports", "presenting", "keys"),
)


def control_parts(session: Session) -> Parts:
    """What can be shown before anything is computed."""
    experiment, viewing = session.experiment, session.viewing

    def regions(*names: str) -> Parts:
        context = {
            "session": session,
            "experiment": experiment,
            "viewing": viewing,
            "objective": experiment.objective,
            "home": session.home,
            "method": experiment.runs[session.selected].method,
            "recipes": experiment.recipes(),
            "field": partial(Field, session),
            "catalogue": catalogue(),
            "shaping": shaping_settings(experiment.surface),
            "full_name": full_name,
            "METHODS": METHODS,
            "MOST_RUNS": MOST_RUNS,
            "PLAIN_VIEWS": PLAIN_VIEWS,
        }
        return prefixed("html", **{name: render(f"regions/{name}", **context) for name in names})

    # Moving the start is the commonest request, and most regions do not show it.
    all_but_the_start = (
        [getattr(experiment, name) for name in SHARED if name not in ("start", "data")],
        [getattr(run, name) for run in experiment.runs for name in PER_RUN],
        [recipe.origin for recipe in experiment.recipes()],
        experiment.objective,
        viewing.stated(),
        session.problems,
        session.drafts.all(),
    )
    looks = {name: getattr(viewing, name) for name in ("theme", "present", "wide", "relief", "hide", "view", "theory")}
    if is_curve := experiment.objective.dimension == 1:
        looks["relief"] = False
    looks |= {"curve": is_curve, "sliced": experiment.objective.dimension > 2}
    short_labels = [run.label for run in experiment.runs if run.label and len(run.label) <= 2]  # a run called L
    looks["letters"] = " ".join([*own_letters(experiment.objective), *short_labels])
    return {
        **session.cache.value("regions", all_but_the_start, partial(regions, *_STEADY_REGIONS)),
        **regions("start", "problems"),
        **data_parts(session),
        **lesson_parts(session),
        **_link_parts(session),
        "stepInLink": session.step_in_link,
        "history": {"undo": bool(session.history.done), "redo": bool(session.history.undone)},
        "looks": looks | {"accent": f"run{experiment.look_of(session.selected)}"},
        "start": _place_of_start(session),
    }


def _link_parts(session: Session) -> Parts:
    link = session.link
    if session.experiment.surface == OWN:
        return {"link": link, "linkCaveat": "Your function is not in it, so it opens only in Python, beside that."}
    if f"start={TOO_LONG}" in link:
        return {"link": link, "linkCaveat": "The start has too many numbers for it, so send a JSON export."}
    return {"link": link}


def _place_of_start(session: Session) -> list[float]:
    place = session.plane.places_of(np.array(session.experiment.starts()[session.selected]))
    return [float(each) for each in np.nan_to_num(place)]


def picture_parts(session: Session) -> Iterator[float | Parts]:
    """The runs and the landscape, then the open view, roughly and then finished. Floats report progress."""
    yield from _preview_parts(session)
    scene = yield from _growing_runs(session)
    advice = session.cache.latest("advice", scene.run)
    background, drawn = yield from _scene_parts(session, scene, advice or [])
    if is_rough(scene):
        yield WAIT_FOR_REST
        scene = replace(scene, is_rough=False)
        background = yield from landscape(scene)
        yield _chart_parts(session, "landscape", drawn.laid_on(background)) | (yield from surface_3d_parts(scene))
    if advice is None and scene.viewing.theory and not session.assignment and needs_advice(scene.run):
        yield WAIT_FOR_REST  # advice takes reruns, which would slow a drag
        advice = yield from session.cache.shared("advice", scene.run, partial(advise, scene.run))
        yield _verdict_parts(session, scene, advice)


def _preview_parts(session: Session) -> Iterator[float | Parts]:
    """The first steps from a new start. The rest follow a click at once, and a drag when it rests."""
    # Only the loss view can show unfinished runs, and only finished ones get a task's feedback.
    is_dragged = session.cue == "end" and session.viewing.view == "loss"
    if session.assignment or not (is_dragged or session.cue == "play"):
        return
    if runs := (yield from session.preview_of_runs(is_dragged)):
        scene = replace((yield from session.scene_of(runs)), is_rough=True)
        if is_dragged:
            yield from _scene_parts(session, scene, [])
            yield WAIT_FOR_REST
        else:
            yield (yield from _path_parts(session, scene, (yield from landscape(scene)))) | {"awaitsVerdict": True}
            yield _SEND_NOW


def _growing_runs(session: Session) -> Generator[float | Parts, None, Scene]:
    """Long runs are shown as far as they have got, again and again. Returns the scene once they are finished."""
    shown = None
    while True:
        if (runs := (yield from session.runs_so_far())) is not shown:
            shown, scene = runs, replace((yield from session.scene_of(runs)), is_rough=True)
            if scene.is_finished:
                return scene
            yield from _scene_parts(session, scene, [])


def _scene_parts(
    session: Session, scene: Scene, advice: list[Advice]
) -> Generator[float | Parts, None, tuple[Chart, DrawnView]]:
    background = yield from landscape(scene)
    fit, leads = (yield from fit_picture(scene)), model_leads(scene.experiment.loaded)
    yield {
        **_verdict_parts(session, scene, advice),
        **prefixed("html", results=render("regions/results", scene=scene, did_as_asked=did_as_asked)),
        **prefixed("html", slice=render("regions/slice", scene=scene)),
        **_chart_parts(session, "model", fit if leads else None),
        **_chart_parts(session, "fit", None if leads else fit),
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


def _path_parts(session: Session, scene: Scene, background: Chart) -> Task[Parts]:
    return {
        "run": scene.run_for_readout,
        "start": _place_of_start(session),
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
        words = f"{name}{plain_verdict(run, name).removeprefix(name).partition(': ')[0].removesuffix('.')}."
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
