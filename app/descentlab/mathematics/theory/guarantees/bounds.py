"""The rate guarantees: what each assumes, and what it promises for a run.

Only `objective.facts` and the recipe decide whether one applies. R = |x₀ − x*| and Δ = f₀ − f*.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.rules import armijo, exact, gd, nesterov, nesterov_schedule, sgd
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.hypotheses import (
    ADDITIVE,
    ATTAINED,
    BOUNDED,
    CONVEX,
    MATCHED,
    NOISELESS,
    PL,
    QUADRATIC,
    SHORT,
    SMOOTH,
    STABLE,
    STRONG,
    TUNED,
    UNALTERED,
    UNDECAYED,
    Hypothesis,
    Remedy,
    Symbols,
    remedy_for,
)
from descentlab.mathematics.theory.guarantees.minimisers import squared_distance

Quantity: TypeAlias = Literal["gap", "distance", "gradient"]


class Geometric(NamedTuple):
    """first·(1 − gain)ᵏ + floor. The gain is kept, since 1 − gain rounds to 1 when κ is huge."""

    first: float
    gain: float
    floor: float = 0.0

    @property
    def log_ratio(self) -> float:
        """The gain is rounded down, or a step that lands on the minimum but for rounding would cross a bound of 0."""
        return math.log1p(-min(self.gain, 1.0) * (1 - 2e-15))

    def at(self, k: PerPoint) -> Array:
        return np.asarray(self.first * np.exp(np.multiply(k, self.log_ratio)) + self.floor)

    def reaches(self, target: float) -> float:
        if self.first + self.floor <= target:
            return 0
        if target <= self.floor or self.gain <= 0:
            return math.inf
        return (math.log(target - self.floor) - math.log(self.first)) / self.log_ratio


class Power(NamedTuple):
    """scale/(k + shift)^power."""

    scale: float
    shift: float = 0.0
    power: int = 1

    def at(self, k: PerPoint) -> Array:
        shifted = np.add(k, self.shift)
        return np.asarray(self.scale / np.where(shifted > 0, shifted, np.nan) ** self.power)

    def reaches(self, target: float) -> float:
        if not self.scale:
            return int(not self.shift)
        return max(0.0, math.pow(self.scale / target, 1 / self.power) - self.shift) if target > 0 else math.inf


@dataclass(frozen=True, eq=False)
class Theorem:
    name: str
    method: Method
    quantity: Quantity
    hypotheses: tuple[Hypothesis, ...]  # each may rely on those before it
    statement: str
    tex: str
    rate: Callable[[Symbols], Geometric | Power]

    def __repr__(self) -> str:
        return f"<{self.name}: {self.statement}>"

    @property
    def on_the_mean(self) -> bool:
        """It limits the average over all seeds, and a single run may cross it."""
        return self.method.noiseless is not None


def _armijo_rate(s: Symbols) -> Geometric:
    c, shrink = float(s.recipe.c), float(s.recipe.shrink)
    return Geometric(s.Delta, 2 * s.mu * c * min(s.eta, 2 * shrink * (1 - c) / s.L))


def _sgd_rate(s: Symbols) -> Geometric:
    variance = s.recipe.sigma * s.recipe.sigma / s.recipe.batch_at(0)
    return Geometric(s.Delta, s.eta * s.mu, s.eta * s.kappa * variance / 2)


THEOREMS = (
    Theorem(
        "PL rate",
        gd,
        "gap",
        (SMOOTH, PL, BOUNDED, STABLE),
        "fₖ − f* ≤ (1 − 2μη(1 − Lη/2))ᵏ Δ",
        r"f_k - f^* \le (1 - 2\mu\eta\,(1 - L\eta/2))^k\,\Delta",
        lambda s: Geometric(s.Delta, 2 * s.mu * s.descent),
    ),
    Theorem(
        "tight convex rate",
        gd,
        "gap",
        (SMOOTH, CONVEX, BOUNDED, ATTAINED, SHORT),
        "fₖ − f* ≤ LR²/(4kLη + 2)",
        r"f_k - f^* \le L R^2 / (4 k L \eta + 2)",
        lambda s: Power(s.R2 / (4 * s.eta), 1 / (2 * s.L * s.eta)),
    ),
    Theorem(
        "convex rate",
        gd,
        "gap",
        (SMOOTH, CONVEX, BOUNDED, ATTAINED, SHORT),
        "fₖ − f* ≤ R²/(2ηk)",
        r"f_k - f^* \le R^2 / (2 \eta k)",
        lambda s: Power(s.R2 / (2 * s.eta)),
    ),
    Theorem(
        "strongly convex rate",
        gd,
        "distance",
        (SMOOTH, STRONG, ATTAINED, SHORT),
        "|xₖ − x*|² ≤ (1 − ημ)ᵏ R²",
        r"\|x_k - x^*\|^2 \le (1 - \eta\mu)^k R^2",
        lambda s: Geometric(s.R2, s.eta * s.mu),
    ),
    Theorem(
        "smooth rate",
        gd,
        "gradient",
        (SMOOTH, BOUNDED, STABLE),
        "min over j < k of |gⱼ|² ≤ Δ/(kη(1 − Lη/2))",
        r"\min_{j \lt k} \|g_j\|^2 \le \Delta / (k \eta\,(1 - L\eta/2))",
        lambda s: Power(s.Delta / s.descent),
    ),
    Theorem(
        "backtracking rate",
        armijo,
        "gap",
        (SMOOTH, PL, BOUNDED),
        "fₖ − f* ≤ (1 − 2μct)ᵏ Δ, where t = min(η, 2·shrink·(1 − c)/L)",
        r"f_k - f^* \le (1 - 2\mu c \min(\eta, \tfrac{2\,\text{shrink}\,(1 - c)}{L}))^k\,\Delta",
        _armijo_rate,
    ),
    Theorem(
        "exact search rate",
        exact,
        "gap",
        (QUADRATIC, PL, BOUNDED),
        "fₖ − f* ≤ ((κ − 1)/(κ + 1))²ᵏ Δ",
        r"f_k - f^* \le ((\kappa - 1)/(\kappa + 1))^{2k}\,\Delta",
        lambda s: Geometric(s.Delta, 4 / (s.kappa + 2 + 1 / s.kappa)),
    ),
    Theorem(
        "accelerated convex rate",
        nesterov_schedule,
        "gap",
        (SMOOTH, CONVEX, BOUNDED, ATTAINED, SHORT),
        "fₖ − f* ≤ 2R²/(η(k + 1)²)",
        r"f_k - f^* \le 2 R^2 / (\eta\,(k + 1)^2)",
        lambda s: Power(2 * s.R2 / s.eta, 1, 2),
    ),
    Theorem(
        "accelerated rate",
        nesterov,
        "gap",
        (SMOOTH, STRONG, BOUNDED, ATTAINED, MATCHED, TUNED),
        "fₖ − f* ≤ (1 − 1/√κ)ᵏ (Δ + μR²/2)",
        r"f_k - f^* \le (1 - 1/\sqrt{\kappa})^k\,(\Delta + \mu R^2/2)",
        lambda s: Geometric(s.Delta + s.mu * s.R2 / 2, 1 / math.sqrt(s.kappa)),
    ),
    Theorem(
        "rate with noise",
        sgd,
        "gap",
        (SMOOTH, STRONG, BOUNDED, SHORT),
        "E fₖ − f* ≤ (1 − ημ)ᵏ Δ + ηLσ²/(2μB)",
        r"\mathbb{E} f_k - f^* \le (1 - \eta\mu)^k\,\Delta + \eta L \sigma^2 / (2 \mu B)",
        _sgd_rate,
    ),
)


@dataclass(frozen=True, eq=False)
class Bound:
    """A theorem whose hypotheses all hold for a run, with that run's numbers in it."""

    name: str
    quantity: Quantity  # f − f*, the squared distance, or the smallest squared gradient so far
    hypotheses: tuple[str, ...]
    statement: str
    tex: str
    on_the_mean: bool
    rate: Geometric | Power  # `rate.at(k)` is the bound at any steps, past the run's end too
    steps: int

    def __repr__(self) -> str:
        return f"<{self.name}: {self.statement}>"

    @cached_property
    def values(self) -> Array:
        """One for each iterate; NaN where the statement says nothing."""
        with np.errstate(over="ignore"):
            return self.rate.at(np.arange(self.steps + 1))

    def steps_to(self, target: float) -> int | None:
        """The first step at which the bound is at most `target`; None if it never is."""
        steps = self.rate.reaches(target)
        return math.ceil(steps) if math.isfinite(steps) else None


class Unmet(NamedTuple):
    """A theorem about the run's method that does not apply, and the first hypothesis that stands in the way."""

    theorem: Theorem
    hypothesis: str
    reason: str  # a clause, such as "η = 0.2 is above 1/L = 0.111"
    remedy: Remedy | None  # the settings under which the whole theorem applies, if there are any


def examine(run: Run) -> tuple[list[Bound], list[Unmet]]:
    """Every theorem about the run's method, as a bound or with the reason why it is none."""
    recipe, symbols = run.recipe, Symbols(run)
    theorems = [each for each in THEOREMS if each.method.rule is recipe.method.rule]
    if any(each.on_the_mean for each in theorems):  # then noise decides which are meant, whatever the method is called
        theorems = [each for each in theorems if each.on_the_mean == recipe.is_noisy(run.objective.rows)]
    bounds, unmet = [], []
    for theorem in theorems:
        needs = (*theorem.hypotheses, ADDITIVE if theorem.on_the_mean else NOISELESS, *UNALTERED)
        if failed := next((each for each in (*needs, UNDECAYED) if not each.holds(symbols)), None):
            unmet.append(Unmet(theorem, failed.name, failed.why_not(symbols), remedy_for((*needs, UNDECAYED), symbols)))
            continue
        names, words = tuple(each.name for each in needs), (theorem.statement, theorem.tex)
        rate = theorem.rate(symbols)
        bounds.append(Bound(theorem.name, theorem.quantity, names, *words, theorem.on_the_mean, rate, run.steps))
    return bounds, unmet


def rate_bounds(run: Run) -> list[Bound]:
    return examine(run)[0]


def measured(run: Run, quantity: Quantity) -> Array | None:
    """What a bound on `quantity` limits, at each iterate. None where the surface does not tell."""
    if quantity == "gap":
        return run.gap
    with np.errstate(over="ignore"):
        if quantity == "distance":
            return squared_distance(run.objective, run.path.T)
        return np.minimum.accumulate(run.gradient_norm * run.gradient_norm)
