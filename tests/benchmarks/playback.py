"""Playback with a network's boundary moving, beside a plain landscape. Run: python tests/benchmarks/playback.py"""

import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from harness import free_port, launch_chromium, panel_serve, serving

PAGES = {
    "Rosenbrock": "surface=rosenbrock&steps=10000",
    "a boundary": "surface=neural-net&data=spirals&holdout=0.2&steps=10000",
}
SECONDS = 6
COUNT_FRAMES = """({lab}, seconds) => new Promise((done) => {
  let frames = 0;
  lab.root.addEventListener("drawn", () => frames++);
  lab.player.seek(0);
  lab.player.play();
  setTimeout(() => done(frames), 1000 * seconds);
})"""


def processor_seconds(session):
    return sum(process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"])


with serving(panel_serve(port := free_port()), port, stdout=subprocess.DEVNULL), sync_playwright() as playwright:
    browser = launch_chromium(playwright)
    session = browser.new_browser_cdp_session()
    print("| playing | frames a second | processor time a frame |\n|---|---|---|")
    for name, query in PAGES.items():
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"http://localhost:{port}/app?{query}")
        page.locator(".lab[aria-busy=false]").wait_for(timeout=90_000)
        page.wait_for_timeout(2000)  # Panel is still starting
        before = processor_seconds(session)
        frames = page.locator(".lab").evaluate(COUNT_FRAMES, SECONDS)
        print(f"| {name} | {frames / SECONDS:.0f} | {1000 * (processor_seconds(session) - before) / frames:.1f} ms |")
        page.close()
