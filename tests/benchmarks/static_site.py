"""The static site, beside the served page and a bare Pyodide worker. Run: python tests/benchmarks/static_site.py"""

import gzip
import json
import re
import shutil
import threading
import time
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
from measuring import SCENE, SETTLED, Stopwatch, build_site, chromium, server, serving_files, table

from descentlab.hosts.site import downloads

BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const numpy = fetch("numpy.zip").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide({ indexURL: "./" });
pyodide.unpackArchive(await numpy, "zip", { extractDir: "/" });
pyodide.runPython("import numpy");
postMessage({ packed: true });
"""
TIME_THE_WORKER = """window.Worker = class extends Worker {
    constructor(...given) {
        const began = performance.now();
        super(...given);
        this.addEventListener("message", ({data}) => data.packed && (window.workerTook ??= performance.now() - began));
    }
}"""
TIME_A_MAP = """({lab}) => new Promise((done) => {
    const began = performance.now();
    lab.send({do: "change", values: {view: "maps"}});
    lab.root.addEventListener("parts", ({detail}) => detail.progress === null && done(performance.now() - began));
})"""


def write_bare_worker(site, folder):
    """Pyodide as it is published, and only those files of NumPy that the site loads first, already compiled."""
    shutil.copytree(downloads.runtime(None, print), folder)
    (folder / "worker.js").write_text(BARE_WORKER)
    (folder / "index.html").write_text("<script>new Worker('worker.js', {type: 'module'})</script>")
    with gzip.open(next(site.glob("*/libraries-*"))) as source, ZipFile(folder / "numpy.zip", "w", ZIP_DEFLATED) as to:
        for name, size in json.loads(source.readline()).items():
            content = source.read(size)
            if "/numpy/" in name:
                to.writestr(name, content)


def tab_processes():
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):  # it may just have ended
            found += [process] * ("--type=renderer" in " ".join(process.cmdline()))
    return found


@contextmanager
def slowed(times):
    """Pauses the browser for all but one in every few milliseconds. Its own throttle does not reach workers."""
    done = threading.Event()

    def pause_often():
        while not done.is_set():
            processes = tab_processes()
            for _ in range(15):
                for act, seconds in (("suspend", 0.002 * (times - 1)), ("resume", 0.002)):
                    for process in processes:
                        with suppress(psutil.Error):
                            getattr(process, act)()
                    time.sleep(seconds)

    (thread := threading.Thread(target=pause_often)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def worker_start(browser, url):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(TIME_THE_WORKER)
        page.goto(url)
        return page.wait_for_function("window.workerTook", polling=200, timeout=180_000).json_value()


def measure(browser, url):
    firsts = []
    for _ in range(5):
        with Stopwatch(browser, url) as tab:
            firsts.append(tab.first_plot)
    with Stopwatch(browser, url + SCENE) as tab:
        tab.page.locator(SETTLED).wait_for(timeout=120_000)
        time.sleep(2)  # the site fetches the rest of itself
        found = {"first": median(firsts), "click": median(tab.click() for _ in range(15)), "drag": tab.drag()}
        found["memory"] = max(each.memory_full_info().uss for each in tab_processes()) / 1e6
    with Stopwatch(browser, url + "?surface=himmelblau&method=momentum&steps=1000&theory=true") as tab:
        tab.page.locator(SETTLED).wait_for(timeout=120_000)
        time.sleep(2)
        found["map"] = tab.page.locator(".lab").evaluate(TIME_A_MAP)
        found["busy"] = median(tab.click() for _ in range(7))  # each click starts the map again
    return found


with TemporaryDirectory() as scratch, chromium() as browser, server("panel") as (served_url, _):
    build_site(site := Path(scratch, "site"))
    write_bare_worker(site, Path(scratch, "bare"))
    needed = [path.read_bytes() for path in site.rglob("*.*") if not re.match("late|page|lic|offline", path.name)]
    size = sum(min(len(each), len(gzip.compress(each))) for each in needed)
    print(f"Download to the first answer, gzipped: {size / 1e6:.1f} MB\n")
    with serving_files(site) as site_url:
        Stopwatch(browser, served_url).context.close()  # the server's own first visit
        for title, pace in (("full speed", nullcontext()), ("slowed four times", slowed(4))):
            with pace:
                urls = site_url, site_url.replace("/site/", "/bare/")
                ours, bare = map(
                    median, zip(*([worker_start(browser, url) for url in urls] for _ in range(3)), strict=True)
                )
                static, served = measure(browser, site_url), measure(browser, served_url)
            rows = {
                "first": ("first plot", "ms"),
                "click": ("click to painted path", "ms"),
                "drag": ("dragging the start", "a second"),
                "map": ("a map", "ms"),
                "busy": ("a click during a map", "ms"),
                "memory": ("the tab's own memory", "MB"),
            }
            table(
                (title, "site", "baseline", "ratio"),
                ("worker's start to its first answer", f"{ours:.0f} ms", f"{bare:.0f} ms", f"{ours / bare:.2f}×"),
                *(
                    (
                        name,
                        f"{static[key]:.0f} {unit}",
                        f"{served[key]:.0f} {unit}",
                        f"{static[key] / served[key]:.2f}×",
                    )
                    for key, (name, unit) in rows.items()
                ),
            )
