"""The whole page for one visitor to the server."""

import re
from functools import cache
from typing import Any

import panel as pn
import segno

from descentlab.hosts.panel.transport import PAGE, Transport
from descentlab.pictures.browser_files import import_map
from descentlab.pictures.charts.packing import pack_as_text
from descentlab.session.messages import Parts, prefixed
from descentlab.session.parts.markup import TEMPLATES, render


def served_page(shared_url: str | None = None) -> Transport:
    """The page for the address that the current visitor asked for. `shared_url` is where a class can join it."""
    document = pn.state.curdoc
    assert document is not None
    request: Any = getattr(document.session_context, "request", None)
    # The websocket can reach another process than the page did. The browser then says what it has open.
    transport = Transport(opened=not getattr(request, "path", "").endswith("/ws"))
    document.on_session_destroyed(lambda context: transport.dispatcher.end())
    if transport.opened:
        query = getattr(request, "query", "")  # raw, since Panel's parsed arguments have turned + into a space
        transport.dispatcher.session.open(address := f"?{query}" if query else "")
        opening = transport.first_parts(address) | (_join_parts(shared_url) if shared_url else {})
        document.template = TEMPLATES.get_template("document.html")
        document.template_variables.update(
            page=PAGE, import_map=import_map("vendor"), opening=pack_as_text(opening), split_scripts=_split_scripts
        )
    return transport


@cache
def _join_parts(url: str) -> Parts:
    return prefixed("html", join=render("regions/join", url=url, code=segno.make_qr(url).png_data_uri(scale=8)))


def _split_scripts(scripts: str) -> tuple[str, str]:
    """Bokeh's own script, which the first picture needs, and the rest, which can wait."""
    own = re.search(r'<script[^>]*src="[^"]*/bokeh(-[\d.]+)?(\.min)?\.js[^>]*></script>', scripts)
    return (own[0], scripts.replace(own[0], "")) if own else (scripts, "")
