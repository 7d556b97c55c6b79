"""Sentences on what in a run's settings made it go as it did. Each is empty where nothing sure can be said."""

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.outcomes import explored
from descentlab.mathematics.run import Run
from descentlab.numerals import counted, numeral, told_apart


def _is_plain(run: Run) -> bool:
    """The exact theory of quadratics applies: a linear method, a constant step, no noise and no clipping."""
    recipe = run.recipe
    untouched = not (recipe.decays or recipe.warmup or recipe.clip or recipe.is_noisy(run.surface.rows))
    return bool(run.surface.quadratic and recipe.method.edge and untouched and run.steps)


def _curvatures_met(run: Run) -> Array:
    """A quadratic's eigenvalues, without those of directions that the run never moves in."""
    quadratic = run.surface.quadratic
    assert quadratic
    moves = explored(quadratic, *run.surface.function.grad(run.path[[0, -1]].T).T)
    return np.compress(moves | run.ends_noisy, quadratic.eigenvalues)


def manner(run: Run) -> str:
    """What shapes the path of a stable run."""
    recipe, quadratic, L = run.recipe, run.surface.quadratic, run.surface.facts.L
    if recipe.method.searches:
        return f"Its line searches took {counted(run.trials, 'trial')}."
    if not (quadratic and L and _is_plain(run)):
        return ""
    curvatures = _curvatures_met(run)
    if not curvatures.size or curvatures.min() <= 0:
        return ""
    if recipe.beta:
        # The step's characteristic roots are complex exactly when the flattest direction swings.
        damping = 1 - recipe.eta * curvatures.min() * (recipe.method.name == "nesterov")
        trace = (1 + recipe.beta) * damping - recipe.eta * curvatures.min() * (recipe.method.name != "nesterov")
        if trace > 0 and 4 * recipe.beta * damping - trace * trace > 0.1 * (1 - recipe.beta) ** 2:
            return f"It swings past and comes back: β = {numeral(recipe.beta, 6)} is more momentum than this η needs."
        return ""
    if not np.isclose(curvatures.max(), L, rtol=1e-9):
        return "It starts on the valley floor, so the steep direction never comes into play."
    eta, ideal = told_apart(recipe.eta, 1 / L)
    eta = max(eta, told_apart(recipe.eta, 2 / L)[0], key=len)  # 1.999 must not read as 2
    valley = len(curvatures) == 2 and curvatures[0] < 0.999 * curvatures[1]
    if abs(recipe.eta * L - 1) < 1e-12:
        return f"η = 1/L {'settles the steep direction' if valley else 'lands on the bottom'} in one step."
    if recipe.eta * L > 1:
        motion, across = ("zig-zags", "the valley floor") if valley else ("overshoots", "the bottom")
        return f"It {motion} because η = {eta} is above 1/L = {ideal}: each step crosses {across}."
    return f"η = {eta} is below 1/L = {ideal}, so no step overshoots."


def against_edge(run: Run, relation: str) -> str:
    """`η = 2.1 is above 2/L = 2`, if η really is `above` or `exactly` on the edge that this run meets."""
    edge, L = run.recipe.method.edge, run.surface.facts.L
    if not (edge and L and run.surface.quadratic) or run.recipe.clip is not None:
        return ""
    steepest = _curvatures_met(run).max(initial=0) or L
    limit = edge.limit(run.recipe.beta) / steepest
    on_edge = abs(run.recipe.eta / limit - 1) < 1e-14
    if on_edge != (relation == "exactly") or run.recipe.eta < limit * (1 - 1e-14):
        return ""
    eta, shown = (numeral(limit),) * 2 if on_edge else told_apart(run.recipe.eta, limit)
    if np.isclose(steepest, L, rtol=1e-9):
        return f"η = {eta} is {relation} {edge.text} = {shown}"
    own_edge = edge.text.replace("L", "λ")
    return f"It meets only the curvature λ = {numeral(steepest)}, and η = {eta} is {relation} {own_edge} = {shown}"


def why_slow(run: Run) -> str:
    recipe, facts = run.recipe, run.surface.facts
    if recipe.decays and _has_withered(run):
        return (
            f"The {recipe.schedule} schedule shrank η to {numeral(recipe.eta_at(run.steps - 1), 2)} before it arrived."
        )
    if (run.path[-1] == run.path[-2]).all():
        return "It cannot move: " + (
            "there is no curvature to use." if recipe.method.name == "newton" else "its step rounds to 0."
        )
    if run.ends_noisy and recipe.schedule != "constant":
        return "It is still noisy, but the schedule keeps lowering the noise floor."
    held_back = recipe.method.edge and not recipe.beta and recipe.eta * (facts.L or 0) > 0.1
    if held_back and (facts.kappa or 0) > max(run.steps, 1000):
        why = f"With κ = {numeral(facts.kappa or 0)}, a step that is safe across the valley hardly moves along it."
        return why + " Standardize the feature." * bool(run.surface.rows)
    return manner(run)


def _has_withered(run: Run) -> bool:
    """In its second half the run stood nearly still, far from anywhere level."""
    late, slope = run.path[run.steps // 2 :], run.gradient_norm[run.steps // 2 :]
    stands = np.ptp(late, axis=0).max() < 0.1 * np.ptp(run.path, axis=0).max()
    return bool(stands and slope.min() > 0.7 * slope.max() and run.recipe.eta_at(run.steps - 1) < run.recipe.eta / 10)
