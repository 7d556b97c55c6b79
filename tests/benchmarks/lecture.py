"""A class of 30 that acts together, on loopback. Run: python tests/benchmarks/lecture.py

Name parts to run only those: same, different, memory. Add `panel` to serve with `panel serve app`. All take about five
minutes. The visitors run in this process, and use some of the same cores. A click is timed from request to answer,
without a browser's painting, so its ratio is larger than a visitor would see.
"""

import asyncio
import base64
import sys
import time
from contextlib import suppress
from itertools import count

import numpy as np
import psutil
from crowd import Visitor
from measuring import server, table

CLASS = 30
_numbers = count()
_RACE = {"surface": "rosenbrock", "method": "gd", "vs": ["momentum", "adam"]}
# The settings that are made beforehand, then those that are asked for, or else the action.
WORK = {
    "map": ({"surface": "rosenbrock", "method": "momentum"}, {"view": "maps"}),
    "map of a typed formula": (
        {"formula": "(1-x)^2+20(y-x^2)^2", "method": "momentum", "steps": 2000},
        {"view": "maps"},
    ),
    "Tune": (_RACE, {"do": "tune"}),
    "GIF": (_RACE, {"do": "export", "kind": "gif"}),
    "Noise": ({"surface": "line-fit", "method": "sgd"}, {"view": "noise"}),
    "network": ({"surface": "neural-net", "steps": 1}, {"steps": 3000}),
}
ROWS = b"hours,score\n" + b"".join(b"%d,%d\n" % (hours, 50 + hours * hours % 7) for hours in range(40))


def change(values):
    return {"do": "change", "values": values}


async def arrive(url, visitors):
    return await asyncio.gather(*(Visitor().join(url) for _ in range(visitors)))


async def prepare(visitors, kind, are_same):
    """With a start that nobody has had yet, so that nothing kept from before can answer."""

    def opening(number):
        own = {"seed": number} if kind in ("network", "Noise") else {"start": [-1.2 - number / 1e4, 1]}
        return {"do": "open_link", "link": "?"}, change(WORK[kind][0]), change(own)

    common = next(_numbers)
    await timed(*(visitor.ask(*opening(common if are_same else next(_numbers))) for visitor in visitors))


async def timed(*requests):
    began = time.perf_counter()
    for parts in await asyncio.gather(*requests):
        assert 'class="problem"' not in parts.get("html:problems", ""), parts["html:problems"]
    return time.perf_counter() - began


def asking(visitors, kind):
    asked = WORK[kind][1]
    return timed(*(visitor.ask(asked if "do" in asked else change(asked)) for visitor in visitors))


def total(process, measure):
    """Over the server and its workers."""
    amount = 0
    for each in (parent := psutil.Process(process.pid), *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            amount += measure(each)
    return amount


def cpu_seconds(process):
    return total(process, lambda each: sum(each.cpu_times()[:4]))


def megabytes(process):
    return total(process, lambda each: each.memory_info().rss / 1e6)


def map_link(url):
    return f"{url}?surface=rosenbrock&method=momentum&theory=true&view=maps&start={-1.2 - next(_numbers) / 1e4},1"


async def opening_a_map(link):
    return await (await Visitor().join(link)).ask({"do": "look"})


async def same(url, process):
    visitors, rows = await arrive(url, CLASS), []
    for kind in WORK:
        seconds = []
        for some in visitors[:1], visitors[:1], visitors:  # the first loads what the work needs
            await prepare(some, kind, are_same=True)
            seconds.append(await asking(some, kind))
        _, one, everyone = seconds
        rows.append((kind, f"{one:.2f} s", f"{everyone:.2f} s", f"{everyone / one:.1f}×"))
    one, everyone = [await timed(*map(opening_a_map, [map_link(url)] * size)) for size in (1, CLASS)]
    rows.append(("a link to a map", f"{one:.2f} s", f"{everyone:.2f} s", f"{everyone / one:.1f}×"))
    table(("the same", "one visitor", CLASS, "ratio"), *rows)


async def click_p95(visitor, goes_on):
    times = []
    while goes_on(times):
        await asyncio.sleep(0.05)
        times.append(await timed(visitor.click(next(_numbers) % 200 / 100 - 1, 1)))
    return 1000 * np.percentile(times, 95)


async def light_requests(visitor):
    await visitor.ask({"do": "open_link", "link": f"?start=1,{1 + next(_numbers) / 1e4}"})
    piece = {"do": "upload_piece", "offset": 0, "piece": base64.b64encode(ROWS).decode()}
    upload = {"do": "upload", "title": "scores.csv", "size": len(ROWS), "ticket": next(_numbers)}
    return await timed(visitor.ask({"do": "export", "kind": "csv"})), await timed(visitor.ask(piece, upload))


async def different(url, process):
    clicker, other, *visitors = await arrive(url, CLASS + 2)
    rows = []
    for kind in "map", "Tune", "GIF":
        await prepare(visitors, kind, are_same=False)
        await light_requests(other)  # starts its worker
        idle_light = await light_requests(other)
        idle = await click_p95(clicker, lambda times: len(times) < 60)
        before, work = cpu_seconds(process), asyncio.ensure_future(asking(visitors, kind))
        clicks = asyncio.ensure_future(click_p95(clicker, lambda times, work=work: not work.done()))
        await asyncio.sleep(1)
        light, seconds, busy = await light_requests(other), await work, await clicks
        cores = (cpu_seconds(process) - before) / seconds
        waits = (f"{1000 * a:.0f} → {1000 * b:.0f} ms" for a, b in zip(idle_light, light, strict=True))
        rows.append(
            (kind, f"{seconds:.1f} s", f"{cores:.1f}", f"{idle:.0f} → {busy:.0f} ms", f"{busy / idle:.1f}×", *waits)
        )
    heads = "all done in", f"cores used, of {psutil.cpu_count()}", "a click's p95", "ratio", "a CSV", "an upload"
    table((f"{CLASS} different (idle → meanwhile)", *heads), *rows)


async def memory(url, process):
    async def lesson(visitors):
        peak = 0
        for kind in "map", "Tune", "GIF":
            await prepare(visitors, kind, are_same=False)
            work = asyncio.ensure_future(asking(visitors, kind))
            while not work.done():
                peak = max(peak, megabytes(process))
                await asyncio.sleep(0.5)
            await work
        for visitor in visitors:
            visitor.leave()
        return peak

    (await arrive(url, 1))[0].leave()
    before = megabytes(process)
    peak = await lesson(await arrive(url, CLASS))
    await asyncio.sleep(60)
    workers = total(process, lambda each: "spawn_main" in " ".join(each.cmdline()))
    table(
        ("memory, with the workers", "before", "at most", "a minute after they leave", "workers left"),
        ("different maps, Tunes and GIFs", *(f"{each:.0f} MB" for each in (before, peak, megabytes(process))), workers),
    )


if __name__ == "__main__":
    parts = {"same": same, "different": different, "memory": memory}
    for name in [name for name in sys.argv[1:] if name != "panel"] or parts:
        with server("panel" if "panel" in sys.argv else "ours") as (url, process):
            asyncio.run(parts[name](url, process))
