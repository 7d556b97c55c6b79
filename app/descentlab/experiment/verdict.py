"""How a run ends and why, in words that a first-year student can act on."""

from typing import NamedTuple

import numpy as np

from descentlab.experiment.causes import against_edge, manner, why_slow
from descentlab.experiment.stop_words import why_it_stopped
from descentlab.mathematics.outcomes import ARRIVED, LEVEL
from descentlab.mathematics.quadratic import eigenvalues
from descentlab.mathematics.run import Breakdown, Outcome, Run
from descentlab.mathematics.stationary import kind_of, level_spot_near, reach_in
from descentlab.numerals import counted, numeral, told_apart


class Verdict(NamedTuple):
    headline: str
    cause: str
    stop: str  # why the run stopped, and whether that misled

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def verdict(run: Run, name: str | None = None) -> Verdict:
    with np.errstate(all="ignore"):
        headline, cause = _ENDINGS[run.outcome](run)
    if run.recipe.clip is not None:
        cause += f" Gradients are clipped at {numeral(run.recipe.clip)}."
    return Verdict(f"{name or run.recipe.method.label} {headline}.", cause.strip(), why_it_stopped(run))


def could_go_on(run: Run) -> bool:
    """More steps would show something new."""
    closing_in = run.outcome is Outcome.MINIMUM and run.recipe.stop != "budget"
    return run.stopped_by == "budget" and (run.outcome is Outcome.UNFINISHED or closing_in or _is_yet_to_fall(run))


def _steps(run: Run) -> str:
    return counted(run.steps, "step")


def _minimum(run: Run) -> tuple[str, str]:
    surface, cause = run.surface, manner(run)
    which = "the" if len(surface.minima) == 1 else "a"
    if run.gap is None:
        cause = f"Whether it is the lowest is not known. {cause}"
    elif run.gap[-1] > max(10 * ARRIVED * run.gap[0], 1e-6) and not surface.facts.convex:
        which, lowest = "a local", f"the lowest there is, {numeral(surface.facts.f_star or 0)}"
        cause = f"The loss there is {numeral(run.loss[-1])}, above {lowest}. The slope alone cannot tell the two apart."
    if not run.steps:
        return f"starts at {which} minimum", "There is no slope to follow from there."
    if run.stopped_by == "budget":  # which says nothing of when it got there
        how_near = "at" if run.gradient_norm[-1] <= LEVEL else "close to"
        return f"is {how_near} {which} minimum when its budget of {_steps(run)} runs out", cause
    return f"reaches {which} minimum in {_steps(run)}", cause


def _drawn_to_level_spots(run: Run) -> str:
    return "Newton's method heads for any level spot, whichever way it curves. " * (run.recipe.method.name == "newton")


def _saddle(run: Run) -> tuple[str, str]:
    newton = _drawn_to_level_spots(run)
    lower, upper = eigenvalues(run.surface.function.hess(run.path[-1]))
    # Only where the ground curves down is the way in a mere line. A flat saddle, as on x³, catches a whole region.
    nudge = " Nudge the start off its line to escape." if lower < -1e-3 * abs(upper) and not newton else ""
    cause = f"{newton}The ground is level there, but it rises one way and falls another.{nudge}"
    return f"stalls on a saddle after {_steps(run)}", cause


def _maximum(run: Run) -> tuple[str, str]:
    cause = f"{_drawn_to_level_spots(run)}The ground is level there, but it is the top of a hill."
    return f"stops on a maximum after {_steps(run)}", cause


def _noise_floor(run: Run) -> tuple[str, str]:
    surface, half = run.surface, run.steps // 2
    series, quantity = (run.loss, "f") if run.gap is None else (run.gap, "f − f*")
    late = series[half:].mean()
    noise = f"Noise of σ = {numeral(run.recipe.sigma)}" if run.recipe.sigma else "The chance in each batch"
    kicks = f"{noise} keeps kicking it about, with {quantity} near {numeral(late, 2)} in this run."
    reach = reach_in(surface.window)
    spot = None if surface.facts.convex else level_spot_near(surface.function, run.path[half:].mean(axis=0), reach)
    if spot is not None and (kind := kind_of(surface.function, spot, reach)) is not Outcome.MINIMUM:
        return f"hovers at a noise floor around a {kind}", f"{_drawn_to_level_spots(run)}{kicks}"
    if spot is not None and run.gap is not None and surface.gap(spot, surface.function.value(spot)) > late / 2:
        trap = "Most of that is the hollow's own height: less noise cannot lower it, but more might shake it out."
        return "hovers at a noise floor in a hollow that is not the lowest", f"{kicks} {trap}"
    return "hovers at a noise floor", f"{kicks} A smaller η or a larger batch lowers the floor."


def _cycling(run: Run) -> tuple[str, str]:
    if exact := against_edge(run, "exactly"):
        kicks = " Nothing damps the noise, so on average the loss keeps growing." * run.ends_noisy
        return "cycles for ever", f"{exact}: each step overshoots by just as much as it gains.{kicks} Lower η a little."
    late = run.path[run.steps // 2 :]
    nearest_return = np.hypot(*(late[-66:-2] - late[-1]).T).min(initial=np.inf)
    repeats = nearest_return <= 1e-3 * np.ptp(late, axis=0).max()
    headline = "cycles instead of settling" if repeats else "bounces about without settling, in no fixed cycle"
    eta, method = numeral(run.recipe.eta), run.recipe.method
    if not method.has_eta or method.name == "newton":
        return headline, "It keeps coming back on itself."
    if method.stride:
        return headline, f"Its steps stay about η = {eta} long however small the slope gets. Let η decay."
    if _slope_jumps(run):
        return headline, "The slope does not fade at a crease, so any constant η hops across it. Let η decay."
    return headline, f"Steps of η = {eta} are too long for the curvature here. Lower η, or let it decay."


def _slope_jumps(run: Run) -> bool:
    """Along the last step, nearly all of the slope's change comes at a few points."""
    along = np.linspace(run.path[-2], run.path[-1], 400).T
    changes = np.sort(np.hypot(*np.diff(run.surface.function.grad(along), axis=1)))
    return bool(changes[-4:].sum() > 0.5 * changes.sum())


def _diverged(run: Run) -> tuple[str, str]:
    eta = run.recipe.eta
    if exact := against_edge(run, "above"):
        return "diverges", f"{exact}, so each step overshoots by more than the last."
    if not run.steps:
        return "diverges at once", "The numbers overflow within one step. Start nearer the middle, or lower η."
    if run.recipe.method.name == "newton" and eta > 2:
        return "diverges", f"η = {told_apart(eta, 2)[0]} is above 2, so each step overshoots by more than the last."
    if run.recipe.method.name == "newton":
        return "diverges", "Where the surface is nearly straight, Newton's step is huge. Lower η, or start closer."
    return "diverges", f"η = {numeral(eta)} is too large for the curvature that it meets. Lower η."


def _is_yet_to_fall(run: Run) -> bool:
    """Theory says that it will leave the saddle, but it is still higher than the saddle is."""
    saddle = run.surface.quadratic.saddle if run.surface.quadratic else None
    return run.outcome is Outcome.UNBOUNDED and saddle is not None and run.loss[-1] > run.surface.function.value(saddle)


def _unbounded(run: Run) -> tuple[str, str]:
    if run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return "finds its line unbounded", "The loss keeps falling along it, so the search has nowhere to stop."
    if _is_yet_to_fall(run):
        cause = "It is not there yet, but its distance from the saddle's line grows, and the loss is unbounded below."
        return "will pass the saddle and fall without limit", cause
    quadratic = run.surface.quadratic
    saddle = quadratic and quadratic.saddle is not None
    return (
        f"{'escapes the saddle and falls' if saddle else 'falls'} without limit",
        f"The loss {'is' if quadratic else 'looks'} unbounded below in that direction. That is not η's fault.",
    )


def _undefined(run: Run) -> tuple[str, str]:
    x, y = map(numeral, run.path[-1] if run.beyond is None else run.beyond)
    where = f"The formula or its slope has no value at ({x}, {y})."
    if not np.isfinite(run.loss[-1] + run.gradient_norm[-1]):
        return "starts where the formula is undefined", f"{where} Pick a start on the coloured part."
    mend = "A smaller η helps only if the way down stays inside."
    return f"leaves for a place where the formula is undefined, at step {run.steps + 1:,}", f"{where} {mend}"


def _unfinished(run: Run) -> tuple[str, str]:
    if not run.steps:
        return "stops before its first step, unfinished", ""
    series, quantity = (run.loss, "The loss") if run.gap is None else (run.gap, "f − f*")
    first, last = told_apart(series[0], series[-1])
    change = f"has stayed at {first}" if first == last else f"has gone from {first} to {last}"
    return f"is unfinished after {_steps(run)}", f"{quantity} {change}. {why_slow(run)}"


_ENDINGS = {
    Outcome.MINIMUM: _minimum,
    Outcome.SADDLE: _saddle,
    Outcome.MAXIMUM: _maximum,
    Outcome.NOISE_FLOOR: _noise_floor,
    Outcome.CYCLING: _cycling,
    Outcome.DIVERGED: _diverged,
    Outcome.UNBOUNDED: _unbounded,
    Outcome.UNDEFINED: _undefined,
    Outcome.UNFINISHED: _unfinished,
}
