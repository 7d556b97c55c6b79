"""The transport reaches into Bokeh's websocket. If Bokeh or Panel moves those parts, answers only get slower."""

import asyncio
import signal
import socket

from benchmarks.crowd import Visitor
from bokeh.application.handlers import FunctionHandler
from harness import free_port
from panel.io.application import Application
from panel.io.server import get_server

from descentlab.hosts.panel.served import serve_page


def test_an_answer_waits_neither_for_tcp_nor_for_panel(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # Panel would take over Ctrl+C
    sleeps, sleep = [], asyncio.sleep

    async def session(port):
        server = get_server(
            {"app": Application(FunctionHandler(serve_page))}, port=port, address="127.0.0.1", location=False
        )
        server.start()
        try:
            visitor = await Visitor().join(f"http://localhost:{port}/app")
            (session,) = server.get_sessions()
            (connection,) = session._subscribed_connections
            tcp = connection._socket.ws_connection.stream.socket
            monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleeps.append(seconds) or sleep(seconds))
            for x in (1, 2, 3):
                assert f"start={x},1" in (await visitor.click(x, 1))["link"]
            assert tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
            visitor.leave()
        finally:
            server.unlisten()

    asyncio.run(session(free_port()))
    assert not [seconds for seconds in sleeps if 0 < seconds < 1]  # longer ones are Panel's housekeeping
