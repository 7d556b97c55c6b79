"""The Panel components that carry messages between the page and its session."""

import json
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, ClassVar

import panel as pn
import param
from bokeh.document import Document
from panel.custom import JSComponent

from descentlab.experiment.experiment import Experiment
from descentlab.hosts.panel.bokeh_plots import blank_plots
from descentlab.hosts.panel.published import without_rows
from descentlab.hosts.panel.workers import in_worker
from descentlab.locations import STATIC
from descentlab.pictures.browser_files import import_map, stylesheet
from descentlab.pictures.charts.packing import pack
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.messages import Parts
from descentlab.session.parts.markup import render
from descentlab.session.session import Session

PAGE = f"<style>{stylesheet()}</style>{render('shell')}"


class Transport(JSComponent):
    """It shows nothing: a served page is drawn from its own HTML, before Panel has even loaded."""

    opened = param.Boolean(True, doc="False if this session is not the one that wrote the page.")

    _esm = STATIC / "hosts" / "entries" / "served.js"

    def __init__(self, experiment: Experiment | None = None, **params: Any) -> None:
        super().__init__(margin=0, **params)  # type: ignore[no-untyped-call]
        self.dispatcher = Dispatcher(Session(experiment, in_worker), self.send)

    def first_parts(self, address: str | None) -> Parts:
        return self.dispatcher.opening() | {"address": address, "plots": blank_plots()}

    def get_root(self, *arguments: Any, **options: Any) -> Any:
        """Without Panel's stylesheets, which a session that wrote no page would ask a CDN for."""
        root: Any = super().get_root(*arguments, **options)
        root.stylesheets = []
        return root

    def send(self, parts: Parts) -> None:
        self._send_msg(pack(parts))

    def answer(self, request: Any) -> None:
        self.dispatcher.answer(request)

    def _handle_msg(self, data: Any) -> None:
        """Bokeh may call this in a thread of its own. The dispatcher belongs on the event loop."""
        with suppress(TypeError, ValueError):  # the dispatcher answers what is no request with a message
            data = json.loads(data)

        async def answer() -> None:
            if pn.state.curdoc:
                await _avoid_delays(pn.state.curdoc)
            self.answer(data)

        pn.state.execute(answer)


class EmbeddedPage(Transport):
    """For a notebook or someone's own app, where the component must bring the page with it."""

    opening = param.Dict(doc="The first parts, packed.")

    _esm = STATIC / "hosts" / "entries" / "embedded.js"
    _importmap: ClassVar[Any] = import_map("vendor")
    _constants: ClassVar[dict[str, Any]] = {"page": PAGE}

    def __init__(self, experiment: Experiment, on_runs: Callable[[], Coroutine[Any, Any, None]]) -> None:
        super().__init__(experiment, sizing_mode="stretch_width")
        self._on_runs = on_runs

    def answer(self, request: Any) -> None:
        """A page that has just opened has what the notebook saved, which lacks a table's rows and may be old."""
        if isinstance(request, dict) and request.get("id") == 1:
            self.dispatcher.forget_sent()
        super().answer(request)

    def send(self, parts: Parts) -> None:
        super().send(parts)
        if "run" in parts or parts["progress"] is None:
            pn.state.execute(self._on_runs)

    def _get_model(self, doc: Document, *arguments: Any, **options: Any) -> Any:
        """Each time that it is displayed, it opens on the experiment as it is then."""
        session = self.dispatcher.session
        session.cue = session.playhead
        if doc.session_context:
            opening = self.first_parts(None)
        else:  # a notebook saves it, and it may be read with no kernel
            opening = without_rows(self.dispatcher.whole_opening(), session)
            opening |= {"address": None, "plots": blank_plots()}
        self.opening = pack(opening)
        return super()._get_model(doc, *arguments, **options)


async def _avoid_delays(document: Document) -> None:
    """Two waits that would each cost more than computing the answer."""
    session = getattr(document.session_context, "session", None)
    for socket in [connection._socket for connection in getattr(session, "_subscribed_connections", ())]:
        if getattr(socket, "ws_connection", None):
            socket.set_nodelay(True)  # Bokeh writes several small frames, and TCP would hold the last for 40 ms
            async with socket.write_lock:  # Panel sleeps for 10 ms if Bokeh is still writing its receipt
                pass
