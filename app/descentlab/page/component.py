"""The one Panel component that holds the page: its HTML shell, its scripts and its Bokeh plots."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from descentlab.page.markup import render
from descentlab.page.parts import SLOTS, Parts
from descentlab.pictures.bokeh_plots import CHART_MARGINS, chart_plot, landscape_plot
from descentlab.pictures.browser_files import ENTRY, import_map, stylesheet
from descentlab.pictures.packing import pack


class LabComponent(JSComponent):
    opening = param.Dict(doc="The first parts, which travel with the document and so save a round trip.")
    # A Bokeh plot for each slot. As Panel children they would share one layout, and a new tick on one chart would
    # lay out all of them again.
    landscape = param.Parameter()
    first = param.Parameter()
    second = param.Parameter()
    fit = param.Parameter()

    _esm = ENTRY
    _importmap: ClassVar[Any] = import_map()
    _constants: ClassVar[dict[str, Any]] = {"shell": render("shell"), "css": stylesheet(), "margins": CHART_MARGINS}

    def __init__(self, opening: Parts, on_request: Callable[[dict[str, Any]], None], **params: Any) -> None:
        super().__init__(opening=pack(opening), margin=0, **params)  # type: ignore[no-untyped-call]
        self._on_request = on_request
        self._add_plots(opening)

    def send(self, parts: Parts) -> None:
        self._add_plots(parts)
        self._send_msg(pack(parts))

    def _handle_msg(self, data: Any) -> None:
        self._on_request(json.loads(data))

    def _add_plots(self, parts: Parts) -> None:
        """A plot is built when it first has something to show."""
        for slot in SLOTS:
            if parts.get(f"chart:{slot}") and getattr(self, slot) is None:
                setattr(self, slot, landscape_plot() if slot == "landscape" else chart_plot())
