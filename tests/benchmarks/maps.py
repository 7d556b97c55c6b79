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
BUDGETS = {"no cell ends early": 200, "most cells end early": 1000}  # a run takes about 340 steps


def by_hand(steps):
    """No stopping rule, no outcomes and no picture: only the steps."""
    began = perf_counter()
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-5, 5, SIDE)] * 2))
    u, v = np.zeros_like(x), np.zeros_like(y)
    for _ in range(steps):
        a, b = x * x + y - 11, x + y * y - 7
        u = BETA * u - ETA * (4 * x * a + 2 * b)
        v = BETA * v - ETA * (2 * a + 4 * y * b)
        x, y = x + u, y + v
    return perf_counter() - began


def by_the_view(steps):
    """Seconds to the first picture, seconds to the last, and the longest stretch without a pause."""
    settings = {"surface": "himmelblau", "method": "momentum", "eta": ETA, "beta": BETA, "steps": steps}
    experiment, viewing = set_up(None, settings | {"view": "maps", "map": "starts"})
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
    return coarse, times[-1] - times[0], np.diff(times).max()


def medians(steps, repeats):
    """Seconds by hand, and then those of the view."""
    return map(median, zip(*((by_hand(steps), *by_the_view(steps)) for _ in range(repeats)), strict=True))


if __name__ == "__main__":
    print(f"{platform.machine()}, Python {platform.python_version()}, NumPy {np.__version__}; medians of 7")
    for name, steps in BUDGETS.items():
        hand, coarse, whole, stretch = medians(steps, 7)
        print(f"\n{steps} steps: {name}")
        print(f"coarse picture     {1000 * coarse:6.0f} ms")
        print(f"whole map          {1000 * whole:6.0f} ms, {whole / hand:.2f} × the hand-written loop")
        print(f"hand-written loop  {1000 * hand:6.0f} ms")
        print(f"longest stretch    {1000 * stretch:6.1f} ms without a pause")
