"""Why a run stopped, and whether that reason misled."""

import numpy as np

from descentlab.mathematics.run import Breakdown, Outcome, Run
from descentlab.numerals import counted, numeral

_RULES = {  # what each rule saw, and how it can mislead
    "gradient": ("|∇f| ≤ {}", "a small slope is also what a plateau or any level spot gives"),
    "change": ("the loss changed by at most {}", "progress was only slow"),
    "step": ("the step was at most {}", "a short step can just mean a small η"),
    "gap": ("f − f* fell to {} of its first value", "a low loss does not put the point near its goal"),
    "certificate": ("|∇f|²/2μ ≤ {}", "it bounds the distance left only by |∇f|/μ, which is large when μ is small"),
}
_CERTIFIED = "f − f* ≤ |∇f|²/2μ".replace(" ", "\N{NO-BREAK SPACE}")


def why_it_stopped(run: Run) -> str:
    if run.stopped_by == Breakdown.OVERFLOW:
        return f"Stopped at step {run.steps:,}, before the numbers overflow."
    if run.stopped_by == "budget":
        sentence = f"Stopped by the budget of {counted(run.steps, 'step')}."
    elif run.stopped_by in _RULES:
        saw, trap = _RULES[run.stopped_by]
        sentence = f"Stopped by the {run.stopped_by} rule: {saw.format(numeral(run.recipe.tol))}."
        if run.ends_noisy and run.outcome is not Outcome.MINIMUM:
            sentence += " The rule misled: with noise on, one lucky draw can fire it."
        elif run.outcome is not Outcome.MINIMUM:
            kept_its_word = run.stopped_by in ("gap", "certificate")
            sentence += f" {'True, but' if kept_its_word else 'The rule misled:'} {trap}."
    else:
        return ""
    if (mu := run.surface.facts.mu) and run.outcome is not Outcome.DIVERGED:
        with np.errstate(over="ignore"):
            promise = _rounded_up(run.gradient_norm[-1] ** 2 / (2 * mu))
        sentence += f" Certificate: {_CERTIFIED} = {promise}."
    return sentence


def _rounded_up(bound: float) -> str:
    """A bound that is rounded down is no longer true."""
    unit = 10.0 ** (np.floor(np.log10(bound)) - 1) if 1e-300 < bound < np.inf else 0
    return numeral(np.ceil(bound / unit - 1e-9) * unit if unit else bound, 2)
