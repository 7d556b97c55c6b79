"""The jobs that a server's visitors have in common, and clearing up after both."""

import asyncio
import ctypes
import sys
from typing import Any

from bokeh.document import Document

from descentlab.hosts.panel.workers import borrow_worker
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.jobs.board import Jobs

JOBS = Jobs(borrow_worker)
ROUND_SECONDS = 1.0
_ROUNDS_TO_A_TRIM = 10
_connected: dict[Dispatcher, Any] = {}  # with its Bokeh session
_rounds: set[asyncio.Task[None]] = set()


def watch(dispatcher: Dispatcher, document: Document) -> None:
    """Bokeh tells of a closed tab only when it destroys the session, and the work would go on until then."""
    _connected[dispatcher] = getattr(document.session_context, "session", None)
    if not _rounds:
        _rounds.add(task := asyncio.ensure_future(_clear_up()))
        task.add_done_callback(_rounds.discard)


async def _clear_up() -> None:
    while True:
        for _ in range(_ROUNDS_TO_A_TRIM):
            await asyncio.sleep(ROUND_SECONDS)
            _end_the_departed()
            JOBS.kept.forget_old()
        _return_free_memory()


def _end_the_departed() -> None:
    for dispatcher, session in [*_connected.items()]:
        if not (session and session.connection_count):
            del _connected[dispatcher]
            dispatcher.end()


def _return_free_memory() -> None:
    """glibc keeps what is freed below anything that is still in use. Other allocators return it themselves."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
