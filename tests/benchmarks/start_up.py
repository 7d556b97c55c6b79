"""A cold load on a slow line, and a short command. Run: python tests/benchmarks/start_up.py"""

import subprocess
import sys
from shutil import which
from statistics import median
from time import perf_counter

from measuring import HERE, chromium, server, table

SLOW_LINE = {"offline": False, "latency": 100, "downloadThroughput": 2e6 / 8, "uploadThroughput": 2e6 / 8}


def cold_load(browser, url):
    """Seconds until a click would be answered, and megabytes fetched."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(path=HERE / "probe.js")
        network = context.new_cdp_session(page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW_LINE)
        page.goto(url, wait_until="commit")
        ready = page.wait_for_function("window.probe?.connected", polling=200, timeout=120_000).json_value()
        sizes = page.evaluate("performance.getEntries().map((entry) => entry.encodedBodySize ?? 0)")
        return ready / 1000, sum(sizes) / 1e6


def milliseconds(*arguments):
    began = perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return 1000 * (perf_counter() - began)


loads = []
with chromium() as browser:
    for kind in ("ours", "baseline"):
        with server(kind) as (url, _):
            loads.append(cold_load(browser, url))
commands = (which("descent-lab"), "run", "--surface", "ellipse"), ("-c", "import numpy")
times = zip(*([milliseconds(*command) for command in commands] for _ in range(15)), strict=True)
rows = {
    "ready for a click at 2 Mbit/s and 100 ms, s": [load[0] for load in loads],
    "cold load, MB": [load[1] for load in loads],
    "descent-lab run, beside importing NumPy, ms": [*map(median, times)],
}
table(
    ("", "Descent Lab", "baseline", "ratio"),
    *((name, f"{ours:.3g}", f"{other:.3g}", f"{ours / other:.2f}×") for name, (ours, other) in rows.items()),
)
