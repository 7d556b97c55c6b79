"""What a notebook saves of the lab, for readers who have no kernel."""

import sys
from base64 import b64encode
from contextlib import ExitStack
from typing import Any, cast
from zlib import crc32

import panel as pn
from markupsafe import Markup

from descentlab.experiment.data import Upload
from descentlab.experiment.results import results_of
from descentlab.pictures.coarse_rows import with_coarse_rows
from descentlab.pictures.exports.formats import KINDS
from descentlab.pictures.exports.subject import Subject
from descentlab.session.actions.data import table_in_controls
from descentlab.session.messages import Parts
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish

# The controls and refusals quote the file's lines, with every column, and a link may carry rows.
_IN_PLACE_OF_ROWS = {"html:data": "", "html:problems": "", "link": "", "linkWithRows": None}
_PICTURE = Markup(
    '<img data-picture-of="{}" src="data:image/png;base64,{}" alt="{}" width="900" style="max-width: 100%">'
)


def load_panel() -> None:
    """Every lab's cell brings Panel's scripts, inline, so that it needs neither the network nor another cell.

    A published page runs them all at once, and a second copy would replace the Bokeh that the first lab is using.
    """
    ipython = sys.modules.get("IPython")
    publisher = getattr(ipython and ipython.get_ipython(), "display_pub", None)
    with ExitStack() as stack:
        if publisher and hasattr(publisher, "register_hook"):  # only a kernel's has it
            publisher.register_hook(_run_once)
            stack.callback(publisher.unregister_hook, _run_once)
        pn.extension(inline=True)


def _run_once(message: dict[str, Any]) -> dict[str, Any]:
    data = message["content"].get("data", {})
    if "_bokeh_is_initializing" in (script := data.get("application/javascript", "")):  # the one that loads Bokeh
        flag = f"window.descentLabRan{crc32(script.encode())}"
        data.update({kind: f"if (!{flag}) {{ {flag} = true;\n{script}\n}}" for kind in data if data[kind] == script})
    return message


def without_rows(parts: Parts, session: Session) -> Parts:
    """The parts with no more of a user's table than an exported picture has."""
    if not (session.experiment.loaded.shows_own or isinstance(table_in_controls(session), Upload)):
        return parts
    given, safe = cast(dict[str, Any], parts), dict[str, Any](_IN_PLACE_OF_ROWS)
    for slot in ("chart:fit", "chart:model"):
        if fit := given.get(slot):
            safe[slot] = with_coarse_rows(fit)
    return cast(Parts, given | safe)


def with_picture(bundle: Any, session: Session) -> Any:
    """Panel's output with a picture for viewers that run no scripts. The lab removes it when it starts.

    It goes inside the HTML, since viewers choose HTML over an image even if they then strip it.
    """
    if not bundle:
        return bundle
    data, metadata = bundle
    root = next((each["id"] for each in metadata.values() if "id" in each), None)  # none where it is an ipywidget
    if not root or session.viewing.hide or session.lesson:  # a picture would give an exercise away
        return bundle
    runs = finish(results_of(session.experiment.copy()))
    subject = Subject.of(runs, session.viewing, {"view": "loss"})  # another tab could take long to draw again
    words = subject.captions.description
    picture = _PICTURE.format(root, b64encode(KINDS["png"].write(subject)).decode(), words)
    return data | {"text/html": str(picture) + data["text/html"]}, metadata
