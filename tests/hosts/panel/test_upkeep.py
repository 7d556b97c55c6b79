"""A closed tab's work stops long before Bokeh destroys its session."""

import asyncio
import signal

from benchmarks.crowd import Visitor
from bokeh.application.handlers import FunctionHandler
from harness import free_port
from panel.io.application import Application
from panel.io.server import get_server

from descentlab.hosts.panel import upkeep
from descentlab.hosts.panel.served import serve_page
from descentlab.session.dispatcher import Dispatcher


def test_only_the_closed_tabs_work_is_ended(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # Panel would take over Ctrl+C
    monkeypatch.setattr(upkeep, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(upkeep, "_connected", {})
    monkeypatch.setattr(Dispatcher, "end", lambda dispatcher: ended.append(dispatcher.session.experiment.start))
    ended = []

    async def lecture(port):
        application = Application(FunctionHandler(serve_page))
        (server := get_server({"app": application}, port=port, address="127.0.0.1", location=False)).start()
        try:
            stays, leaves = [await Visitor().join(f"http://localhost:{port}/app") for _ in range(2)]
            await asyncio.gather(stays.click(1, 1), leaves.click(2, 2))
            leaves.leave()
            while not ended:
                await asyncio.sleep(0.01)
            assert (ended, len(server.get_sessions())) == ([(2, 2)], 2)
            stays.leave()
        finally:
            server.unlisten()

    asyncio.run(asyncio.wait_for(lecture(free_port()), 60))
