"""The verdict as one sentence that needs no theory. It rests on the same checks as the full one, and says less."""

import numpy as np

from descentlab.experiment.verdicts.causes import against_edge, no_minimum, too_long_to_settle
from descentlab.experiment.verdicts.endings import MOST_VARIABLES_NAMED, Trend, ending, place, trend
from descentlab.experiment.verdicts.local_minima import hovers_in_higher_hollow, lower_elsewhere
from descentlab.experiment.verdicts.questions import did_as_asked, is_lost_in_rounding
from descentlab.mathematics.judging.linear_runs import is_linear
from descentlab.mathematics.running.run import Breakdown, Outcome, Run
from descentlab.numerals import counted, numeral, told_apart

_SHAPES = {
    Outcome.SADDLE: "the ground is level there, but it rises one way and falls another",
    Outcome.MAXIMUM: "it is the top of a hill",
    Outcome.LEVEL_SPOT: "it may or may not be a minimum",
}


def plain_verdict(run: Run, name: str | None = None, with_cause: bool = True) -> str:
    with np.errstate(all="ignore"):
        what, why = _unfinished(run) if run.outcome is Outcome.UNFINISHED else (_what(run), _why(run))
    return f"{name or run.recipe.method.label} {what}{f': {why}' if why and with_cause else ''}."


def _what(run: Run) -> str:
    if run.outcome is Outcome.MINIMUM and run.stopped_by == "loss" and run.steps:
        return _gets_below(run)
    if run.outcome is Outcome.NOISE_FLOOR:
        return "hovers without settling" + " in a hollow that is not the lowest" * hovers_in_higher_hollow(run)
    return ending(run)[0]


def _gets_below(run: Run) -> str:
    return f"gets the loss below {numeral(run.recipe.tol, 6)} in {counted(run.steps, 'step')}, at {place(run)}"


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
    return _SHAPES[run.outcome]


def _unfinished(run: Run) -> tuple[str, str]:
    """What it does and why. Once the first has named the loss, the second calls it “it”."""
    steps = counted(run.steps, "step")
    if run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return f"is unfinished after {steps}", "its line search finds nowhere to stop"
    if run.stopped_by == "loss":
        return _gets_below(run) if run.steps else ending(run)[0], ""
    if run.stopped_by == "budget" and run.recipe.stop == "loss":
        what, change = f"has not got the loss below {numeral(run.recipe.tol, 6)} after {steps}", _change(run, "it")
    elif did_as_asked(run):
        late = trend(run) if run.loss[-1] > run.loss[0] else Trend.NONE
        what, change = (
            f"gets to {place(run)} in {steps}{late}",
            _change(run, "it" if late.names_the_loss else "the loss"),
        )
        first, last = told_apart(run.loss[0], run.loss[-1])
        if run.objective.dimension > MOST_VARIABLES_NAMED and first != last:  # its place is given as its last loss
            change = f"it began at {first}"
    elif run.stopped_by == run.recipe.stop != "budget":
        what = f"is halted by its stopping rule after {steps}, at a point that need not be a minimum"
        change = _change(run)
    else:
        what, change = ending(run)[0], _change(run, "it" if trend(run).names_the_loss else "the loss")
    return what, (_obstacle(run) or change) if run.steps else ""


def _obstacle(run: Run) -> str:
    if is_lost_in_rounding(run):
        return "it is so far out that rounding errors decide the loss"
    if no_minimum(run) and not run.recipe.weight_decay:
        return "the two classes do not overlap, so a steeper curve always fits better"
    return ""


def _change(run: Run, subject: str = "the loss") -> str:
    first, last = told_apart(run.loss[0], run.loss[-1])
    return f"the loss is {first}, as at the start" if first == last else f"{subject} has gone from {first} to {last}"
