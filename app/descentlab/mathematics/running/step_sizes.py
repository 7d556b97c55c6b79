"""The step size that a run really used, step by step."""

from itertools import islice

import numpy as np

from descentlab.mathematics.arrays import Array, quiet
from descentlab.mathematics.methods.oracle import launch
from descentlab.mathematics.running.run import Run
from descentlab.tasks.pausable import Task

_STEPS_PER_PAUSE = 16


@quiet
def step_sizes(run: Run) -> Task[Array]:
    """One for each iterate: that of the step which leaves it, so NaN for the last.

    It is η after any schedule, or the t that a line search chose. An adaptive method gives each variable its own, and
    this is their mean.
    """
    recipe, sizes = run.recipe, np.full(run.steps + 1, np.nan)
    if not (recipe.method.searches or recipe.method.is_adaptive):
        sizes[:-1] = np.fromiter(recipe.etas(), float, run.steps)
        return sizes
    for k, (_, parts) in enumerate(islice(launch(run.objective, recipe, run.path[0].copy())[1], run.steps)):
        sizes[k] = parts["t"] if "t" in parts else np.mean(recipe.eta_at(k) / parts.get("root", 1.0))
        if not k % _STEPS_PER_PAUSE:
            yield k / run.steps
    return sizes
