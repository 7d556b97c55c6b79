"""Every feature at its usual size and at ten times it, through Python, the command line and the page.

Run: python tests/benchmarks/wide.py [python] [command] [page]
"""

import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

from measuring import Stopwatch, chromium, server, table

import descentlab
from descentlab.experiment.storage.links import read_link

FORMULA = "formula=ln(1+e^(x-2y))+(x^2+y^2)/9+sin(3x)/5"
EIGHT = "".join(f"&vs={name}" for name in ["momentum", "sgd", "nesterov", "adagrad", "rmsprop", "adam", "newton"])
# A name, a link, the usual steps, and what to do: nothing more, tune, or export a kind of file.
FEATURES = [
    ("one run", f"{FORMULA}&method=adam", 1000, None),
    ("a line search", "surface=beale&method=exact&start=0,-1", 500, None),
    ("eight runs", f"surface=network{EIGHT}", 1000, None),
    ("mini-batches", "surface=logistic&data=penguins&standardize=true&method=sgd", 1000, None),
    ("what holds", f"{FORMULA}&view=holds", 500, None),
    ("one step", f"{FORMULA}&method=momentum&view=step&at=400", 500, None),
    ("η–β map", "surface=beale&method=nesterov&view=maps", 200, None),
    ("start map", f"{FORMULA}&method=adam&view=maps&map=starts", 200, None),
    ("noise", "surface=ellipse&angle=20&method=momentum&sigma=1&view=noise", 500, None),
    ("tune", f"{FORMULA}&vs=momentum&vs=adam", 500, "tune"),
    *(
        (f"export {kind}", f"{FORMULA}&method=sgd&vs=adam", 1000, kind)
        for kind in ("png", "pdf", "gif", "html", "json")
    ),
]
ASK = """async ({lab}, actions) => {
  const began = performance.now();
  for (const action of actions) lab.send(action);
  do await new Promise((wake) => lab.root.addEventListener("drawn", wake, {once: true}));
  while (lab.root.ariaBusy === "true");
  return (performance.now() - began) / 1000;
}"""


def timed(function, *arguments, **options):
    began = perf_counter()
    function(*arguments, **options)
    return perf_counter() - began


def in_python(link, task, folder):
    if view := read_link(link)[0].get("view"):
        return timed(descentlab.view, view, link)
    if task in (None, "tune"):
        return timed(descentlab.compare, link, tune=bool(task))
    return timed(lambda: descentlab.compare(link).save(folder / f"out.{task}"))


def on_command_line(link, task, folder):
    kind = "png" if "view=" in link else None if task == "tune" else task
    arguments = ["export", link, "-o", folder / f"out.{kind}"] if kind else ["run", link, *["--tune"] * bool(task)]
    return timed(subprocess.run, [sys.executable, "-m", "descentlab", *arguments], check=True, capture_output=True)


def on_page(tab, link, task):
    then = [] if not task else [{"do": "tune"}] if task == "tune" else [{"do": "export", "kind": task}]
    return tab.page.locator(".lab").evaluate(ASK, [{"do": "open_link", "link": f"{link}&theory=true"}, *then])


with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    ways = {"python": lambda *job: in_python(*job, folder), "command": lambda *job: on_command_line(*job, folder)}
    if "page" in (wanted := sys.argv[1:] or [*ways, "page"]):
        tab = Stopwatch(stack.enter_context(chromium()), stack.enter_context(server("ours"))[0])
        ways["page"] = lambda *job: on_page(tab, *job)
    for name in wanted:
        ways[name]("?steps=3", "png")  # so that no row pays for loading libraries, as the command line always does
    rows = []
    for feature, query, steps, task in FEATURES:
        stop = "" if "maps" in query or task == "tune" else "&stop=budget"
        pairs = ([ways[name](f"?{query}&steps={n}{stop}", task) for n in (steps, 10 * steps)] for name in wanted)
        rows.append((feature, f"{steps:,}", *(f"{1000 * usual:,.0f} ms, ×{more / usual:.1f}" for usual, more in pairs)))
table(("", "usual steps", *wanted), *rows)
