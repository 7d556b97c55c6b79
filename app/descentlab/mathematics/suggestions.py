"""The settings that a method opens with on a surface."""

import numpy as np

from descentlab.mathematics.method import Method
from descentlab.mathematics.presets import TYPED, home_of
from descentlab.mathematics.quadratic import eigenvalues
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Window
from descentlab.numerals import rounded


def suggested(surface: Surface, method: Method) -> dict[str, float]:
    """The method's own defaults, then the surface's word for all methods, then its word for this one."""
    values = {**surface.suggestions.get("all", {}), **method.defaults}
    window = home_of(surface).grown_to(surface.start) if surface.name == TYPED else surface.window
    if method.stride:
        values["eta"] = rounded(method.stride * min(window.width, window.height), 1)
    elif "eta" not in values and method.has_eta:
        values["eta"] = rounded((0.25 if "beta" in method.settings else 0.8) / _steepest_curvature(surface, window), 2)
    if method.stochastic:
        values |= {"sigma": 1.0} if surface.rows is None else {"batch": max(1, min(4, surface.rows // 2))}
    values |= surface.suggestions.get(method.name, {})
    return {name: rounded(value, 12) for name, value in values.items()}


def _steepest_curvature(surface: Surface, window: Window) -> float:
    """L, or a guess at the curvature that a run from the usual start meets: among the points no higher than it."""
    if surface.facts.L:
        return min(max(surface.facts.L, 1e-118), 1e118)  # so that the η it suggests is one that a link may hold
    start = np.array(surface.start)
    x = np.column_stack([start, window.grid(24, 24).reshape(2, -1)])
    with np.errstate(all="ignore"):
        loss, curvature = surface.function.value(x), abs(eigenvalues(surface.function.hess(x))).max(axis=0)
        slope = float(np.hypot(*surface.function.grad(start)))
        met = curvature[(loss <= loss[0]) & np.isfinite(curvature)]
    # The first step should also stay well inside the window, which matters where there is no curvature at all.
    guesses = [np.quantile(met, 0.9) if met.size else 0, curvature[0], 12 * slope / window.width]
    return float(np.clip(np.nanmax(guesses) or 1.0, 1e-5, 1e14))
