"""Bokeh's script, compressed once. Tornado would compress it again for each visitor, while the others wait."""

import gzip
from functools import cache
from pathlib import Path

from bokeh.util.paths import static_path
from tornado.web import RequestHandler

ROUTE = r"/static/js/bokeh\.min\.js"
_TEN_YEARS = 10 * 365 * 24 * 3600  # the page asks for it by its hash


@cache
def bokeh_script(is_compressed: bool = False) -> bytes:
    script = Path(static_path(), "js", "bokeh.min.js").read_bytes()
    return gzip.compress(script, mtime=0) if is_compressed else script


class BokehScript(RequestHandler):
    def get(self) -> None:
        if is_compressed := "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
        self.set_header("Content-Type", "text/javascript")
        self.set_header("Cache-Control", f"max-age={_TEN_YEARS}" if "v" in self.request.arguments else "no-cache")
        self.write(bokeh_script(is_compressed))

    head = get
