"""How the cost of a fit grows from 100 rows to the limits: python tests/benchmarks/data.py

Each time is followed by its ratio to the time for 100 rows in the same run, since only ratios carry over between
machines. "Bystander" is the slowest answer that another visitor got meanwhile.
"""

import platform
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from harness import HOW_TO_GET_A_BROWSER, free_port, launch_chromium, panel_serve, serving
from playwright.sync_api import sync_playwright

from descentlab.experiment.data import MOST_ROWS_TO_FIT
from descentlab.experiment.storage.sources import set_up
from descentlab.tasks.pausable import finish

STEPS = 500
ASK = """async ({lab}, action) => {
  const began = performance.now();
  lab.send(action);
  do await new Promise((wake) => lab.root.addEventListener("parts", wake, {once: true}));
  while (!lab.channel.settled || lab.parts.progress !== null || lab.parts.waiting);
  return (performance.now() - began) / 1000;
}"""
PESTER = f"""async (root) => {{
  for (root.waits = []; ; await new Promise((wake) => setTimeout(wake, 20))) {{
    root.waits.push(await ({ASK})(root, {{do: "look"}}));
  }}
}}"""


def write_table(folder, kind, rows):
    random = np.random.default_rng(rows)
    u = random.normal(2, 1, rows)
    v = 2 * u - 4 + random.logistic(size=rows)
    path = Path(folder) / f"{kind}-{rows}.csv"
    np.savetxt(path, np.column_stack([u, v if kind == "line-fit" else v > 0]), "%.7g", ",", header="u,v", comments="")
    return path


def timed(job, repeats=3):
    times = []
    for _ in range(repeats):
        began = perf_counter()
        job()
        times.append(perf_counter() - began)
    return min(times)


def without_page(kind, path):
    experiment, _ = set_up(None, {"surface": kind, "data": path, "steps": STEPS, "stop": "budget"})
    grid = experiment.window.grid(100, 100)
    command = [sys.executable, "-m", "descentlab", "run", "--surface", kind, "--data", path, "--stop", "budget"]
    return {
        "step": timed(lambda: finish(experiment.descend())) / STEPS,
        "contour grid": timed(lambda: experiment.objective.function.value(grid)),
        "command": timed(lambda: subprocess.run(command, check=True, capture_output=True)),
    }


def open_lab(browser, url):
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.goto(f"{url}{'&' if '?' in url else '?'}theory=true")
    page.locator(".lab[aria-busy=false]").wait_for()
    return page


def on_page(browser, url, bystander, kind, path):
    page = open_lab(browser, f"{url}?surface={kind}")
    lab = page.locator(".lab")

    def upload():
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload").click()
        chooser.value.set_files(path)
        page.locator(".lab[aria-busy=false] [data-set] option:checked", has_text=path.name).wait_for(state="attached")

    bystander.evaluate("root => { root.waits = [] }")
    times = {"upload": timed(upload, 1)}
    feature, target = "vu" if kind == "line-fit" else "uv"
    times["columns"] = lab.evaluate(ASK, {"do": "pick_columns", "feature": feature, "target": target})
    lab.evaluate(ASK, {"do": "change", "values": {"stop": "budget", "steps": STEPS}})
    moves = ({"do": "change", "values": {"start": [0.1 * move, 0]}} for move in range(7))
    times["move start"] = median(lab.evaluate(ASK, move) for move in moves)
    times["bystander"] = max(bystander.evaluate("root => root.waits"))
    page.close()
    return times


def main():
    print(platform.platform(), f"Python {platform.python_version()}")
    port = free_port()
    url, command = f"http://localhost:{port}/app", [*panel_serve(port), "--log-level", "warning"]
    with tempfile.TemporaryDirectory() as folder, serving(command, port), sync_playwright() as playwright:
        browser = launch_chromium(playwright) or sys.exit(HOW_TO_GET_A_BROWSER)
        bystander = open_lab(browser, url).locator(".lab")
        bystander.evaluate(f"root => void ({PESTER})(root)")
        on_page(browser, url, bystander, "line-fit", write_table(folder, "line-fit", 10))  # starts the workers
        for kind, most in MOST_ROWS_TO_FIT.items():
            base = {}
            for rows in (rows for rows in (100, 1000, 10_000, 100_000) if rows <= most):
                path = write_table(folder, kind, rows)
                times = without_page(kind, path) | on_page(browser, url, bystander, kind, path)
                if not base:
                    base = times
                    print(f"\n{kind:>8}", *(f"{name:>19}" for name in times))
                cells = (f"{1000 * time:.4g} ms ×{time / base[name]:.1f}" for name, time in times.items())
                print(f"{rows:8,}", *(f"{cell:>19}" for cell in cells), flush=True)
        browser.close()


if __name__ == "__main__":
    main()
