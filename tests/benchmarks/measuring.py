"""What the page benchmarks share: the two servers, and a browser tab with a stopwatch in it."""

import math
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from mouse import drag_along
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from harness import (  # noqa: E402, F401 (the benchmarks take theirs from here, since this puts it on the path)
    HOW_TO_GET_A_BROWSER,
    SETTLED,
    build_site,
    free_port,
    launch_chromium,
    panel_serve,
    serving,
    serving_files,
)

SCENE = "?surface=rosenbrock&steps=500&stop=budget&theory=true"
DEBUGGING_PORT = free_port()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright, args=[f"--remote-debugging-port={DEBUGGING_PORT}"])
        yield browser or sys.exit(HOW_TO_GET_A_BROWSER)


@contextmanager
def server(kind, *options):
    """`baseline`, `panel` (ours under bare `panel serve app`) or `ours`. Yields the address and the process."""
    port = free_port()
    command = {
        "baseline": panel_serve(port, HERE / "baseline.py"),
        "panel": panel_serve(port),
        "ours": [sys.executable, "-m", "descentlab", "serve", "--port", str(port), *options],
    }[kind]
    with serving(command, port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        yield f"http://localhost:{port}/{'baseline' if kind == 'baseline' else 'app'}", process


class Stopwatch:
    """A tab with a cold cache. Times are in milliseconds, from the browser's own clock."""

    def __init__(self, browser, url):
        self.context = browser.new_context(viewport={"width": 1366, "height": 768})
        self.page = self.context.new_page()
        self.page.add_init_script(path=HERE / "probe.js")
        self.page.goto(url, wait_until="commit")
        self.page.wait_for_function("window.probe?.connected", polling=200, timeout=120_000)
        self.first_plot, self.connected = self.page.evaluate("[probe.firstPlot, probe.connected]")
        self._clicks = 0

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.context.close()

    def at(self, across, down):
        """The pixel at these shares of the landscape, whatever the surface."""
        return self.page.evaluate(f"probe.within({across}, {down})")

    def click(self):
        """From the button's release to the first paint of the new path, which may be only its first steps."""
        return self.click_to_the_verdict()[0]

    def click_to_the_verdict(self):
        """That, and the time to the paint of the whole runs with their verdict."""
        time.sleep(0.3)  # Bokeh takes a quicker second click for a double click
        self._clicks += 1
        spot = self.at(0.5 + (-1) ** self._clicks * 0.22, 0.3 + self._clicks * 7 % 37 / 120)
        self.page.evaluate("probe.old = probe.paints.at(-1)?.start; probe.paints = probe.paints.slice(-1)")
        self.page.mouse.click(*spot)
        fresh = "probe.paints.filter(paint => paint.start !== probe.old && paint.time > probe.released)"
        whole = f"{fresh}.find(paint => paint.isWhole)"
        time.sleep(0.1)
        self.page.wait_for_function(whole, polling=100, timeout=60_000)
        return self.page.evaluate(f"[{fresh}[0], {whole}].map(paint => paint.time - probe.released)")

    def rate(self, of, during):
        """Paints a second in which `of` (start or playhead) had changed."""
        began = self.page.evaluate("probe.paints = [], performance.now()")
        during()
        ended, paints = self.page.evaluate("[performance.now(), probe.paints]")
        return 1000 * sum(a[of] != b[of] for a, b in pairwise(paints)) / (ended - began)

    def playback(self, seconds=3):
        """Frames a second, and websocket frames meanwhile."""
        self.click()
        time.sleep(0.3)
        traffic, network = [], self.context.new_cdp_session(self.page)
        network.send("Network.enable")
        for event in ("Network.webSocketFrameSent", "Network.webSocketFrameReceived"):
            network.on(event, lambda frame: traffic.append(frame))
        fps = self.rate("playhead", lambda: self.page.wait_for_timeout(1000 * seconds))
        network.detach()
        return fps, len(traffic)

    def circle(self, centre, radius, seconds=3):
        """Drag from the right of a circle round and round it."""

        def place_at(elapsed):
            return centre[0] + radius * math.cos(5 * elapsed), centre[1] + radius * math.sin(5 * elapsed)

        drag_along(self.page, DEBUGGING_PORT, place_at, seconds)

    def drag(self, seconds=3):
        """New paths a second while the start is dragged."""
        x, y = self.at(0.55, 0.45)
        radius = min(70, self.at(0.55, 0.7)[1] - y)
        time.sleep(0.35)
        self.page.mouse.click(x + radius, y)
        time.sleep(0.8)
        for handle in self.page.locator(".start-handle").all():  # on a curve it is not where the click was
            box = handle.bounding_box()
            y = box["y"] + box["height"] / 2
        return self.rate("start", lambda: self.circle((x, y), radius, seconds))


def table(*rows):
    for index, row in enumerate(rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
        if not index:
            print("|---" * len(row) + "|")
    print()
