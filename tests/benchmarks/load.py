"""A lecture hall on loopback: simulated visitors, and one real browser measuring. Run: python tests/benchmarks/load.py

Name parts to run only those: hall, door, hog, waves, delay. Every loop is bounded; all take about eight minutes.
These visitors act at random. lecture.py has a class that acts together.
"""

import asyncio
import base64
import multiprocessing
import random
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil
from crowd import Visitor
from measuring import SCENE, Stopwatch, chromium, free_port, server, table

LONGEST = 300  # seconds, after which any background crowd goes home
COSTLY_FORMULA = "+".join(f"sin({k}x y+cos(y-{k}x))" for k in range(1, 23))


async def clicker(url, index, stop, counts):
    rng = random.Random(index)
    try:
        await asyncio.sleep(index * 0.08)
        visitor = await Visitor().join(url)
        counts[0] += 1
        await asyncio.sleep(rng.uniform(0, 5))
        while not stop.is_set():
            pause = asyncio.sleep(5)
            await asyncio.gather(pause, visitor.click(round(rng.uniform(-1.5, 1.5), 3), round(rng.uniform(0, 2), 3)))
        visitor.leave()
    except Exception:
        counts[1] += 1


async def clickers(stop, counts, url, visitors):
    await asyncio.gather(*(clicker(url, index, stop, counts) for index in range(visitors)))


async def hog(stop, counts, url, kind):
    """One visitor who asks for the costliest thing of a kind, again and again."""
    visitor = await Visitor().join(url)
    eight = {
        "steps": 100_000,
        "stop": "budget",
        "method": "adam",
        "vs": ["sgd", "exact", "bfgs", "cg", "newton", "gd", "armijo"],
    }
    rows = "u,v\n" + "".join(
        f"{u:.6f},{2 * u + e:.6f}\n" for u, e in np.random.default_rng(0).normal(size=(100_000, 2))
    )
    if kind == "export":
        await visitor.ask({"do": "change", "values": eight | {"vs": ["sgd"] * 7}})
    counts[0] += 1
    for round_ in range(1000):
        formula = {"formula": f"{COSTLY_FORMULA}+{round_}"}
        if kind == "upload":
            for offset in range(0, len(rows), 256_000):
                piece = base64.b64encode(rows[offset : offset + 256_000].encode()).decode()
                await visitor.ask({"do": "upload_piece", "offset": offset, "piece": piece})
        work = visitor.ask(
            {
                "formula": {"do": "change", "values": formula | eight},
                "map": {"do": "change", "values": formula | {"method": "momentum", "view": "maps", "steps": 100_000}},
                "upload": {"do": "upload", "title": "rows.csv", "size": len(rows), "ticket": round_},
                "export": {"do": "export", "kind": ("gif", "pdf", "html")[round_ % 3]},
            }[kind]
        )
        task = asyncio.ensure_future(work)
        while not (task.done() or stop.is_set()):
            await asyncio.sleep(0.05)
        if stop.is_set():
            return visitor.leave()
        counts[1] += 'class="problem"' in task.result().get("html:problems", "")
    return None


async def delayed(stop, counts, port, target, seconds):
    """A relay on loopback that holds every byte for `seconds` each way."""

    async def pump(reader, writer):
        loop = asyncio.get_running_loop()
        with suppress(ConnectionError):
            while chunk := await reader.read(1 << 16):
                loop.call_later(seconds, writer.write, chunk)
        loop.call_later(seconds, writer.close)

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target)
        with suppress(asyncio.CancelledError):  # at the end, which asyncio would report as a fault
            await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    await asyncio.start_server(connect, "127.0.0.1", port)
    counts[0] += 1
    while not stop.is_set():
        await asyncio.sleep(0.1)


def _run(job, *arguments):
    asyncio.run(asyncio.wait_for(job(*arguments), LONGEST))


@contextmanager
def background(job, ready, *arguments):
    """Run a job in a process of its own. Yields its counts (ready, errors) once `ready` have arrived."""
    context = multiprocessing.get_context("spawn")
    stop, counts = context.Event(), context.Array("i", 2)
    process = context.Process(target=_run, args=(job, stop, counts, *arguments))
    process.start()
    try:
        while sum(counts) < ready and process.is_alive():
            time.sleep(0.2)
        yield counts
    finally:
        stop.set()
        process.join(8)
        process.terminate()


def p95(tab, clicks=60):
    times, deadline = [], time.monotonic() + 40
    while len(times) < clicks and time.monotonic() < deadline:
        times.append(tab.click())
    return np.percentile(times, 95)


def scene(kind, url):
    return url if kind == "baseline" else url + SCENE


def hall():
    rows = []
    for kind, visitors in (("ours", 200), ("baseline", 30)):
        with chromium() as browser, server(kind) as (url, process), Stopwatch(browser, scene(kind, url)) as tab:
            idle = p95(tab)
            with background(clickers, visitors, scene(kind, url), visitors) as counts:
                time.sleep(5)
                usage = psutil.Process(process.pid)
                usage.cpu_percent()
                busy = p95(tab)
                rows.append(
                    (
                        kind,
                        visitors,
                        f"{idle:.0f} ms",
                        f"{busy:.0f} ms",
                        f"{busy / idle:.1f}×",
                        f"{usage.cpu_percent():.0f}%",
                        counts[1],
                    )
                )
    table(("each clicking every 5 s", "visitors", "idle p95", "loaded p95", "ratio", "server CPU", "errors"), *rows)


async def arrive(url, count):
    return await asyncio.gather(*(Visitor().join(url) for _ in range(count)))


def door():
    async def thirty(url):
        await arrive(url, 1)
        began = time.perf_counter()
        await arrive(url, 30)
        return time.perf_counter() - began

    seconds = []
    for kind in ("ours", "baseline"):
        with server(kind) as (url, _):
            seconds.append(asyncio.run(thirty(scene(kind, url))))
    ours, plain = seconds
    table(
        ("", "Descent Lab", "plain Panel", "ratio"),
        ("30 join at once", f"{ours:.2f} s", f"{plain:.2f} s", f"{plain / ours:.1f}×"),
    )


def hogs():
    with chromium() as browser, server("ours") as (url, _), Stopwatch(browser, url + SCENE) as tab:
        idle, rows = p95(tab, 40), []
        for kind in ("formula", "map", "upload", "export"):
            with background(hog, 1, url, kind) as counts:
                busy = p95(tab, 40)
                rows.append((kind, f"{idle:.0f} ms", f"{busy:.0f} ms", f"{busy / idle:.1f}×", counts[1]))
    table(("one visitor's costliest", "idle p95", "others' p95", "ratio", "refusals"), *rows)


def waves():
    async def wave(url, usage):
        visitors = await arrive(url, 100)
        await asyncio.gather(*(visitor.click(index / 100, 1) for index, visitor in enumerate(visitors)))
        peak = usage.memory_info().rss / 1e6
        for visitor in visitors:
            visitor.leave()
        await asyncio.sleep(30)  # a session is discarded 15 seconds after its visitor leaves, and collected later
        return peak

    with server("ours") as (url, process):
        usage = psutil.Process(process.pid)
        empty, rows = usage.memory_info().rss / 1e6, []
        for number in (1, 2, 3):
            peak = asyncio.run(wave(url + SCENE, usage))
            rows.append((number, f"{peak:.0f} MB", f"{(peak - empty) / 100:.2f} MB", f"{usage.cpu_percent(3):.0f}%"))
    table((f"wave of 100 (empty: {empty:.0f} MB)", "memory", "each", "CPU after they leave"), *rows)


def delay():
    front = free_port()
    with chromium() as browser, server("ours", "--origin", f"localhost:{front}") as (url, _):
        port = int(url.split(":")[2].split("/")[0])
        with (
            background(delayed, 1, front, port, 0.05),
            Stopwatch(browser, f"http://localhost:{front}/app{SCENE}") as tab,
        ):
            click, (fps, _) = np.median([tab.click() for _ in range(9)]), tab.playback()
            tab.page.locator(".start-handle").evaluate(
                "handle => new MutationObserver(() => probe.moves++).observe(handle, {attributes: true})"
            )
            tab.page.evaluate("probe.moves = 0")
            paths = tab.drag()
            handle = tab.page.evaluate("probe.moves") / 3
            bar = tab.page.get_by_role("slider", name="Playhead").bounding_box()
            scrub = tab.rate("playhead", lambda: tab.circle((bar["x"] + 120, bar["y"] + 10), 100))
    table(
        ("100 ms round trip", "start handle", "playback", "scrubbing", "new paths in a drag", "click"),
        ("", f"{handle:.0f}/s", f"{fps:.0f} fps", f"{scrub:.0f}/s", f"{paths:.0f}/s", f"{click:.0f} ms"),
    )


if __name__ == "__main__":
    parts = {"hall": hall, "door": door, "hog": hogs, "waves": waves, "delay": delay}
    for name in sys.argv[1:] or parts:
        parts[name]()
