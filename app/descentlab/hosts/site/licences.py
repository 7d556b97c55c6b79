"""The licences of everything that the site bundles, as one text."""

import re
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from descentlab.hosts.site.downloads import PYODIDE
from descentlab.locations import STATIC

_IS_LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICEN[CS]E.*)$")


def licences(wheels: list[Path]) -> str:
    texts = {f"Pyodide {PYODIDE}": _notice("pyodide")}
    for wheel in wheels:
        with ZipFile(wheel) as files:
            own = [files.read(name).decode(errors="replace") for name in files.namelist() if _IS_LICENCE.search(name)]
        name, version, *_ = wheel.name.split("-")
        texts[f"{name} {version}"] = "\n\n".join(own) or _notice(name)
    bokeh = distribution("bokeh")
    own = [file.read_text(encoding="utf-8") for file in bokeh.files or () if _IS_LICENCE.search(file.as_posix())]
    texts[f"BokehJS {bokeh.version}"] = "\n\n".join(own)
    for script in sorted(STATIC.glob("vendor/*.js")):
        texts[script.stem] = script.read_text(encoding="utf-8").partition("/*!")[2].partition("*/")[0]
    sections = (f"{'=' * 79}\n{name}\n{'=' * 79}\n\n{text.strip()}\n" for name, text in texts.items())
    return "\n".join(["This site bundles the software below, each under its own licence.\n", *sections])


def _notice(name: str) -> str:
    """For software whose own archive holds no licence."""
    return (Path(__file__).parent / "notices" / f"{name}.txt").read_text(encoding="utf-8")
