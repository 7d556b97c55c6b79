"""Times 256 × 256 maps of momentum on Himmelblau, against a NumPy loop written for that one case.

python tests/benchmarks/maps.py
"""

import platform
from statistics import median
from time import perf_counter

import numpy as np

from descentlab.experiment.storage.sources import set_up
from descentlab.pictures.scene import DrawnView, Scene
from descentlab.pictures.views import draft
from descentlab.tasks.pausable import finish

SIDE, ETA, BETA = 256, 0.002, 0.9
MAPS = {
    "a map where no cell ends early": {"map": "starts", "steps": 200},
    "a map of starts that all end early": {"map": "starts", "steps": 1000},
    "a map of η and β where three quarters end early": {"steps": 1000},
}


@np.errstate(all="ignore")
def by_hand(cells, experiment):
    """The same runs with no stopping rule, no outcomes and no picture: only the steps."""
    began = perf_counter()
    varied = dict(zip(cells.axes, map(np.ravel, np.meshgrid(*cells.axes.values())), strict=True))
    x, y = (varied.get(name, np.full(SIDE * SIDE, value)) for name, value in zip("xy", experiment.start, strict=True))
    eta, beta = varied.get("eta", ETA), varied.get("beta", BETA)
    u, v = np.zeros_like(x), np.zeros_like(y)
    for _ in range(experiment.steps):
        a, b = x * x + y - 11, x + y * y - 7
        u = beta * u - eta * (4 * x * a + 2 * b)
        v = beta * v - eta * (2 * a + 4 * y * b)
        x, y = x + u, y + v
    return perf_counter() - began


def timed(settings):
    """Seconds by hand, to the view's first picture and to its last, and its longest stretch without a pause."""
    shared = {"surface": "himmelblau", "method": "momentum", "eta": ETA, "beta": BETA, "view": "maps"}
    experiment, viewing = set_up(None, shared | settings)
    drafting = draft(Scene(experiment, viewing, finish(experiment.descend())))
    times, coarse = [perf_counter()], None
    while True:
        try:
            item = next(drafting)
        except StopIteration as done:
            cells = done.value.findings.map
            break
        times.append(perf_counter())
        if coarse is None and isinstance(item, DrawnView):
            coarse = times[-1] - times[0]
    times.append(perf_counter())
    assert cells.steps.shape == (SIDE, SIDE)
    return by_hand(cells, experiment), coarse, times[-1] - times[0], np.diff(times).max()


def medians(settings, repeats):
    return map(median, zip(*(timed(settings) for _ in range(repeats)), strict=True))


if __name__ == "__main__":
    print(f"{platform.machine()}, Python {platform.python_version()}, NumPy {np.__version__}; medians of 7")
    for name, settings in MAPS.items():
        hand, coarse, whole, stretch = medians(settings, 7)
        print(f"\n{name}")
        print(f"coarse picture     {1000 * coarse:6.0f} ms")
        print(f"whole map          {1000 * whole:6.0f} ms, {whole / hand:.2f} × the hand-written loop")
        print(f"hand-written loop  {1000 * hand:6.0f} ms")
        print(f"longest stretch    {1000 * stretch:6.1f} ms without a pause")
