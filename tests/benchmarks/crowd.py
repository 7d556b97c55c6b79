"""Visitors without browsers: each fetches the page and then speaks Bokeh's protocol, as a browser does."""

import asyncio
import json
import re
from itertools import count

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

AsyncHTTPClient.configure(None, max_clients=64)
PATIENCE = 120  # seconds


def is_done(parts):
    return parts.get("progress", 0) is None and not parts["waiting"]


def has_verdict(parts):
    """Advice may follow much later, and a visitor who waited for it would click less often."""
    return parts.get("awaitsVerdict") is False or "html:verdict" in parts or is_done(parts)


class Visitor:
    async def join(self, url):
        page = await AsyncHTTPClient().fetch(url, request_timeout=PATIENCE)
        token = re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]
        address = url.partition("?")[0].replace("http", "ws", 1) + "/ws"
        self._socket = await websocket_connect(address, subprotocols=["bokeh", token], max_message_size=1 << 28)
        self._socket.protocol.set_nodelay(True)
        self._ids = count(1)
        await self._read()
        self._write("PULL-DOC-REQ", {})
        while (reply := await self._read())[0] != "PULL-DOC-REPLY":
            pass
        plain = re.search(r'"id":\s*"([^"]+)",\s*"attributes":\s*{\s*"name":\s*"landscape"', reply[1])
        self.is_ours, self._model = not plain, plain and plain[1]
        self._event("document_ready", {})
        self._heard = asyncio.Queue()
        self._listener = asyncio.ensure_future(self._listen())
        return self

    def leave(self):
        self._listener.cancel()
        self._socket.close()

    async def click(self, x, y):
        if self.is_ours:
            return await self.ask({"do": "change", "values": {"start": [x, y]}, "cue": "play"}, until=has_verdict)
        self._forget()
        self._event("tap", {"model": {"id": self._model}, "x": x, "y": y, "sx": 0, "sy": 0})
        return await asyncio.wait_for(self._heard.get(), PATIENCE)

    async def ask(self, *actions, until=is_done):
        """Returns the parts of the answers, once they are enough for `until`."""
        self._forget()
        request = json.dumps({"id": next(self._ids), "playhead": 0, "actions": actions})
        self._send("descent-lab", request)
        parts = {}
        while not until(parts):
            content = await asyncio.wait_for(self._heard.get(), PATIENCE)
            for text in re.finditer(r'\["text",\s*(?=")', content):
                parts |= json.loads(json.JSONDecoder().raw_decode(content, text.end())[0])
        return parts

    def _forget(self):
        while not self._heard.empty():
            self._heard.get_nowait()

    async def _listen(self):
        while True:
            kind, content = await self._read()
            if kind == "PATCH-DOC":
                self._heard.put_nowait(content)

    async def _read(self):
        header, _, content = [await self._socket.read_message() for _ in range(3)]
        header = json.loads(header)
        for _ in range(2 * header.get("num_buffers", 0)):
            await self._socket.read_message()
        if header["msgtype"] == "ERROR":
            raise RuntimeError(content)
        return header["msgtype"], content

    def _write(self, kind, content):
        for fragment in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            self._socket.write_message(json.dumps(fragment))

    def _event(self, name, values):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": list(values.items())}}
        self._send("bokeh_event", event)

    def _send(self, kind, data):
        self._write("PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": kind, "msg_data": data}]})
