"""What theorems assume of a run, why an assumption fails, and the settings that would mend it."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.minimisers import squared_distance
from descentlab.numerals import in_a_sentence, numeral, told_apart

_ROUNDING = 1e-12  # so that η written as 1/L counts as 1/L, and 2/L does not count as below 2/L
_LARGEST_TUNED_KAPPA = 3.99e12  # beyond it the tuned β is nearer to 1 than a setting may be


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
UNDECAYED = _switched_off("no weight decay", lambda s: not s.recipe.weight_decay, "weight decay is on", weight_decay=0)
UNALTERED = (
    UNCLIPPED,
    UNSCHEDULED,
    _switched_off("no warm-up", lambda s: not s.recipe.warmup, "warm-up is on", warmup=0),
)


def remedy_for(needs: tuple[Hypothesis, ...], symbols: Symbols) -> Remedy | None:
    words: list[str] = []
    settings: dict[str, Any] = {}
    for need in (each for each in needs if not each.holds(symbols)):
        if (remedy := need.remedy(symbols)) is None:
            return None
        words.append(remedy.words)
        settings |= remedy.settings
    return Remedy(in_a_sentence(words), settings)
