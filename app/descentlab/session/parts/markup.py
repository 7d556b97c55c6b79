"""The page's HTML, from templates. Everything is escaped unless it is typeset here."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup

from descentlab import pictures
from descentlab.experiment.fitted import score
from descentlab.mathematics.running.tuning import is_tunable
from descentlab.numerals import coordinates, counted, numeral
from descentlab.pictures.charts.palette import DASHES
from descentlab.pictures.export_limits import MOST_STEPS_WORKED, is_left_to_command_line
from descentlab.pictures.views.offers import unavailable
from descentlab.session.parts.glossary import GLOSSARY


@lru_cache(maxsize=512)
def typeset(tex: str) -> Markup:
    """MathML, which browsers lay out themselves. Only for LaTeX that we wrote or built from a parsed tree."""
    return Markup(convert(tex))


TEMPLATES = Environment(
    loader=FileSystemLoader([Path(__file__).parents[1] / "templates", Path(pictures.__file__).parent]),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"typeset": typeset, "numeral": numeral, "counted": counted, "coordinates": coordinates}
TEMPLATES.globals |= {
    "DASHES": DASHES,
    "GLOSSARY": GLOSSARY,
    "MOST_STEPS_WORKED": MOST_STEPS_WORKED,
    "is_left_to_command_line": is_left_to_command_line,
    "unavailable": unavailable,
    "is_tunable": is_tunable,
    "score": score,
}


def render(name: str, block: str | None = None, /, **context: Any) -> str:
    """A template, or one block of it."""
    template = TEMPLATES.get_template(f"{name}.html")
    return "".join(template.blocks[block](template.new_context(context))) if block else template.render(context)
