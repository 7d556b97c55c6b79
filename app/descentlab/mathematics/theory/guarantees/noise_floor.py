"""The exact level at which additive noise holds the mean loss on a quadratic."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import apply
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
    linear = s.recipe.method.linear
    return bool(linear and s.eta * s.L < linear.limit(s.recipe.beta) * (1 - 1e-12))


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
    return sum(each.floor for each in _directions(run)) if why_no_floor(run) is None else None


def unsettled(run: Run, steps: int) -> bool:
    """Whether, over the second half of `steps`, the exact mean loss is still more than 1% from the exact floor."""
    if not (floor := exact_floor(run)):
        return False
    late = np.linspace(steps // 2, steps, 9, dtype=int).tolist()
    with np.errstate(all="ignore"):
        return not sum(abs(each.excess(k)) for each in _directions(run) for k in late) <= 0.01 * floor * len(late)


class _Direction(NamedTuple):
    """One eigenvector's recurrence, and its shares of the first loss and of the floor."""

    a: float
    b: float
    first: float
    floor: float

    def excess(self, k: int) -> float:
        """Over the floor. The second moments of (xₖ, xₖ₋₁), less their limits, follow the noise-free recurrence."""
        correlation = self.a / (1 - self.b)
        moments = self.first - self.floor * np.array([[1, correlation], [correlation, 1]])
        row = np.linalg.matrix_power(np.array([[self.a, self.b], [1, 0]]), k)[0]
        return float(row @ moments @ row)


def _directions(run: Run) -> Iterator[_Direction]:
    recipe, quadratic = run.recipe, run.objective.quadratic
    assert quadratic
    assert recipe.method.linear
    slopes = apply(quadratic.directions, run.objective.function.grad(run.path[0]))
    scale = recipe.eta * recipe.sigma * recipe.sigma / (2 * run.objective.dimension * recipe.batch_at(0))
    for curvature, slope in zip(quadratic.eigenvalues.tolist(), slopes.tolist(), strict=True):
        if curvature > 0:  # wandering along a flat direction costs nothing
            a, b = recipe.method.linear.recurrence(recipe.eta * curvature, recipe.beta)
            yield _Direction(a, b, slope * slope / (2 * curvature), scale * (1 - b) / ((1 + b) * (1 - b + a)))
