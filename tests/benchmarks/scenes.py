"""One visitor's speed on scenes drawn at random, with their default budgets, each beside its baseline.

python tests/benchmarks/scenes.py [SEED]
"""

import random
import sys
from statistics import median
from typing import NamedTuple

import maps
from measuring import Stopwatch, chromium, server, table

from descentlab.experiment.catalogue import catalogue
from descentlab.mathematics.methods.rules import METHODS

BOWL, RACE = "?surface=bowl", "?surface=rosenbrock&vs=momentum&vs=adam"
BOUNDARY = "?surface=neural-net&data=spirals&holdout=0.2"
DRAWN, CLICKS, SECONDS = 4, 11, 2


class Speed(NamedTuple):
    path: float  # milliseconds from a click to its first paint
    verdict: float  # and to the whole runs with their verdict
    drag: float  # new paths a second


def random_scenes(seed):
    draw = random.Random(seed)
    for surface in draw.sample(sorted(catalogue()), DRAWN):
        first, *others = draw.sample(sorted(METHODS), draw.randint(1, 3))
        yield f"?surface={surface}&method={first}" + "".join(f"&vs={name}" for name in others)


def speed_of(browser, url):
    with Stopwatch(browser, url) as tab:
        clicks = [tab.click_to_the_verdict() for _ in range(CLICKS)]
        return Speed(*map(median, zip(*clicks, strict=True)), tab.drag(SECONDS))


def row(name, speed, bowl):
    path = f"{speed.path:.0f} ms, {speed.path / bowl.path:.2f}×"
    return name, path, f"{speed.verdict:.0f} ms", f"{speed.drag:.0f}/s, {speed.drag / bowl.drag:.2f}×"


seed = int(sys.argv[1]) if sys.argv[1:] else random.randrange(1000)
with chromium() as browser:
    with server("baseline") as (url, _):
        plain = speed_of(browser, url)
    with server("ours") as (url, _):
        speeds = {scene: speed_of(browser, url + scene) for scene in (BOWL, RACE, *random_scenes(seed))}
        with Stopwatch(browser, url + BOUNDARY) as tab:
            boundary = tab.playback(SECONDS)[0]

bowl = speeds[BOWL]
table(
    (f"seed {seed}; beside the Bowl", "click to path (≤ 1.25×)", "click to verdict", "drag (≥ 0.75×)"),
    *(row(f"`{scene}`", speed, bowl) for scene, speed in speeds.items()),
)
times = {name: [1000 * each for each in maps.medians(settings, 3)] for name, settings in maps.MAPS.items()}
table(
    ("", "Descent Lab", "baseline", "ratio", "target"),
    ("the Bowl's click", f"{bowl.path:.0f} ms", f"{plain.path:.0f} ms", f"{plain.path / bowl.path:.1f}×", "≥ 3×"),
    ("the Bowl's drag", f"{bowl.drag:.0f}/s", f"{plain.drag:.0f}/s", f"{bowl.drag / plain.drag:.1f}×", "3×, or 55/s"),
    ("playback with a network's boundary", f"{boundary:.0f} fps", "", "", "55 fps"),
    *(
        (name, f"{whole:.0f} ms", f"{hand:.0f} ms", f"{whole / hand:.2f}×", target)
        for (name, (hand, _, whole, _)), target in zip(times.items(), ("≤ 1.5×", "< 1×", "< 1×"), strict=True)
    ),
)
