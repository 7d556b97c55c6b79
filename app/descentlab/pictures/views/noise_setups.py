"""Comparisons that one click sets up in the Noise view. Each is a set of settings, as a user would give them."""

import math
from typing import Any

from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.per_run import opening_values
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.run import Run
from descentlab.numerals import rounded

_STEPS = 2000
_SMALLER = 4  # the second step size is this many times smaller
_DOUBLINGS = 10
_KEPT = "eta", "sigma", "batch", "sampling", "weight_decay"


def add_noise(run: Run) -> dict[str, Any]:
    """The run's own method with the noise that SGD opens with here, or SGD if the method cannot take noise."""
    if run.recipe.method.searches:
        return {"method": "sgd"}
    opening = opening_values(run.objective, METHODS["sgd"])
    return {name: opening[name] for name in ("sigma", "batch")}


def setups(experiment: Experiment, run: Run) -> dict[str, dict[str, Any]]:
    """By their buttons' labels. They vary the selected run if it is noisy, and otherwise SGD."""
    objective, recipe = run.objective, run.recipe
    if recipe.is_noisy(objective.rows):
        base = {name: getattr(recipe, name) for name in (*_KEPT, *recipe.method.settings)}
        base["method"] = recipe.method.name
    else:
        opening = opening_values(objective, METHODS["sgd"])
        base = {name: opening[name] for name in ("eta", "sigma", "batch")} | {"method": "sgd"}
        base |= {"weight_decay": 0, "sampling": "replacement"}
    base |= {"schedule": "constant", "warmup": 0, "clip": "off"}
    steps = max(_STEPS, experiment.steps)
    # η/(1 + k/τ) gives O(1/k) only if ητ is large enough against 1/μ.
    period = math.ceil(min(max(2 / base["eta"] / (objective.facts.mu or 1), 10), steps / 10))

    def against(*changes: dict[str, Any]) -> dict[str, Any]:
        rivals = [base | change for change in changes]
        return base | {"vs": rivals, "run": 1, "steps": steps, "stop": "budget", "scale": "log-log"}

    return {
        "two step sizes": against({"eta": rounded(base["eta"] / _SMALLER, 12)}),
        "decay": against(*({"schedule": name, "period": period} for name in ("inverse", "inverse-sqrt"))),
        "growing batch": against({"schedule": "grow-batch", "period": steps // _DOUBLINGS}),
    }
