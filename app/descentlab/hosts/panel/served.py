"""The whole page for one visitor to the server.

Its messages go straight over the Bokeh session. A Panel component would have the browser fetch Panel's script and
Bokeh's widgets, which double the download and show nothing here.
"""

import re
from functools import cache
from typing import Any

import segno
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from bokeh.models import Spacer

from descentlab.hosts.panel.bokeh_plots import blank_plots
from descentlab.hosts.panel.connection import PAGE, received
from descentlab.hosts.panel.upkeep import JOBS, watch
from descentlab.hosts.panel.workers import in_worker
from descentlab.pictures.browser_files import import_map
from descentlab.pictures.charts.packing import pack, pack_as_text
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.markup import TEMPLATES, render
from descentlab.session.session import Session

MESSAGE_TYPE = "descent-lab"


def serve_page(document: Document, shared_url: str | None = None) -> None:
    """The page for the address that the document's visitor asked for. `shared_url` is where a class can join it."""
    dispatcher = _connected(document)
    request: Any = getattr(document.session_context, "request", None)
    # The websocket can reach another process than the page did. The browser then says what it has open.
    is_opened = not getattr(request, "path", "").endswith("/ws")
    document.add_root(Spacer(tags=["opened"] * is_opened))
    if is_opened:
        query = getattr(request, "query", "")  # raw, since Panel's parsed arguments have turned + into a space
        dispatcher.session.open(address := f"?{query}" if query else "")
        opening = dispatcher.opening() | {"address": address, "plots": blank_plots()}
        document.template = TEMPLATES.get_template("document.html")
        document.template_variables.update(
            page=PAGE,
            import_map=import_map("vendor"),
            opening=pack_as_text(opening | (_join_parts(shared_url) if shared_url else {})),
            bokeh_script=_bokeh_script,
        )


def _connected(document: Document) -> Dispatcher:
    """Bokeh may call a plain function in a thread of its own. The dispatcher belongs on the event loop."""

    def send(parts: Parts) -> None:
        event = MessageSentEvent(document, MESSAGE_TYPE, pack(parts))

        async def write() -> None:
            document.callbacks.trigger_on_change(event)

        document.add_next_tick_callback(write)  # which holds the document's lock

    def receive(text: Any) -> None:
        async def answer() -> None:
            watch(dispatcher, document)
            dispatcher.answer(await received(text, document))

        document.add_next_tick_callback(answer)

    dispatcher = Dispatcher(Session(None, in_worker, jobs=JOBS), send)
    document.on_message(MESSAGE_TYPE, receive)
    document.on_session_destroyed(lambda context: dispatcher.end())
    return dispatcher


@cache
def _join_parts(url: str) -> Parts:
    return prefixed("html", join=render("regions/join", url=url, code=segno.make_qr(url).png_data_uri(scale=8)))


def _bokeh_script(scripts: str) -> str:
    """Of all that Panel would load."""
    own = re.search(r'<script[^>]*src="[^"]*/bokeh(-[\d.]+)?(\.min)?\.js[^>]*></script>', scripts)
    return own[0] if own else scripts
