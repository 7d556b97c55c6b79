"""The server behind `descent-lab serve`."""

import gc
from collections.abc import Callable

from panel.io.server import get_server
from tornado.process import task_id

from descentlab.experiment.lessons import lessons
from descentlab.page.conversation import Conversation
from descentlab.page.lab import ServedLab
from descentlab.page.listening import Listening
from descentlab.page.visit import Visit
from descentlab.pictures.bokeh_plots import blank_plots


def start(listening: Listening, processes: int, show: bool, announce: Callable[[], None]) -> None:
    # The first visitor need not wait for templates and contours, nor later collections walk what is loaded by now.
    lessons()
    blank_plots()
    Conversation(Visit(), lambda parts: None).opening()
    gc.freeze()
    server = get_server(
        {"app": lambda: ServedLab(*listening.shared_urls[:1])},
        port=listening.port,
        address=listening.interface,
        prefix=listening.prefix,
        websocket_origin=list(listening.origins),
        num_procs=processes,
        title="Descent Lab",
        location=False,
        show=show,
    )
    if not task_id():
        announce()
    server.run_until_shutdown()
