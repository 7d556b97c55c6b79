"""One HTML file that plays the runs with the page's own scripts, and asks the network for nothing."""

from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from descentlab.pictures.browser_files import import_map, stylesheet
from descentlab.pictures.charts.axes import Axis
from descentlab.pictures.charts.chart import Chart, Dots
from descentlab.pictures.charts.display import display
from descentlab.pictures.charts.packing import pack_as_text
from descentlab.pictures.charts.palette import DASHES
from descentlab.pictures.exports.subject import MOST_STEPS_WORKED, Subject
from descentlab.pictures.step_sizes import sizes_of
from descentlab.pictures.surface_3d import surface_3d_script
from descentlab.tasks.pausable import finish

_NOT_WORKED = f"One step is worked out up to step {MOST_STEPS_WORKED}."


def replay(subject: Subject, is_still: bool = False) -> bytes:
    """A still shows what a figure would, and has no controls."""
    worked = _worked_steps(subject) if subject.viewing.view == "step" and subject.drawn.follows_playhead else None
    flat = None if subject.relief else subject.bare_landscape if worked else subject.landscape
    charts = [*filter(None, [subject.model, flat]), *subject.charts]
    parts = {
        "charts": charts,
        "backgrounds": [each.background for each in charts],
        "run": subject.scene.run_for_readout,
        "worked": worked,
    }
    parts |= {"steps": subject.last_step, "at": subject.playhead if is_still else subject.viewing.at}
    if subject.table:
        parts["stepSizes"] = finish(sizes_of(subject.scene, subject.scene.selected))
    imports = import_map()["imports"]
    if subject.relief:
        angles = subject.layout.spin, subject.layout.tilt
        parts |= {"relief": subject.relief, "reliefMesh": subject.relief.mesh, "angles": angles}
        script = f"data:text/javascript;base64,{b64encode(surface_3d_script().encode()).decode()}"
        imports = imports | {"descentlab/on-demand/surface-3d.js": script}

    loader = FileSystemLoader(Path(__file__).parents[1])
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = templates.get_template("exports/replay.html")
    return template.render(
        subject=subject,
        is_still=is_still,
        packed=pack_as_text(parts),
        import_map={"imports": imports},
        stylesheet=stylesheet(),
        DASHES=DASHES,
    ).encode()


def _worked_steps(subject: Subject) -> dict[int | str, dict[str, Any]]:
    """For each step, its arrows, the chart of its line and its words. The rest of the view is the same for all."""
    worked: dict[int | str, dict[str, Any]] = {}
    flat = None if subject.relief else subject.bare_landscape
    for step in {*range(min(subject.last_step, MOST_STEPS_WORKED) + 1), subject.playhead}:
        then = subject.at(step)
        arrows = display(replace(flat, marks=then.drawn.marks)) if flat else []
        words = " ".join(then.mathematics) if subject.layout.caption else ""
        worked[step] = {"arrows": arrows, "chart": then.drawn.charts[0], "words": words}
    nothing = Axis("", 0, 1, ())
    notice = Chart(nothing, nothing, [Dots(0, 0.5, "muted", _NOT_WORKED, radius=0)], _NOT_WORKED)
    return worked | {"later": {"arrows": [], "chart": notice, "words": ""}}
