"""The headline and the causes for each outcome."""

from enum import StrEnum

import numpy as np

from descentlab.experiment.verdicts.advice import measured
from descentlab.experiment.verdicts.causes import (
    against_edge,
    hops_a_crease,
    ill_conditioned,
    manner,
    no_curvature,
    no_minimum,
    too_long_at_first,
    too_long_to_settle,
)
from descentlab.experiment.verdicts.local_minima import hovers_in_higher_hollow, lower_elsewhere
from descentlab.experiment.verdicts.questions import (
    did_as_asked,
    is_lost_in_rounding,
    is_yet_to_fall,
    stands_still,
)
from descentlab.experiment.verdicts.regularised import held_by_decay, stopped_early
from descentlab.mathematics.judging.linear_runs import is_linear
from descentlab.mathematics.judging.trends import period_of
from descentlab.mathematics.running.run import SHORTEST_TREND, TAIL, Breakdown, Outcome, Run
from descentlab.numerals import coordinates, counted, numeral, told_apart

MOST_VARIABLES_NAMED = 4


class Trend(StrEnum):
    """What the loss was seen to do over a run's last quarter, in words that end a headline."""

    NONE = ""
    STILL = ", standing still"
    NOISY = ", and still noisy"
    FALLING = ", with the loss still falling"
    FALLING_BACK = ", with the loss falling back"
    RISING = ", with the loss rising"
    SWINGING = ", with the loss swinging up and down"

    @property
    def names_the_loss(self) -> bool:
        return self not in (Trend.NONE, Trend.STILL, Trend.NOISY)


def ending(run: Run) -> tuple[str, ...]:
    """What the run does, to follow its name, and then sentences on why, of which any may be empty."""
    with np.errstate(all="ignore"):
        return _ENDINGS[run.outcome](run)


def place(run: Run) -> str:
    """Where it ends, by its variables' names if they are few."""
    names, point = run.objective.variables, run.path[-1]
    if len(names) > MOST_VARIABLES_NAMED:
        return f"a loss of {numeral(run.loss[-1], 4)}"
    return (
        f"{names[0]} = {numeral(point[0], 4)}" if len(names) == 1 else f"({', '.join(names)}) = {coordinates(point, 4)}"
    )


def _steps(run: Run) -> str:
    return counted(run.steps, "step")


def _minimum(run: Run) -> tuple[str, ...]:
    which, cause = "the" if len(run.objective.minima) == 1 else "a", manner(run)
    if lower := lower_elsewhere(run):
        which, cause = "a local", lower
    if not run.steps:
        return f"starts at {which} minimum", lower
    if run.stopped_by == "budget":  # which says nothing of when it got there
        if did_as_asked(run):
            return f"is at {which} minimum after its {_steps(run)}", cause
        if run.recipe.stop == "loss":
            return f"is at {which} minimum after {_steps(run)}, but not below {numeral(run.recipe.tol, 6)}", cause
        return f"is at {which} minimum when its budget of {_steps(run)} runs out", cause
    return f"reaches {which} minimum in {_steps(run)}", cause


def _drawn_to_level_spots(run: Run) -> str:
    seeks = run.recipe.method.seeks_level_spots and run.steps > 0
    return f"{run.recipe.method.label}'s method heads for any level spot, whichever way it curves." * seeks


def _saddle(run: Run) -> tuple[str, ...]:
    shape = "The ground is level there, but it rises one way and falls another."
    return f"stalls on a saddle after {_steps(run)}", _drawn_to_level_spots(run), shape


def _maximum(run: Run) -> tuple[str, ...]:
    shape = "The ground is level there, but it is the top of a hill."
    return f"stops on a maximum after {_steps(run)}", _drawn_to_level_spots(run), shape


def _level_spot(run: Run) -> tuple[str, ...]:
    doubt = "Neither the curvature nor the loss around it tells what kind of spot it is."
    if run.objective.dimension > 2:
        doubt = "The directions that were tried do not tell what kind of spot it is."
    return f"stops on a level spot after {_steps(run)}", doubt


def _noise_floor(run: Run) -> tuple[str, ...]:
    objective, (series, quantity), quarter = run.objective, measured(run), 3 * run.steps // 4
    late = series[quarter:].mean()
    sources = [f"Noise of σ = {numeral(run.recipe.sigma)}"] * bool(run.recipe.sigma)
    sources += ["the chance in each batch"] * run.recipe.draws_rows(objective.rows)
    noise = ", with ".join(sources) + "," * (len(sources) - 1)
    shown = numeral(late, 2) if run.gap is not None else told_apart(late, series[quarter:].min())[0]
    kicks = f"{noise[0].upper()}{noise[1:]} keeps kicking it about: over its last quarter {quantity} averages {shown}."
    if hovers_in_higher_hollow(run):
        height = "Most of that is the hollow's own height."
        return "hovers at a noise floor in a hollow that is not the lowest", kicks, height
    return "hovers at a noise floor", kicks


def _cycling(run: Run) -> tuple[str, ...]:
    if is_linear(run.objective, run.recipe):
        return "cycles for ever", f"{against_edge(run, 'exactly')}: each step overshoots by just as much as it gains."
    period = period_of(run.objective, run.recipe, run.path[-TAIL:].T[..., None])[0]
    return (
        "cycles instead of settling",
        f"It repeats itself every {period} steps.",
        hops_a_crease(run) or too_long_to_settle(run),
    )


def _diverged(run: Run) -> tuple[str, ...]:
    if is_linear(run.objective, run.recipe) and (above := against_edge(run, "above")):
        return "diverges", f"{above}, so each step overshoots by more than the last."
    if not run.steps:
        return "diverges at once", "The numbers overflow within one step."
    growth = f"The loss has gone from {numeral(run.loss[0])} to {numeral(run.loss[-1])}."
    return "diverges", too_long_at_first(run) or growth * bool(run.loss[-1] > run.loss[0]), no_curvature(run)


def _unbounded(run: Run) -> tuple[str, ...]:
    quadratic = run.objective.quadratic
    if run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return "finds its line unbounded", "The loss keeps falling along it, so the search has nowhere to stop."
    if not quadratic:
        return "falls without limit", f"The loss has gone from {numeral(run.loss[0])} to {numeral(run.loss[-1])}."
    if is_linear(run.objective, run.recipe) and (above := against_edge(run, "above")):
        blame = f"The swings across it are η's doing: {above[0].lower()}{above[1:]}."
    else:
        blame = "That is not η's fault."
    if is_yet_to_fall(run):
        not_yet = "It is not there yet, but it keeps moving down a direction in which the loss is unbounded below."
        return "is set to pass the saddle and fall without limit", not_yet, blame
    headline = "falls" if quadratic.saddle is None else "escapes the saddle and falls"
    return f"{headline} without limit", "The loss is unbounded below in that direction.", blame


def _undefined(run: Run) -> tuple[str, ...]:
    point = run.path[-1] if run.beyond is None else run.beyond
    if not np.isfinite(point).all():
        headline = f"cannot take step {run.steps + 1:,}, which is undefined"
        if run.recipe.method.is_own:
            return headline, "The rule gave NaN, as 0/0 does."
        return headline, "The method needs a slope or a curvature where the formula has none."
    if run.stopped_by == Breakdown.OVERFLOW:
        return "cannot start", "Working out the loss or its slope there takes numbers too large for the computer."
    where = f"The formula or its slope has no value at {coordinates(point)}."
    if not np.isfinite(run.loss[-1] + run.gradient_norm[-1]):
        return "starts where the formula is undefined", where, "Pick a start on the coloured part."
    return f"leaves for a place where the formula is undefined, at step {run.steps + 1:,}", where


def _unfinished(run: Run) -> tuple[str, ...]:
    if run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        found = "The search followed the line a long way, and the slope never turned uphill."
        return f"is unfinished after {_steps(run)}: its line search finds nowhere to stop", found
    if not run.steps and run.stopped_by == "loss":
        return (f"starts with the loss already below {numeral(run.recipe.tol, 6)}, so it takes no step",)
    if not run.steps:
        return ("stops before its first step, unfinished",)
    headline = f"gets to {place(run)} in {_steps(run)}" if did_as_asked(run) else f"is unfinished after {_steps(run)}"
    if is_lost_in_rounding(run):
        return headline, f"It is so far out, at {coordinates(run.path[-1])}, that rounding decides the loss."
    series, quantity = measured(run)
    first, last = told_apart(series[0], series[-1])
    change = f"is {first}, as at the start" if first == last else f"has gone from {first} to {last}"
    checks = no_minimum, no_curvature, _on_the_edge, too_long_at_first, too_long_to_settle, ill_conditioned, manner
    cause = next(filter(None, (check(run) for check in checks)), "")
    decay = "Weight decay also pulls it towards 0; the loss shown leaves that out." * bool(run.recipe.weight_decay)
    return f"{headline}{trend(run)}", f"{'The loss' if run.gap is None else quantity} {change}.", cause, decay


def _on_the_edge(run: Run) -> str:
    exact = run.ends_noisy and is_linear(run.objective, run.recipe) and against_edge(run, "exactly")
    return f"{exact}. Nothing damps the noise, so on average the loss keeps growing." if exact else ""


def trend(run: Run) -> Trend:
    if run.stopped_by != "budget" or run.steps < SHORTEST_TREND:
        return Trend.NONE
    late = run.loss[3 * run.steps // 4 :]
    before, now = late[: len(late) // 3], late[-(len(late) // 3) :]
    if stands_still(run):
        return Trend.STILL
    if now.max() < before.min():
        return Trend.FALLING if run.loss[-1] < run.loss[0] else Trend.FALLING_BACK
    if now.min() > before.max():
        return Trend.RISING
    if run.ends_noisy:
        return Trend.NOISY
    return Trend.SWINGING if np.diff(late).min() < 0 < np.diff(late).max() else Trend.NONE


_ENDINGS = {
    Outcome.MINIMUM: _minimum,
    Outcome.SADDLE: _saddle,
    Outcome.MAXIMUM: _maximum,
    Outcome.LEVEL_SPOT: _level_spot,
    Outcome.NOISE_FLOOR: _noise_floor,
    Outcome.HELD_BY_DECAY: held_by_decay,
    Outcome.STOPPED_EARLY: stopped_early,
    Outcome.CYCLING: _cycling,
    Outcome.DIVERGED: _diverged,
    Outcome.UNBOUNDED: _unbounded,
    Outcome.UNDEFINED: _undefined,
    Outcome.UNFINISHED: _unfinished,
}
