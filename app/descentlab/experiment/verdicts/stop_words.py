"""Why a run stopped, and whether that reason misled."""

import numpy as np

from descentlab.mathematics.running.run import Breakdown, Outcome, Run
from descentlab.numerals import counted, numeral, rounded_up

_SAW = {
    "gradient": "|∇f| ≤ {}",
    "change": "the loss changed by at most {} × max(1, |f|)",
    "step": "the step was at most {}",
    "gap": "f − f* fell to {} of its first value",
    "loss": "the loss is below {}",
    "certificate": "|∇f|²/2μ ≤ {}",
}
_PROVED = {  # these rules cannot mislead about the loss
    "gap": "True, but a low loss does not put the point near its goal.",
    "certificate": "True, but it bounds the distance left only by |∇f|/μ.",
}
_CERTIFIED = "f − f* ≤ |∇f|²/2μ".replace(" ", "\N{NO-BREAK SPACE}")


def why_it_stopped(run: Run) -> str:
    if run.stopped_by == "budget":
        sentence = f"Stopped by the budget of {counted(run.steps, 'step')}."
    elif run.stopped_by == "holdout":
        sentence = f"Stopped by the holdout rule: no lower held-out loss for {counted(run.recipe.patience, 'step')}."
        sentence += " It does not look for a minimum of the training loss." * (run.outcome is Outcome.STOPPED_EARLY)
    elif run.stopped_by in _SAW:
        saw = _SAW[run.stopped_by].format(numeral(run.recipe.tol, 6))
        sentence = f"Stopped by the {run.stopped_by} rule: {saw}. {_caveat(run)}".strip()
    elif run.outcome is Outcome.MINIMUM:
        return f"Stopped at step {run.steps:,}, since the next could not be computed."
    else:
        return f"Stopped at step {run.steps:,}, before the numbers overflow." * (
            run.stopped_by == Breakdown.OVERFLOW and run.steps > 0
        )
    if (mu := run.objective.facts.mu) and run.outcome is not Outcome.DIVERGED:
        with np.errstate(over="ignore"):
            sentence += (
                f" Certificate: {_CERTIFIED} = {numeral(rounded_up(run.gradient_norm[-1] ** 2 / (2 * mu), 2), 2)}."
            )
    return sentence


def _caveat(run: Run) -> str:
    if run.outcome in (Outcome.MINIMUM, Outcome.LEVEL_SPOT, Outcome.HELD_BY_DECAY):
        return ""
    if run.ends_noisy:
        return "With noise on, one lucky draw can fire it, and the run need not stay there."
    if run.stopped_by in _PROVED:
        return _PROVED[run.stopped_by]
    if run.stopped_by == "loss":  # which is all that was asked for
        return ""
    if run.outcome is Outcome.UNFINISHED:
        return "That does not show that it has arrived."
    return "The rule misled: the run has not reached the bottom."
