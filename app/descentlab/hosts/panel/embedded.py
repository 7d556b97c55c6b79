"""The Panel component that brings the page to a notebook or someone's own app, and carries its messages."""

from collections.abc import Callable, Coroutine
from typing import Any, ClassVar

import panel as pn
import param
from bokeh.document import Document
from panel.custom import JSComponent

from descentlab.experiment.experiment import Experiment
from descentlab.hosts.panel.bokeh_plots import blank_plots
from descentlab.hosts.panel.connection import PAGE, received
from descentlab.hosts.panel.published import without_rows
from descentlab.hosts.panel.workers import in_worker
from descentlab.locations import STATIC
from descentlab.pictures.browser_files import import_map
from descentlab.pictures.charts.packing import pack
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.messages import Parts
from descentlab.session.session import Session


class EmbeddedPage(JSComponent):
    opened = param.Boolean(True, doc="The session has open what the page shows.")
    opening = param.Dict(doc="The first parts, packed.")

    _esm = STATIC / "hosts" / "entries" / "embedded.js"
    _importmap: ClassVar[Any] = import_map("vendor")
    _constants: ClassVar[dict[str, Any]] = {"page": PAGE}

    def __init__(self, experiment: Experiment, on_runs: Callable[[], Coroutine[Any, Any, None]]) -> None:
        super().__init__(margin=0, sizing_mode="stretch_width")  # type: ignore[no-untyped-call]
        self.dispatcher = Dispatcher(Session(experiment, in_worker), self.send)
        self._on_runs = on_runs

    def get_root(self, *arguments: Any, **options: Any) -> Any:
        """Without Panel's stylesheets, which a session that wrote no page would ask a CDN for."""
        root: Any = super().get_root(*arguments, **options)
        root.stylesheets = []
        return root

    def _handle_msg(self, data: Any) -> None:
        """Bokeh may call this in a thread of its own. The dispatcher belongs on the event loop."""

        async def answer() -> None:
            self.answer(await received(data, pn.state.curdoc))

        pn.state.execute(answer)

    def answer(self, request: Any) -> None:
        """A page that has just opened has what the notebook saved, which lacks a table's rows and may be old."""
        if isinstance(request, dict) and request.get("id") == 1:
            self.dispatcher.forget_sent()
        self.dispatcher.answer(request)

    def send(self, parts: Parts) -> None:
        self._send_msg(pack(parts))
        if "run" in parts or parts["progress"] is None:
            pn.state.execute(self._on_runs)

    def _get_model(self, doc: Document, *arguments: Any, **options: Any) -> Any:
        """Each time that it is displayed, it opens on the experiment as it is then."""
        session = self.dispatcher.session
        session.cue = session.playhead
        if doc.session_context:
            opening = self.dispatcher.opening()
        else:  # a notebook saves it, and it may be read with no kernel
            opening = without_rows(self.dispatcher.whole_opening(), session)
        self.opening = pack(opening | {"address": None, "plots": blank_plots()})
        return super()._get_model(doc, *arguments, **options)
