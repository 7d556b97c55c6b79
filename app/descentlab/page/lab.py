"""The whole page for one visitor."""

import re
from typing import Any

import panel as pn
from bokeh.document import Document

from descentlab.page.component import PAGE, EmbeddedPage, Line
from descentlab.page.conversation import Conversation
from descentlab.page.joining import join_html
from descentlab.page.markup import TEMPLATES
from descentlab.page.parts import Parts
from descentlab.page.visit import Visit
from descentlab.pictures.bokeh_plots import blank_plots
from descentlab.pictures.browser_files import import_map
from descentlab.pictures.packing import pack, pack_as_text


class Lab(pn.viewable.Viewer):
    line: Line

    def __init__(self, visit: Visit) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.conversation = Conversation(visit, lambda parts: self.line.send(parts))

    def __panel__(self) -> Line:
        return self.line

    def _opening(self, address: str | None) -> Parts:
        """Without an address, the page leaves the address bar alone."""
        return self.conversation.opening() | {"address": address, "plots": blank_plots()}

    def _answer(self, request: dict[str, Any]) -> None:
        """Bokeh may call this in a thread of its own. The conversation belongs on the event loop."""

        async def answer() -> None:
            if pn.state.curdoc:
                await _clear_the_way(pn.state.curdoc)
            self.conversation.answer(request)

        pn.state.execute(answer)


class EmbeddedLab(Lab):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.line = EmbeddedPage(self._answer, opening=pack(self._opening(None)), sizing_mode="stretch_width")


class ServedLab(Lab):
    """The page for the address that the current visitor asked for. `shared_url` is where a class can join it."""

    def __init__(self, shared_url: str | None = None) -> None:
        super().__init__(visit := Visit())
        document = pn.state.curdoc
        assert document is not None
        document.on_session_destroyed(lambda context: self.conversation.end())
        request: Any = getattr(document.session_context, "request", None)
        # The websocket can reach another process than the page did. The browser then says what it has open.
        self.line = Line(self._answer, opened=not getattr(request, "path", "").endswith("/ws"))
        if not self.line.opened:
            return
        query = getattr(request, "query", "")  # raw, since Panel's parsed arguments have turned + into a space
        visit.open(address := f"?{query}" if query else "")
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
