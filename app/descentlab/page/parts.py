"""A visit as the named parts that the browser shows: stretches of HTML, charts, and what the player needs."""

from collections.abc import Iterator
from functools import partial
from typing import Any, TypeAlias

from descentlab.experiment.advice import Advice, advise, needs_advice
from descentlab.experiment.names import full_name
from descentlab.experiment.places import catalogue, shaping_settings
from descentlab.experiment.settings import MOST_RUNS, PER_RUN, SHARED
from descentlab.experiment.verdict import could_go_on, verdict
from descentlab.mathematics.methods import METHODS
from descentlab.page.actions.experiment import longer_budget
from descentlab.page.data_parts import coefficient_parts, data_parts
from descentlab.page.fields import Field
from descentlab.page.lesson_parts import lesson_parts
from descentlab.page.markup import render
from descentlab.page.relief_parts import relief_parts
from descentlab.page.visit import Visit
from descentlab.pictures.chart import Chart
from descentlab.pictures.fit import fit_picture
from descentlab.pictures.framing import is_out_of_view
from descentlab.pictures.landscape import landscape
from descentlab.pictures.scene import Scene, Sheet
from descentlab.pictures.sheets import draft

Parts: TypeAlias = dict[str, Any]
SEND_NOW: Parts = {}
_STEADY_REGIONS = ("surface", "method", "sliders", "more", "runs", "tabs", "corner", "exports", "room", "keys")


def control_parts(visit: Visit) -> Parts:
    """What can be shown before anything is computed."""
    experiment, viewing = visit.experiment, visit.viewing

    def regions(*names: str) -> Parts:
        context = {
            "visit": visit,
            "experiment": experiment,
            "viewing": viewing,
            "surface": experiment.objective,
            "home": experiment.place.home,
            "method": experiment.runs[visit.selected].method,
            "recipes": experiment.recipes(),
            "field": partial(Field, visit),
            "catalogue": catalogue(),
            "shaping": shaping_settings(experiment.surface),
            "full_name": full_name,
            "METHODS": METHODS,
            "MOST_RUNS": MOST_RUNS,
        }
        return {f"html:{name}": render(f"regions/{name}", **context) for name in names}

    # Moving the start is the commonest request, and most regions do not show it.
    all_but_the_start = (
        [getattr(experiment, name) for name in SHARED if name not in ("start", "data")],
        [getattr(run, name) for run in experiment.runs for name in PER_RUN],
        experiment.objective,
        viewing.stated(),
        visit.problems,
        visit.drafts.all(),
    )
    looks = {name: getattr(viewing, name) for name in ("theme", "present", "wide", "relief", "hide", "view")}
    return {
        **visit.kept.value("regions", all_but_the_start, partial(regions, *_STEADY_REGIONS)),
        **regions("start", "problems"),
        **data_parts(visit),
        **lesson_parts(visit),
        "link": visit.link,
        "stepInLink": visit.step_in_link,
        "history": {"undo": bool(visit.history.done), "redo": bool(visit.history.undone)},
        "looks": looks | {"accent": f"run{visit.selected}"},
        "start": experiment.start,
    }


def picture_parts(visit: Visit) -> Iterator[float | Parts]:
    """The runs and the landscape, then the open view, roughly and then finished. Floats report progress."""
    scene = yield from visit.scene()
    ground = yield from landscape(scene)
    advice = visit.kept.latest("advice", scene.run)
    yield {
        **_verdict_parts(visit, scene, advice or []),
        "html:results": render("regions/results", scene=scene),
        "run": scene.run,
        "outOfView": is_out_of_view(scene),
        "steps": max(run.steps for run in scene.runs),
        **_chart_parts(visit, "landscape", ground),
        **_chart_parts(visit, "fit", (yield from fit_picture(scene))),
        **(yield from coefficient_parts(scene)),
        **(yield from relief_parts(scene)),
    }
    drafting = draft(scene)
    while True:
        try:
            sheet = next(drafting)
        except StopIteration as done:
            yield _sheet_parts(visit, scene, ground, done.value)
            break
        yield _sheet_parts(visit, scene, ground, sheet) if isinstance(sheet, Sheet) else sheet
    if advice is None and needs_advice(scene.run):
        yield SEND_NOW  # advice takes reruns, and a drag must not wait for them
        advice = yield from visit.kept.result("advice", scene.run, partial(advise, scene.run))
        yield _verdict_parts(visit, scene, advice)


def _verdict_parts(visit: Visit, scene: Scene, advice: list[Advice]) -> Parts:
    words = verdict(scene.run, scene.names[scene.selected], advice)
    context = {"could_go_on": could_go_on(scene.run), "longer": longer_budget(visit)}
    return {"html:verdict": render("regions/verdict", scene=scene, verdict=words, **context)}


def _sheet_parts(visit: Visit, scene: Scene, ground: Chart, sheet: Sheet) -> Parts:
    view = f"views/{scene.viewing.view}"
    context = {"scene": scene, "viewing": scene.viewing, "findings": sheet.findings}
    parts: Parts = {f"html:{block}": render(view, block, **context) for block in ("options", "notes")}
    first, second, *_ = [*sheet.charts, None, None]
    parts |= _chart_parts(visit, "first", first) | _chart_parts(visit, "second", second)
    if sheet.marks:
        parts |= _chart_parts(visit, "landscape", sheet.laid_on(ground))
    return parts | {"followsPlayhead": sheet.follows_playhead}


def _chart_parts(visit: Visit, slot: str, chart: Chart | None) -> Parts:
    """The ground travels apart from the marks, since it is large and seldom changes."""
    if chart:
        visit.charts[slot] = chart
    else:
        visit.charts.pop(slot, None)
    return {f"chart:{slot}": chart, f"ground:{slot}": chart and chart.ground}
