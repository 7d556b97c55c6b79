"""A mouse that reports its place at a steady rate, as a real one does.

Playwright's waits for the page to handle each move, so it would set the pace of the drag that is being measured.
"""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

from tornado.websocket import websocket_connect

REPORTS_A_SECOND = 125


def drag_along(page, debugging_port, place_at, seconds):
    """`place_at` gives the pixel for a time. The browser must have been launched with that port."""
    session = page.context.new_cdp_session(page)
    target = session.send("Target.getTargetInfo")["targetInfo"]["targetId"]
    session.detach()

    async def drag():
        socket = await websocket_connect(f"ws://127.0.0.1:{debugging_port}/devtools/page/{target}")
        kinds = ["mouseMoved", "mousePressed", *["mouseMoved"] * int(seconds * REPORTS_A_SECOND), "mouseReleased"]
        began = time.monotonic()
        for number, kind in enumerate(kinds):
            elapsed = max(0, number - 1) / REPORTS_A_SECOND
            await asyncio.sleep(began + elapsed - time.monotonic())
            x, y = place_at(elapsed)
            held = {"button": "left", "buttons": 1, "clickCount": 1} if number else {}
            event = {"type": kind, "x": x, "y": y, **held}
            socket.write_message(json.dumps({"id": number, "method": "Input.dispatchMouseEvent", "params": event}))
        for _ in kinds:
            await socket.read_message()
        socket.close()

    with ThreadPoolExecutor(1) as thread:  # Playwright has this one's event loop
        thread.submit(asyncio.run, drag()).result()
