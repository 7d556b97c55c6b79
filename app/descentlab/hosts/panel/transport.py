"""The Panel components that carry messages between the page and Python."""

import json
from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from descentlab.locations import STATIC
from descentlab.pictures.browser_files import import_map, stylesheet
from descentlab.pictures.charts.packing import pack
from descentlab.session.parts.markup import render
from descentlab.session.parts.page import Parts

PAGE = f"<style>{stylesheet()}</style>{render('shell')}"


class Transport(JSComponent):
    """It shows nothing: a served page is drawn from its own HTML, before Panel has even loaded."""

    opened = param.Boolean(True, doc="False if this session is not the one that wrote the page.")

    _esm = STATIC / "hosts" / "entries" / "served.js"

    def __init__(self, on_request: Callable[[dict[str, Any]], None], **params: Any) -> None:
        super().__init__(margin=0, **params)  # type: ignore[no-untyped-call]
        self._on_request = on_request

    def get_root(self, *arguments: Any, **options: Any) -> Any:
        """Without Panel's stylesheets, which a session that wrote no page would ask a CDN for."""
        root: Any = super().get_root(*arguments, **options)
        root.stylesheets = []
        return root

    def send(self, parts: Parts) -> None:
        self._send_msg(pack(parts))

    def _handle_msg(self, data: Any) -> None:
        self._on_request(json.loads(data))


class EmbeddedPage(Transport):
    """For a notebook, where the component must bring the page with it."""

    opening = param.Dict(doc="The first parts, packed.")

    _esm = STATIC / "hosts" / "entries" / "embedded.js"
    _importmap: ClassVar[Any] = import_map("vendor")
    _constants: ClassVar[dict[str, Any]] = {"page": PAGE}
