"""The verdict as one sentence that needs no theory. It rests on the same checks as the full one, and says less."""

import numpy as np

from descentlab.experiment.verdicts.causes import against_edge, no_minimum, too_long_to_settle
from descentlab.experiment.verdicts.endings import ending, place, trend
from descentlab.experiment.verdicts.local_minima import lower_elsewhere
from descentlab.experiment.verdicts.questions import did_as_asked, is_lost_in_rounding
from descentlab.mathematics.judging.linear_runs import is_linear
from descentlab.mathematics.running.run import Breakdown, Outcome, Run
from descentlab.numerals import counted, numeral, told_apart

_SHAPES = {
    Outcome.SADDLE: "the ground is level there, but it rises one way and falls another",
    Outcome.MAXIMUM: "it is the top of a hill",
    Outcome.LEVEL_SPOT: "it may or may not be a minimum",
}


def plain_verdict(run: Run, name: str | None = None) -> str:
    with np.errstate(all="ignore"):
        what, why = _what(run), _why(run)
    if "a loss of" in what and why.startswith("the loss has gone"):
        why = f"it began at {told_apart(run.loss[0], run.loss[-1])[0]}"
    if "the loss" in what:
        why = why.replace("the loss has", "it has")
    return f"{name or run.recipe.method.label} {what}{f': {why}' if why else ''}."


def _what(run: Run) -> str:
    headline, steps = ending(run)[0], counted(run.steps, "step")
    if run.stopped_by == "loss" and run.steps and run.outcome in (Outcome.MINIMUM, Outcome.UNFINISHED):
        return f"gets the loss below {numeral(run.recipe.tol, 6)} in {steps}, at {place(run)}"
    if run.outcome is Outcome.NOISE_FLOOR:
        return headline.replace("hovers at a noise floor", "hovers without settling")
    if run.outcome is not Outcome.UNFINISHED or run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return headline
    if run.recipe.stop == "loss":
        missed = f"has not got the loss below {numeral(run.recipe.tol, 6)} after {steps}"
        return missed if run.stopped_by == "budget" else headline
    if did_as_asked(run):
        return f"gets to {place(run)} in {steps}{trend(run) if run.loss[-1] > run.loss[0] else ''}"
    if run.stopped_by == run.recipe.stop != "budget":
        return f"is halted by its stopping rule after {steps}, at a point that need not be a minimum"
    return headline


def _why(run: Run) -> str:
    eta, is_exact = f"η = {numeral(run.recipe.eta, 6)}", is_linear(run.objective, run.recipe)
    match run.outcome:
        case Outcome.MINIMUM:
            return "the loss is lower somewhere else" if lower_elsewhere(run) else ""
        case Outcome.NOISE_FLOOR:
            return "the randomness in each step keeps kicking it about"
        case Outcome.HELD_BY_DECAY:
            return "weight decay pulls it towards 0 as hard as the slope pulls back"
        case Outcome.STOPPED_EARLY:
            return "the held-out loss has been no lower since then"
        case Outcome.CYCLING if is_exact:
            return f"with {eta}, each step overshoots by just as much as it gains"
        case Outcome.CYCLING:
            return f"{eta} is too large for the bottom beside it" if too_long_to_settle(run) else ""
        case Outcome.DIVERGED if is_exact and against_edge(run, "above"):
            return f"{eta} is too large, so each step overshoots by more than the last"
        case Outcome.DIVERGED if not run.steps:
            return "the numbers grow too large for the computer"
        case Outcome.DIVERGED:
            return _change(run) if run.loss[-1] > run.loss[0] else ""
        case Outcome.UNBOUNDED if run.objective.quadratic:
            return "this loss has no lowest point"
        case Outcome.UNBOUNDED:
            return _change(run) if run.steps else ""
        case Outcome.UNDEFINED:
            return "the numbers there are too large for the computer" if run.stopped_by == Breakdown.OVERFLOW else ""
        case Outcome.UNFINISHED:
            return _progress(run)
    return _SHAPES[run.outcome]


def _progress(run: Run) -> str:
    if not run.steps or run.stopped_by in ("loss", Breakdown.NO_LINE_MINIMUM):
        return ""
    if is_lost_in_rounding(run):
        return "it is so far out that rounding errors decide the loss"
    if no_minimum(run) and not run.recipe.weight_decay:
        return "the two classes do not overlap, so a steeper curve always fits better"
    return _change(run)


def _change(run: Run) -> str:
    first, last = told_apart(run.loss[0], run.loss[-1])
    return f"the loss is {first}, as at the start" if first == last else f"the loss has gone from {first} to {last}"
