"""Settings as the query of an address, and back.

Format 2: `name=value` pairs, and `vs=momentum,eta=0.05` for each run after the first. A written link states every
setting that decides its runs; `schedule`, `warmup` and `clip` are off unless stated.
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from descentlab.experiment.settings.packed_points import TOO_LONG
from descentlab.experiment.storage import FORMAT
from descentlab.experiment.storage.migrations import from_format_1
from descentlab.problems import BadInput, quoted

LONGEST_LINK = 8_000
_LONG_START = 600  # characters
_NOT_OURS = ("utm_", "fbclid", "gclid", "bokeh-", "_")  # added by mailers, course sites and the server
# Tried only where a row of separators begins, or a long row would take quadratic time.
_BETWEEN_SETTINGS = re.compile(r"(?<![\s,;+])[\s,;+]++(?=[A-Za-z]\w*\s*[=:])")
_QUOTED_LABEL = re.compile(r'\blabel\s*+[=:]\s*+"((?:[^"]|"")*+)"(?![^\s,;+])', re.IGNORECASE)


def read_link(link: str) -> tuple[dict[str, Any], list[BadInput]]:
    """The settings in an address or its query, still as text, and any problem with the link as a whole."""
    if len(link) > LONGEST_LINK:
        return {}, [BadInput("link", f"It is longer than {LONGEST_LINK:,} characters. Copy it again from the page.")]
    query = link.strip().partition("#")[0]
    query = query.partition("?")[2] if "?" in query or "=" not in query else query
    given: dict[str, Any] = {}
    for pair in filter(None, query.replace("&amp;", "&").split("&")):
        key, _, text = pair.partition("=")
        # People type x^2+y^2 into an address and mean plus. A program that means a space escapes its real pluses.
        name, value = unquote(key).strip(), unquote(text.replace("+", " ") if "%2b" in text.lower() else text)
        if name == "vs":
            given.setdefault(name, []).append(value)
        elif not name.startswith(_NOT_OURS):
            given[name] = value
    if (version := given.pop("v", str(FORMAT))) == "1":
        return from_format_1(given), []
    if version != str(FORMAT):
        return given, [BadInput("v", f"The link has format {quoted(version)}, which needs a newer Descent Lab.")]
    return given, []


def write_link(stated: Mapping[str, Any]) -> str:
    """Where there is no room for long starts, the link says so rather than open other runs in silence."""
    if len(link := _written(stated)) <= LONGEST_LINK:
        return link
    stated = {name: value for name, value in stated.items() if name != "slice_from"}
    if len(link := _written(stated)) <= LONGEST_LINK:
        return link
    others = {"vs": [_without_long_start(run) for run in stated["vs"]]} if "vs" in stated else {}
    return _written(_without_long_start(stated) | others)


def _without_long_start(stated: Mapping[str, Any]) -> dict[str, Any]:
    return dict(stated) | ({"start": TOO_LONG} if len(stated.get("start", "")) > _LONG_START else {})


def _written(stated: Mapping[str, Any]) -> str:
    pairs = [("v", str(FORMAT))]
    for name, value in stated.items():
        pairs += [(name, write_run(run)) for run in value] if name == "vs" else [(name, value)]
    return "?" + "&".join(f"{name}={quote(value, safe=',/=' if name == 'vs' else ',/')}" for name, value in pairs)


def read_run(text: str) -> dict[str, str]:
    """`momentum,eta=0.05`; spaces or semicolons may stand for the commas, and the method may be left out.

    A label that could be taken for more settings stands in double quotes, with any of its own doubled.
    """
    run = {}
    if label := _QUOTED_LABEL.search(text):
        text = f"{text[: label.start()]}label={text[label.end() :]}"
    for piece in filter(None, _BETWEEN_SETTINGS.split(text.strip())):
        *name, value = re.split("[=:]", piece, maxsplit=1)
        run[name[0].strip() if name else "method"] = value
    return run | ({"label": label[1].replace('""', '"')} if label else {})


def write_run(run: Mapping[str, str]) -> str:
    if {*(label := run.get("label", ""))} & {*'=:",;+'}:
        run = {**run, "label": '"{}"'.format(label.replace('"', '""'))}
    return ",".join(value if name == "method" else f"{name}={value}" for name, value in run.items())
