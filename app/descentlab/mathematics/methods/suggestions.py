"""The settings that a method opens with on a surface."""

import numpy as np

from descentlab.mathematics.arrays import norm
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.method import Method
from descentlab.numerals import rounded


def suggested(objective: Objective, method: Method) -> dict[str, float]:
    """The method's own defaults, then the surface's word for all methods, then its word for this one."""
    values = {**objective.suggestions.get("all", {}), **method.defaults}
    box = objective.home.grown_to(objective.start) if objective.home else objective.scale
    if method.stride:
        values["eta"] = rounded(method.stride * box.sides.min(), 1)
    elif "eta" not in values and method.has_eta:
        values["eta"] = rounded((0.25 if "beta" in method.settings else 0.8) / _steepest_curvature(objective, box), 2)
    if method.noiseless:
        values |= {"sigma": 1.0} if objective.rows is None else {"batch": max(1, min(4, objective.rows // 2))}
    values |= objective.suggestions.get(method.name, {})
    return {name: rounded(value, 12) for name, value in values.items()}


def _steepest_curvature(objective: Objective, box: Box) -> float:
    """L, or a guess at the curvature that a run from the usual start meets: among the points no higher than it."""
    if objective.facts.L:
        return min(max(objective.facts.L, 1e-118), 1e118)  # so that the η it suggests is one that a link may hold
    start = np.array(objective.start)
    x = np.column_stack([start, box.sample(24 if objective.dimension <= 2 else 4)])
    with np.errstate(all="ignore"):
        loss, curvature = objective.function.value(x), abs(extreme_curvatures(objective.function, x)).max(axis=0)
        slope = float(norm(objective.function.grad(start)))
        met = curvature[(loss <= loss[0]) & np.isfinite(curvature)]
    # The first step should also stay well inside the box, which matters where there is no curvature at all.
    guesses = [np.quantile(met, 0.9) if met.size else 0, curvature[0], 12 * slope / box.sides[0]]
    return float(np.clip(np.nanmax(guesses) or 1.0, 1e-5, 1e14))
