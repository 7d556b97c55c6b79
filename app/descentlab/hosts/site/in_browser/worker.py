"""One visitor's session in a Web Worker. static/site/workers/python.js is the other half."""

import gc
import json
from collections.abc import Callable
from pathlib import Path

from jinja2 import FileSystemBytecodeCache

from descentlab.pictures.charts.packing import pack
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.parts.markup import TEMPLATES
from descentlab.session.scheduler import Pace
from descentlab.session.session import Session

TEMPLATE_CACHE = Path(__file__).with_name("compiled-templates")
# Nobody else is served here, and each pass of this event loop is a round trip through the browser's.
_PACE = Pace(at_once_seconds=0.03, slice_seconds=0.008, loop_passes=1, spare_share=1.0)


def new_dispatcher(post: Callable[[str, bytes], None]) -> Dispatcher:
    if TEMPLATE_CACHE.is_dir():
        TEMPLATES.bytecode_cache = FileSystemBytecodeCache(str(TEMPLATE_CACHE))
    return Dispatcher(Session(has_matplotlib=False), lambda parts: post(*pack(parts).values()), _PACE)


def start(post: Callable[[str, bytes], None]) -> Callable[[str], None]:
    """Returns what takes the page's requests."""
    dispatcher = new_dispatcher(post)
    gc.freeze()  # so that no collection walks the modules
    gc.enable()
    return lambda request: dispatcher.answer(json.loads(request))
