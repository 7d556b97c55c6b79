"""The exact level at which additive noise holds the mean loss on a quadratic."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, apply
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.hypotheses import (
    ADDITIVE,
    QUADRATIC,
    UNALTERED,
    UNCLIPPED,
    UNDECAYED,
    UNSCHEDULED,
    Hypothesis,
    Symbols,
)


def _is_stable(s: Symbols) -> bool:
    linear, quadratic = s.recipe.method.linear, s.objective.quadratic
    return bool(linear and quadratic and s.eta * quadratic.eigenvalues[-1] < linear.limit(s.recipe.beta) * (1 - 1e-12))


_NEEDS = (
    ADDITIVE,
    QUADRATIC,
    Hypothesis(
        "has a minimum", lambda s: s.objective.quadratic and s.facts.mu and s.Delta >= 0, "f has no curved minimum"
    ),
    Hypothesis(
        "linear method",
        lambda s: s.recipe.method.linear,
        "it is worked out only for SGD, momentum and Nesterov with a fixed β",
    ),
    *UNALTERED,
    UNDECAYED,
    Hypothesis("stable", _is_stable, "η is too large for the run to be stable"),
)


def why_no_floor(run: Run) -> str | None:
    """The first hypothesis of the exact floor that fails, as a clause."""
    symbols = Symbols(run)
    return next((need.why_not(symbols) for need in _NEEDS if not need.holds(symbols)), None)


def never_settles(run: Run) -> bool:
    """Whether the mean loss is known to have no limit. At the very edge of stability it grows too slowly to see."""
    symbols, quadratic = Symbols(run), run.objective.quadratic
    if not (
        quadratic
        and run.recipe.method.linear
        and all(need.holds(symbols) for need in (ADDITIVE, UNCLIPPED, UNSCHEDULED, UNDECAYED))
    ):
        return False
    return not quadratic.bounded_below or (symbols.L > 0 and not _is_stable(symbols))


def exact_floor(run: Run) -> float | None:
    """The limit of E f − f*: the sum of λ/2 times each recurrence's lasting variance. For SGD, Σ ησ²/(2nB(2 − ηλ))."""
    return float(_directions(run).floor.sum()) if why_no_floor(run) is None else None


def unsettled(run: Run, steps: int) -> bool:
    """Whether, over the second half of `steps`, the exact mean loss is still more than 1% from the exact floor."""
    if not (floor := exact_floor(run)):
        return False
    late, directions = np.linspace(steps // 2, steps, 9, dtype=int).tolist(), _directions(run)
    with np.errstate(all="ignore"):
        return not sum(abs(directions.excess(k)).sum() for k in late) <= 0.01 * floor * len(late)


class _Directions(NamedTuple):
    """For each curved eigendirection: its recurrence, and its shares of the first loss and of the floor."""

    a: Array
    b: Array
    first: Array
    floor: Array

    def excess(self, k: int) -> Array:
        """Over the floor. The second moments of (xₖ, xₖ₋₁), less their limits, follow the noise-free recurrence."""
        steps = np.moveaxis(np.array([[self.a, self.b], [np.ones_like(self.a), np.zeros_like(self.a)]]), -1, 0)
        u, v = np.linalg.matrix_power(steps, k)[:, 0].T
        return np.asarray(self.first * (u + v) ** 2 - self.floor * (u * u + v * v + 2 * u * v * self.a / (1 - self.b)))


def _directions(run: Run) -> _Directions:
    recipe, quadratic = run.recipe, run.objective.quadratic
    assert quadratic
    assert recipe.method.linear
    curved = quadratic.eigenvalues > 0  # wandering along a flat direction costs nothing
    curvatures = quadratic.eigenvalues[curved]
    slopes = apply(quadratic.directions, run.objective.function.grad(run.path[0]))[curved]
    scale = recipe.eta * recipe.sigma * recipe.sigma / (2 * run.objective.dimension * recipe.batch_at(0))
    a, b = np.broadcast_arrays(*recipe.method.linear.recurrence(recipe.eta * curvatures, recipe.beta))
    with np.errstate(all="ignore"):
        return _Directions(a, b, slopes * slopes / (2 * curvatures), scale * (1 - b) / ((1 + b) * (1 - b + a)))
