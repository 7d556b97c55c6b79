"""One HTML file that plays the runs with the page's own scripts, and asks the network for nothing."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from descentlab.pictures.browser_files import import_map, stylesheet
from descentlab.pictures.exports.subject import Subject
from descentlab.pictures.packing import pack_as_text
from descentlab.pictures.palette import DASHES


def replay(subject: Subject) -> bytes:
    subject = subject.playable()
    charts = [*filter(None, [subject.landscape]), *subject.charts]
    packed = pack_as_text(
        {"charts": charts, "grounds": [each.ground for each in charts], "run": subject.scene.run}
        | {"steps": subject.last_step, "at": subject.viewing.at}
    )
    loader = FileSystemLoader(Path(__file__).parents[1])
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = templates.get_template("exports/replay.html")
    return template.render(
        subject=subject,
        packed=packed,
        import_map=import_map(),
        stylesheet=stylesheet(),
        DASHES=DASHES,
    ).encode()
