"""What the served page and the embedded one share: the page itself, and taking a request from Bokeh."""

import json
from contextlib import suppress
from typing import Any

from bokeh.document import Document

from descentlab.pictures.browser_files import stylesheet
from descentlab.session.parts.markup import render

PAGE = f"<style>{stylesheet()}</style>{render('shell')}"


async def received(text: Any, document: Document | None) -> Any:
    """The request in a message, once two waits are out of the way that would each cost more than the answer."""
    session = getattr(document and document.session_context, "session", None)
    for socket in [connection._socket for connection in getattr(session, "_subscribed_connections", ())]:
        if getattr(socket, "ws_connection", None):
            socket.set_nodelay(True)  # Bokeh writes several small frames, and TCP would hold the last for 40 ms
            async with socket.write_lock:  # Panel sleeps for 10 ms if Bokeh is still writing its receipt
                pass
    with suppress(TypeError, ValueError):  # the dispatcher answers what is no request with a message
        return json.loads(text)
