"""The server behind `descent-lab serve`."""

import asyncio
import gc
import signal
from collections.abc import Callable
from functools import partial
from multiprocessing import Pipe, active_children
from typing import Any

from bokeh.application.handlers import FunctionHandler
from panel.io.application import Application
from panel.io.server import get_server
from tornado.process import task_id

from descentlab.experiment.course.lessons import lessons
from descentlab.hosts.panel.bokeh_plots import blank_plots
from descentlab.hosts.panel.bokeh_script import ROUTE, BokehScript, bokeh_script
from descentlab.hosts.panel.listening import Listening
from descentlab.hosts.panel.redirect import keep_settings_on_redirect
from descentlab.hosts.panel.served import serve_page
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.session import Session


def start(listening: Listening, processes: int, announce: Callable[[], None]) -> None:
    # The first visitor need not wait for templates and contours, nor later collections walk what is loaded by now.
    lessons()
    blank_plots()
    bokeh_script(True)
    Dispatcher(Session(), lambda parts: None).opening()
    gc.freeze()
    keep_settings_on_redirect()

    # Tornado's parent process passes no signal on, so its children watch a pipe that only the parent holds open.
    watched, held = Pipe(duplex=False)
    if processes > 1:
        _on_stop_signal(held.close)
    # Given a function, Panel would want a component from it.
    page: Any = Application(FunctionHandler(partial(serve_page, shared_url=next(iter(listening.shared_urls), None))))
    server = get_server(  # forks, and returns only in the children
        {"app": page},
        port=listening.port,
        address=listening.interface,
        prefix=listening.prefix,
        websocket_origin=list(listening.origins),
        num_procs=processes,
        title="Descent Lab",
        location=False,
        compress_response=True,
        check_unused_sessions_milliseconds=2000,  # a session goes 15 seconds after its tab, not up to 32
        extra_patterns=[(ROUTE, BokehScript)],
        include_cookies=[],  # Bokeh would copy them all into the page, even HttpOnly ones
        include_headers=[],
    )
    loop, stopping = asyncio.get_event_loop(), asyncio.Event()
    _on_stop_signal(lambda: loop.call_soon_threadsafe(stopping.set))
    if processes > 1:
        held.close()
        loop.add_reader(watched, stopping.set)

    server.start()
    if not task_id():
        announce()
    loop.run_until_complete(stopping.wait())
    server.stop()
    for worker in active_children():  # or Python would wait for exports that nobody can receive
        worker.terminate()


def _on_stop_signal(act: Callable[[], object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: act())
