"""The exact level at which additive noise holds the mean loss on a quadratic."""

from collections.abc import Callable

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.methods import METHODS
from descentlab.mathematics.run import Run
from descentlab.mathematics.theory.bounds import ADDITIVE, QUADRATIC, UNALTERED, Hypothesis, Symbols

# Along an eigenvector each of these methods is xₖ₊₁ = a·xₖ + b·xₖ₋₁ − η·noise. Here are a and b, from ηλ and β.
_RECURRENCES: dict[str, Callable[[Array, float], tuple[Array, Array | float]]] = {
    "gd": lambda h, beta: (1 - h, 0.0),
    "sgd": lambda h, beta: (1 - h, 0.0),
    "momentum": lambda h, beta: (1 + beta - h, -beta),
    "nesterov": lambda h, beta: ((1 + beta) * (1 - h), -beta * (1 - h)),
}


def _is_linear(s: Symbols) -> bool:
    return any(METHODS[name] is s.recipe.method for name in _RECURRENCES)


def _is_stable(s: Symbols) -> bool:
    edge = s.recipe.method.edge
    return bool(edge and s.eta * s.L < edge.limit(s.recipe.beta) * (1 - 1e-12))


_NEEDS = (
    ADDITIVE,
    QUADRATIC,
    Hypothesis(
        "has a minimum", lambda s: s.surface.quadratic and s.facts.mu and s.Delta >= 0, "f has no curved minimum"
    ),
    Hypothesis("linear method", _is_linear, "it is worked out only for SGD, momentum and Nesterov with a fixed β"),
    *UNALTERED,
    Hypothesis("stable", _is_stable, "η is too large for the run to be stable"),
)


def why_no_floor(run: Run) -> str | None:
    """The first hypothesis of the exact floor that fails, as a clause."""
    symbols = Symbols(run)
    for failure in (need.failure for need in _NEEDS if not need.holds(symbols)):
        return failure if isinstance(failure, str) else failure(symbols)
    return None


def exact_floor(run: Run) -> float | None:
    """The limit of E f − f*: the sum of λ/2 times the recurrence's stationary variance. For SGD, Σ ησ²/(4B(2 − ηλ))."""
    recipe, quadratic = run.recipe, run.surface.quadratic
    if not quadratic or why_no_floor(run):
        return None
    curved = quadratic.eigenvalues[quadratic.eigenvalues > 0]  # wandering along a flat direction costs nothing
    a, b = _RECURRENCES[recipe.method.name](recipe.eta * curved, recipe.beta)
    scale = recipe.eta * recipe.sigma * recipe.sigma / (4 * recipe.batch_at(0))
    return float(scale * np.sum((1 - b) / ((1 + b) * (1 - b + a))))
