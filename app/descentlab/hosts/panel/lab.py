"""The whole page for one visitor."""

import re
from typing import Any

import panel as pn
from bokeh.document import Document

from descentlab.hosts.panel.bokeh_plots import blank_plots
from descentlab.hosts.panel.joining import join_html
from descentlab.hosts.panel.transport import PAGE, EmbeddedPage, Transport
from descentlab.pictures.browser_files import import_map
from descentlab.pictures.charts.packing import pack, pack_as_text
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.parts.markup import TEMPLATES
from descentlab.session.parts.page import Parts
from descentlab.session.session import Session


class Lab(pn.viewable.Viewer):
    transport: Transport

    def __init__(self, session: Session) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.dispatcher = Dispatcher(session, lambda parts: self.transport.send(parts))

    def __panel__(self) -> Transport:
        return self.transport

    def _opening(self, address: str | None) -> Parts:
        """Without an address, the page leaves the address bar alone."""
        return self.dispatcher.opening() | {"address": address, "plots": blank_plots()}

    def _answer(self, request: dict[str, Any]) -> None:
        """Bokeh may call this in a thread of its own. The conversation belongs on the event loop."""

        async def answer() -> None:
            if pn.state.curdoc:
                await _clear_the_way(pn.state.curdoc)
            self.dispatcher.answer(request)

        pn.state.execute(answer)


class EmbeddedLab(Lab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.transport = EmbeddedPage(self._answer, opening=pack(self._opening(None)), sizing_mode="stretch_width")


class ServedLab(Lab):
    """The page for the address that the current visitor asked for. `shared_url` is where a class can join it."""

    def __init__(self, shared_url: str | None = None) -> None:
        super().__init__(session := Session())
        document = pn.state.curdoc
        assert document is not None
        document.on_session_destroyed(lambda context: self.dispatcher.end())
        request: Any = getattr(document.session_context, "request", None)
        # The websocket can reach another process than the page did. The browser then says what it has open.
        self.transport = Transport(self._answer, opened=not getattr(request, "path", "").endswith("/ws"))
        if not self.transport.opened:
            return
        query = getattr(request, "query", "")  # raw, since Panel's parsed arguments have turned + into a space
        session.open(address := f"?{query}" if query else "")
        opening = self._opening(address) | ({"html:join": join_html(shared_url)} if shared_url else {})
        document.template = TEMPLATES.get_template("document.html")
        document.template_variables.update(
            page=PAGE, import_map=import_map("vendor"), opening=pack_as_text(opening), split_scripts=_split_scripts
        )


def _split_scripts(scripts: str) -> tuple[str, str]:
    """Bokeh's own script, which the first picture needs, and the rest, which can wait."""
    own = re.search(r'<script[^>]*src="[^"]*/bokeh(-[\d.]+)?(\.min)?\.js[^>]*></script>', scripts)
    return (own[0], scripts.replace(own[0], "")) if own else (scripts, "")


async def _clear_the_way(document: Document) -> None:
    """Two waits that would each cost more than computing the answer."""
    session = getattr(document.session_context, "session", None)
    for socket in [connection._socket for connection in getattr(session, "_subscribed_connections", ())]:
        if getattr(socket, "ws_connection", None):
            socket.set_nodelay(True)  # Bokeh writes several small frames, and TCP would hold the last for 40 ms
            async with socket.write_lock:  # Panel sleeps for 10 ms if Bokeh is still writing its receipt
                pass
