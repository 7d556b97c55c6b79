"""The largest curvature along a run, against the most that the step size can bear."""

from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array, Integers
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.running.run import Run
from descentlab.tasks.pausable import Task

_OPERATIONS, _OPERATIONS_PER_PAUSE, _FEWEST_POINTS = 10_000_000, 500_000, 32


@dataclass(frozen=True, eq=False)
class Sharpness:
    steps: Integers
    curvature: Array  # the Hessian's largest eigenvalue at each of `steps`
    edge: Array | None  # 2/η for GD: above it, a quadratic with that curvature is unstable. None if not known


def sharpness(run: Run, steps: Integers) -> Task[Sharpness]:
    """At `steps`, or at as many of them as a costly loss allows."""
    function, recipe = run.objective.function, run.recipe
    affordable = max(_FEWEST_POINTS, _OPERATIONS // function.cost)
    steps = steps[np.linspace(0, len(steps) - 1, min(len(steps), affordable)).round().astype(int)]
    curvature = np.empty(len(steps))
    size = max(1, _OPERATIONS_PER_PAUSE // function.cost)
    for first in range(0, len(steps), size):
        part = slice(first, first + size)
        with np.errstate(all="ignore"):
            curvature[part] = extreme_curvatures(function, run.path[steps[part]].T)[1]
        yield first / len(steps)
    if not recipe.method.linear:
        return Sharpness(steps, curvature, None)
    etas = np.array([recipe.eta_at(min(k, recipe.steps - 1)) for k in steps.tolist()])
    with np.errstate(all="ignore"):
        return Sharpness(steps, curvature, recipe.method.linear.limit(recipe.beta) / etas)
