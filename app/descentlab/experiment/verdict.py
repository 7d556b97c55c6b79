"""How a run ends and why, in words that a first-year student can act on."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.outcomes import ARRIVED, explored
from descentlab.mathematics.run import Breakdown, Outcome, Run
from descentlab.numerals import counted, numeral, told_apart


class Verdict(NamedTuple):
    headline: str
    cause: str
    stop: str  # why the run stopped, and whether that misled

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def verdict(run: Run, name: str | None = None) -> Verdict:
    headline, cause = _ENDINGS[run.outcome](run)
    if run.recipe.clip is not None:
        cause += f" Gradients are clipped at {numeral(run.recipe.clip)}."
    return Verdict(f"{name or run.recipe.method.label} {headline}.", cause.strip(), _stop(run))


def _steps(run: Run) -> str:
    return counted(run.steps, "step")


def _is_plain(run: Run) -> bool:
    """The exact theory of quadratics applies: a linear method, a constant step, no noise and no clipping."""
    recipe = run.recipe
    untouched = not (recipe.decays or recipe.warmup or recipe.clip or recipe.is_noisy(run.surface.rows))
    return bool(run.surface.quadratic and recipe.method.edge and untouched and run.steps)


def _minimum(run: Run) -> tuple[str, str]:
    surface = run.surface
    if run.gap is not None and run.gap[-1] > max(10 * ARRIVED * run.gap[0], 1e-6) and not surface.facts.convex:
        lowest = f"the lowest there is, {numeral(surface.facts.f_star or 0)}"
        return (
            f"reaches a local minimum in {_steps(run)}",
            f"The loss there is {numeral(run.loss[-1])}, above {lowest}. The slope alone cannot tell the two apart.",
        )
    which = "the" if len(surface.minima) == 1 else "a" if run.gap is not None else "a local"
    if not run.steps:
        return f"starts at {which} minimum", "There is no slope to follow from there."
    return f"reaches {which} minimum in {_steps(run)}", _manner(run)


def _manner(run: Run) -> str:
    """What shapes the path of a stable run."""
    recipe, quadratic, L = run.recipe, run.surface.quadratic, run.surface.facts.L
    if recipe.method.searches:
        return f"Its line searches took {counted(run.trials, 'trial')}."
    if not (quadratic and L and _is_plain(run)):
        return ""
    curvatures = quadratic.eigenvalues[explored(quadratic, *run.surface.function.grad(run.path[[0, -1]].T).T)]
    if not curvatures.size or curvatures.min() <= 0:
        return ""
    if recipe.beta:
        # The step's characteristic roots are complex exactly when the flattest direction swings.
        damping = 1 - recipe.eta * curvatures.min() * (recipe.method.name == "nesterov")
        trace = (1 + recipe.beta) * damping - recipe.eta * curvatures.min() * (recipe.method.name != "nesterov")
        if trace > 0 and trace * trace < 4 * recipe.beta * damping * (1 - 1e-3):
            return f"It swings past and comes back: β = {numeral(recipe.beta)} is more momentum than this η needs."
        return ""
    if not np.isclose(curvatures.max(), L, rtol=1e-9):
        return "It starts on the valley floor, so the steep direction never comes into play."
    eta, ideal = told_apart(recipe.eta, 1 / L)
    valley = len(curvatures) == 2 and curvatures[0] < 0.999 * curvatures[1]
    if abs(recipe.eta * L - 1) < 1e-12:
        return f"η = 1/L {'settles the steep direction' if valley else 'lands on the bottom'} in one step."
    if recipe.eta * L > 1:
        motion, across = ("zig-zags", "the valley floor") if valley else ("overshoots", "the bottom")
        return f"It {motion} because η = {eta} is above 1/L = {ideal}: each step crosses {across}."
    return f"η = {eta} is below 1/L = {ideal}, so no step overshoots."


def _drawn_to_level_spots(run: Run) -> str:
    return "Newton's method heads for any level spot, whichever way it curves. " * (run.recipe.method.name == "newton")


def _saddle(run: Run) -> tuple[str, str]:
    newton = _drawn_to_level_spots(run)
    nudge = "" if newton else " Nudge the start off its line to escape."
    cause = f"{newton}The ground is level there, but it rises one way and falls another.{nudge}"
    return f"stalls on a saddle after {_steps(run)}", cause


def _maximum(run: Run) -> tuple[str, str]:
    cause = f"{_drawn_to_level_spots(run)}The ground is level there, but it is the top of a hill."
    return f"stops on a maximum after {_steps(run)}", cause


def _noise_floor(run: Run) -> tuple[str, str]:
    series, quantity = (run.loss, "f") if run.gap is None else (run.gap, "f − f*")
    level = numeral(series[len(series) // 2 :].mean(), 2)
    noise = f"Noise of σ = {numeral(run.recipe.sigma)}" if run.recipe.sigma else "The chance in each batch"
    mend = "A smaller η or a larger batch lowers the floor."
    return "hovers at a noise floor", f"{noise} keeps kicking it about, with {quantity} near {level}. {mend}"


def _against_edge(run: Run, relation: str) -> str:
    edge, L = run.recipe.method.edge, run.surface.facts.L
    if not (edge and L and run.surface.quadratic) or run.recipe.clip is not None:
        return ""
    limit = edge.limit(run.recipe.beta) / L
    on_edge = abs(run.recipe.eta / limit - 1) < 1e-14
    if on_edge != (relation == "exactly") or run.recipe.eta < limit * (1 - 1e-14):
        return ""
    eta, shown = (numeral(limit),) * 2 if on_edge else told_apart(run.recipe.eta, limit)
    return f"η = {eta} is {relation} {edge.text} = {shown}"


def _cycling(run: Run) -> tuple[str, str]:
    if exact := _against_edge(run, "exactly"):
        return "cycles for ever", f"{exact}: each step overshoots by just as much as it gains. Lower η a little."
    cause = f"Steps of η = {numeral(run.recipe.eta)} are too long for the curvature here. Lower η, or let it decay."
    return "cycles instead of settling", cause if run.recipe.method.has_eta else "It keeps coming back on itself."


def _diverged(run: Run) -> tuple[str, str]:
    if exact := _against_edge(run, "above"):
        return "diverges", f"{exact}, so each step overshoots by more than the last."
    if not run.steps:
        return "diverges at once", "The numbers overflow within one step. Start nearer the middle, or lower η."
    if run.recipe.method.name == "newton":
        return "diverges", "Where the surface is nearly straight, Newton's step is huge. Lower η, or start closer."
    return "diverges", f"η = {numeral(run.recipe.eta)} is too large for the curvature that it meets. Lower η."


def _unbounded(run: Run) -> tuple[str, str]:
    if run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return "finds its line unbounded", "The loss keeps falling along it, so the search has nowhere to stop."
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
    return (
        f"leaves for a place where the formula is undefined, at step {run.steps + 1:,}",
        f"{where} A smaller η helps only if the way down stays inside.",
    )


def _unfinished(run: Run) -> tuple[str, str]:
    headline = f"is unfinished after {_steps(run)}"
    if not run.steps:
        return "stops before its first step, unfinished", ""
    if (run.path[-1] == run.path[-2]).all():
        flat = run.recipe.method.name == "newton"
        return headline, "It is not moving: " + ("there is no curvature to use." if flat else "its step rounds to 0.")
    series, quantity = (run.loss, "The loss") if run.gap is None else (run.gap, "f − f*")
    why = _manner(run)
    if run.ends_noisy and run.recipe.schedule != "constant":
        why = "It is still noisy, but the schedule keeps lowering the noise floor."
    if (kappa := run.surface.facts.kappa or 0) > max(run.steps, 1000) and run.recipe.method.edge:
        why = f"With κ = {numeral(kappa)}, a step that is safe across the valley hardly moves along it."
        why += " Standardize the feature." if run.surface.rows else ""
    first, last = told_apart(series[0], series[-1])
    return headline, f"{quantity} has gone from {first} to {last}. {why}"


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

_RULES = {  # what each rule saw, and how it can mislead
    "gradient": ("|∇f| ≤ {}", "a small slope is also what a plateau or any level spot gives"),
    "change": ("the loss changed by at most {}", "progress was only slow"),
    "step": ("the step was at most {}", "a short step can just mean a small η"),
    "gap": ("f − f* fell to {} of its first value", "a low loss does not put the point near its goal"),
    "certificate": ("|∇f|²/2μ ≤ {}", "it bounds the loss, not the distance left"),
}
_CERTIFIED = "f − f* ≤ |∇f|²/2μ".replace(" ", "\N{NO-BREAK SPACE}")


def _stop(run: Run) -> str:
    if run.stopped_by == Breakdown.OVERFLOW:
        return f"Stopped at step {run.steps:,}, before the numbers overflow."
    if run.stopped_by == "budget":
        sentence = f"Stopped by the budget of {_steps(run)}."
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
        promise = _rounded_up(run.gradient_norm[-1] ** 2 / (2 * mu))
        sentence += f" Certificate: {_CERTIFIED} = {promise}."
    return sentence


def _rounded_up(bound: float) -> str:
    """A bound that is rounded down is no longer true."""
    unit = 10.0 ** (np.floor(np.log10(bound)) - 1) if 1e-300 < bound < np.inf else 0
    return numeral(np.ceil(bound / unit - 1e-9) * unit if unit else bound, 2)
