"""Run once, while the site is built: finds the modules that a first click needs, and compiles them."""

import py_compile
import re
import sys
from pathlib import Path

from descentlab.experiment.course.lessons import lessons
from descentlab.hosts.site.in_browser.worker import TEMPLATE_CACHE, new_dispatcher
from descentlab.mathematics.formula.grammar import PARSER_TABLES
from descentlab.pictures.charts.packing import pack
from descentlab.session.actions.experiment import place_start
from descentlab.session.parts.markup import TEMPLATES

_USUAL_LINKS = ("", "?theory=true", "?formula=x^4+y^2", "?surface=line-fit", "?surface=parabola")


def precompile(library: str) -> None:
    TEMPLATE_CACHE.mkdir()
    PARSER_TABLES.parent.mkdir(exist_ok=True)
    dispatcher = new_dispatcher(lambda text, block: None)
    for name in TEMPLATES.list_templates(["html"]):
        TEMPLATES.get_template(name)
    for link in (*_USUAL_LINKS, f"?lesson={next(iter(lessons()))}"):
        dispatcher.session.open(link)
        place_start(dispatcher.session, 1, 1)
        pack(dispatcher.opening(seconds=60))
        assert not dispatcher.session.problems, dispatcher.session.problems

    files = filter(None, (getattr(module, "__file__", None) for module in [*sys.modules.values()]))
    imported = [Path(re.sub(r"^/lib/python\d+\.zip", library, file)) for file in files]  # here that zip is still used
    for source in {*Path(library, "site-packages", "descentlab").rglob("*.py"), *imported}:
        if source.suffix == ".py" and source.is_file():
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # so that a build holds no time of day
            is_ours = "descentlab" in source.parts  # our docstrings are shown, and the others' weigh a megabyte
            py_compile.compile(
                str(source), f"{source}c", doraise=True, optimize=0 if is_ours else 2, invalidation_mode=unchecked
            )
    Path(library, "imported.txt").write_text("\n".join(sys.modules), encoding="utf-8")
