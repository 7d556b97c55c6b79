"""The whole page for one visitor."""

from typing import Any

import panel as pn
from bokeh.document import Document

from descentlab.page.component import LabComponent
from descentlab.page.conversation import Conversation
from descentlab.page.joining import join_html
from descentlab.page.markup import TEMPLATES
from descentlab.page.visit import Visit


class Lab(pn.viewable.Viewer):
    """`address` is the query that the page was opened with. Without one, the page leaves the address bar alone."""

    def __init__(self, visit: Visit, address: str | None = None, shared_url: str | None = None, **params: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.conversation = Conversation(visit, lambda parts: self.component.send(parts))
        opening = self.conversation.opening() | {"address": address}
        if shared_url:
            opening["html:join"] = join_html(shared_url)
        self.component: LabComponent = LabComponent(
            opening, self._answer, **({"sizing_mode": "stretch_width"} | params)
        )

    def __panel__(self) -> LabComponent:
        return self.component

    def _answer(self, request: dict[str, Any]) -> None:
        """Bokeh may call this in a thread of its own. The conversation belongs on the event loop."""

        async def answer() -> None:
            if pn.state.curdoc:
                _send_without_delay(pn.state.curdoc)
            self.conversation.answer(request)

        pn.state.execute(answer)


def lab_for_request(shared_url: str | None = None) -> Lab:
    """The page for the address that the current visitor asked for. `shared_url` is where a class can join it."""
    document, visit = pn.state.curdoc, Visit()
    assert document is not None
    # Panel's parsed arguments have already turned + into a space. Where the raw query is missing, as when the
    # websocket reaches another process than the page did, the browser sends it.
    query = getattr(getattr(document.session_context, "request", None), "query", "")
    visit.open(address := f"?{query}" if query else "")
    lab = Lab(visit, address, shared_url)
    document.template = TEMPLATES.get_template("document.html")
    document.on_session_destroyed(lambda context: lab.conversation.end())
    return lab


def _send_without_delay(document: Document) -> None:
    """Bokeh writes an answer as several small frames, and TCP would hold the last for up to 40 ms."""
    session = getattr(document.session_context, "session", None)
    for connection in getattr(session, "_subscribed_connections", ()):
        if getattr(connection._socket, "ws_connection", None):
            connection._socket.set_nodelay(True)
