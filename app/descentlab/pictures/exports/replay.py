"""One HTML file that plays the runs with the page's own scripts, and asks the network for nothing."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from descentlab.mathematics.arrays import Integers
from descentlab.mathematics.running.run import Run
from descentlab.pictures.browser_files import import_map, stylesheet
from descentlab.pictures.charts.axes import Axis
from descentlab.pictures.charts.chart import Chart, Dots
from descentlab.pictures.charts.display import display
from descentlab.pictures.charts.packing import pack_as_text
from descentlab.pictures.charts.palette import DASHES
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.export_limits import MOST_STEPS_WORKED
from descentlab.pictures.exports.subject import Subject
from descentlab.pictures.slicing import SlicedRun
from descentlab.pictures.step_sizes import sizes_of
from descentlab.tasks.pausable import finish

MOST_STEPS_HELD = 20_000  # the readout's numbers take 43 bytes a step
_NOT_WORKED = f"One step is worked out up to step {MOST_STEPS_WORKED}."


def replay(subject: Subject, is_still: bool = False) -> bytes:
    """A still shows what a figure would, and has no controls."""
    worked = _worked_steps(subject) if subject.viewing.view == "step" and subject.drawn.follows_playhead else None
    flat = None if subject.relief else subject.bare_landscape if worked else subject.landscape
    charts = [*filter(None, [subject.model, flat]), *subject.charts]
    stops = _stops(subject) if subject.last_step > MOST_STEPS_HELD and not is_still else None
    held = slice(None) if stops is None else stops[stops <= subject.scene.run.steps]
    parts = {
        "charts": charts,
        "backgrounds": [each.background for each in charts],
        "run": _only(subject.scene.run_for_readout, held),
        "stops": stops,
        "worked": worked,
    }
    parts |= {"steps": subject.last_step, "at": subject.playhead if is_still else subject.viewing.at}
    if subject.table:
        parts["stepSizes"] = finish(sizes_of(subject.scene, subject.scene.selected))[held]
    if subject.relief:
        angles = subject.layout.spin, subject.layout.tilt
        relief = replace(subject.relief, run_heights=subject.relief.run_heights[held])
        parts |= {"relief": relief, "reliefMesh": subject.relief.mesh, "angles": angles}

    loader = FileSystemLoader(Path(__file__).parents[1])
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = templates.get_template("exports/replay.html")
    return template.render(
        subject=subject,
        is_still=is_still,
        stops=0 if stops is None else len(stops),
        packed=pack_as_text(parts),
        import_map=import_map(),
        stylesheet=stylesheet(),
        DASHES=DASHES,
    ).encode()


def _stops(subject: Subject) -> Integers:
    """The steps that the playhead can be at. They keep the selected run's extremes, and so any oscillation."""
    run, ends = subject.scene.run, [each.steps for each in subject.comparison]
    of_the_run = thinned(run.loss, run.gradient_norm, *run.path.T[:2])
    return np.unique([*of_the_run, *thinned(np.arange(subject.last_step + 1.0)), *ends, subject.playhead])


def _only(run: Run | SlicedRun, steps: Integers | slice) -> Run | SlicedRun:
    """Fit only for the readout."""
    if isinstance(run, SlicedRun):
        return replace(run, run=cast(Run, _only(run.run, steps)), places=run.places[:, steps])
    numbers = {each.name: getattr(run, each.name) for each in fields(Run)}
    return Run(**numbers | {name: numbers[name][steps] for name in ("path", "loss", "gradient_norm")})


def _worked_steps(subject: Subject) -> dict[int | str, dict[str, Any]]:
    """For each step, its arrows, the chart of its line and its words. The rest of the view is the same for all."""
    worked: dict[int | str, dict[str, Any]] = {}
    flat = None if subject.relief else subject.bare_landscape
    for step in {*range(min(subject.last_step, MOST_STEPS_WORKED) + 1), subject.playhead}:
        then = subject.at(step)
        arrows = display(replace(flat, marks=then.drawn.marks)) if flat else []
        words = " ".join(then.captions.mathematics) if subject.layout.caption else ""
        worked[step] = {"arrows": arrows, "chart": then.drawn.charts[0], "words": words}
    nothing = Axis("", 0, 1, ())
    notice = Chart(nothing, nothing, [Dots(0, 0.5, "muted", _NOT_WORKED, radius=0)], _NOT_WORKED)
    return worked | {"later": {"arrows": [], "chart": notice, "words": ""}}
