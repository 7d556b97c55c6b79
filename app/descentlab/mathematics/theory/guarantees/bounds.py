"""The rate guarantees: what each assumes, and what it promises for a run.

Only `surface.facts` and the recipe decide whether one applies. R = |x₀ − x*| and Δ = f₀ − f*.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.rules import armijo, exact, gd, nesterov, nesterov_schedule, sgd
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.minimisers import squared_distance
from descentlab.numerals import numeral, told_apart

Quantity: TypeAlias = Literal["gap", "distance", "gradient"]
_ROUNDING = 1e-12  # so that η written as 1/L counts as 1/L, and 2/L does not count as below 2/L
_LARGEST_TUNED_KAPPA = 3.99e12  # beyond it the tuned β is nearer to 1 than a setting may be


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


class Symbols:
    """The letters in the statements, for one run. NaN stands for what is not known."""

    def __init__(self, run: Run) -> None:
        objective, recipe, facts = run.objective, run.recipe, run.objective.facts
        self.objective, self.recipe, self.facts, self._start = objective, recipe, facts, run.path[0]
        self.L, self.mu, self.eta = facts.L or math.nan, facts.mu or math.nan, float(recipe.eta)
        self.kappa = max(self.L / self.mu, 1.0)
        self.Delta = math.nan if run.gap is None else max(float(run.gap[0]), 0.0)
        self.descent = self.eta * (1 - self.L * self.eta / 2)  # the descent lemma's fall, per unit of |g|²
        self.tuned_beta = (math.sqrt(self.kappa) - 1) / (math.sqrt(self.kappa) + 1)

    @cached_property
    def R2(self) -> float:
        distance = squared_distance(self.objective, self._start)
        return math.nan if distance is None else float(distance)

    def step_against(self, multiple: int, relation: str) -> str:
        eta, limit = told_apart(self.eta, multiple / self.L)
        if math.isclose(self.eta * self.L, multiple, rel_tol=_ROUNDING):
            eta = limit = numeral(self.eta)
        return f"η = {eta} is {relation} {multiple}/L = {limit}"


class Remedy(NamedTuple):
    words: str  # such as "η = 1/L"
    settings: dict[str, Any]  # as a user would give them


class Hypothesis(NamedTuple):
    name: str
    holds: Callable[[Symbols], object]
    failure: str | Callable[[Symbols], str]  # a clause that says what is so instead
    remedy: Callable[[Symbols], Remedy | None] = lambda s: None  # None where no setting can make it hold

    def why_not(self, symbols: Symbols) -> str:
        return self.failure if isinstance(self.failure, str) else self.failure(symbols)


def _short_step(s: Symbols) -> Remedy | None:
    """An expression, since no rounded number is exactly 1/L."""
    return Remedy("η = 1/L", {"eta": "1/L"}) if 1e-100 < s.L < 1e100 else None


def _tuned_momentum(s: Symbols) -> Remedy | None:
    beta = "(sqrt(kappa)-1)/(sqrt(kappa)+1)" if s.kappa > 1 else 0
    return Remedy("β = (√κ − 1)/(√κ + 1)", {"beta": beta}) if s.kappa <= _LARGEST_TUNED_KAPPA else None


def _no_noise(s: Symbols) -> Remedy:
    return Remedy("no noise", {"sigma": 0} | ({"batch": s.objective.rows} if s.objective.rows else {}))


def _added_noise(s: Symbols) -> Remedy:
    sigma = s.recipe.sigma or 1
    return Remedy(f"every row in each batch, σ = {numeral(sigma)}", {"sigma": sigma, "batch": s.objective.rows})


def _switched_off(name: str, is_off: Callable[[Symbols], object], failure: str, **settings: Any) -> Hypothesis:
    return Hypothesis(name, is_off, failure, lambda s: Remedy(name, settings))


def _untuned(s: Symbols) -> str:
    return "β = {} is not exactly (√κ − 1)/(√κ + 1) = {}".format(*told_apart(float(s.recipe.beta), s.tuned_beta))


NO_L = "no L is known to hold everywhere"
SMOOTH = Hypothesis("smooth", lambda s: s.facts.L, NO_L)
CONVEX = Hypothesis("convex", lambda s: s.facts.convex, "f is not known to be convex")
STRONG = Hypothesis(
    "strongly convex", lambda s: s.facts.strongly_convex and s.facts.mu, "f is not known to be strongly convex"
)
PL = Hypothesis("PL", lambda s: s.facts.mu, "f is not known to be PL")
BOUNDED = Hypothesis("bounded below", lambda s: s.Delta >= 0, "no lowest value f* is known")
ATTAINED = Hypothesis("has a minimum", lambda s: s.R2 >= 0, "no point is known where f is lowest")
QUADRATIC = Hypothesis("quadratic", lambda s: s.objective.quadratic, "f is not a quadratic")
STABLE = Hypothesis(
    "η < 2/L", lambda s: s.eta * s.L < 2 * (1 - _ROUNDING), lambda s: s.step_against(2, "not below"), _short_step
)
SHORT = Hypothesis("η ≤ 1/L", lambda s: s.eta * s.L <= 1 + _ROUNDING, lambda s: s.step_against(1, "above"), _short_step)
MATCHED = Hypothesis(
    "η = 1/L", lambda s: abs(s.eta * s.L - 1) <= _ROUNDING, lambda s: s.step_against(1, "not exactly"), _short_step
)
TUNED = Hypothesis(
    "β = (√κ − 1)/(√κ + 1)", lambda s: abs(s.recipe.beta - s.tuned_beta) <= _ROUNDING, _untuned, _tuned_momentum
)
NOISELESS = Hypothesis(
    "no noise", lambda s: not s.recipe.is_noisy(s.objective.rows), "the gradients are noisy", _no_noise
)
ADDITIVE = Hypothesis(
    "additive noise",
    lambda s: not s.recipe.draws_rows(s.objective.rows),
    "the noise comes from drawn rows, so its size has no fixed limit σ",
    _added_noise,
)
UNCLIPPED = _switched_off("no clipping", lambda s: s.recipe.clip is None, "the gradient is clipped", clip="off")
UNSCHEDULED = Hypothesis(
    "no schedule",
    lambda s: not s.recipe.is_scheduled,
    lambda s: "η changes with k" if s.recipe.eta_of_k else "a schedule is on",
    lambda s: Remedy("no schedule", {"schedule": "constant"} | ({"eta": s.eta} if s.recipe.eta_of_k else {})),
)
UNALTERED = (
    UNCLIPPED,
    UNSCHEDULED,
    _switched_off("no warm-up", lambda s: not s.recipe.warmup, "warm-up is on", warmup=0),
)


@dataclass(frozen=True, eq=False)
class Theorem:
    name: str
    method: Method
    quantity: Quantity
    hypotheses: tuple[Hypothesis, ...]  # each may rely on those before it
    statement: str
    tex: str
    rate: Callable[[Symbols], Geometric | Power]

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
        if failed := next((each for each in needs if not each.holds(symbols)), None):
            unmet.append(Unmet(theorem, failed.name, failed.why_not(symbols), _remedy(needs, symbols)))
            continue
        names, words = tuple(each.name for each in needs), (theorem.statement, theorem.tex)
        rate = theorem.rate(symbols)
        bounds.append(Bound(theorem.name, theorem.quantity, names, *words, theorem.on_the_mean, rate, run.steps))
    return bounds, unmet


def _remedy(needs: tuple[Hypothesis, ...], symbols: Symbols) -> Remedy | None:
    words: list[str] = []
    settings: dict[str, Any] = {}
    for need in (each for each in needs if not each.holds(symbols)):
        if (remedy := need.remedy(symbols)) is None:
            return None
        words.append(remedy.words)
        settings |= remedy.settings
    return Remedy(" and ".join(filter(None, [", ".join(words[:-1]), words[-1]])), settings)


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
