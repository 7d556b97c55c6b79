"""Sentences on what in a run's settings made it go as it did. Each is empty unless its claim has been checked."""

import numpy as np

from descentlab.mathematics.arrays import Array, norm
from descentlab.mathematics.judging.level_spots import is_quick_to_search, level_spot_near, reach_in, trusted_curvatures
from descentlab.mathematics.judging.linear_runs import ON_EDGE, explored, is_linear
from descentlab.mathematics.losses.curvature import extreme_curvatures, hessian_times, principal_curvatures
from descentlab.mathematics.losses.fits import LineFit, Logistic
from descentlab.mathematics.losses.several_features import MultipleLogistic
from descentlab.mathematics.methods.weight_decay import descended
from descentlab.mathematics.running.run import Run
from descentlab.numerals import counted, numeral, told_apart


def _is_plain(run: Run) -> bool:
    """The exact theory of quadratics describes every step."""
    recipe = run.recipe
    return bool(
        is_linear(run.objective, recipe) and run.steps and not (recipe.warmup or recipe.sigma or recipe.penalty)
    )


def _curvatures_met(run: Run) -> Array:
    """A quadratic's eigenvalues, without those of directions that the run never moves in. Weight decay adds to them."""
    objective = descended(run.objective, run.recipe)
    quadratic = objective.quadratic
    assert quadratic
    moves = explored(quadratic, *objective.function.grad(run.path[[0, -1]].T).T)
    return np.compress(moves | run.ends_noisy, quadratic.eigenvalues)


def _is_loose(run: Run) -> bool:
    """L is above every curvature of this quadratic."""
    quadratic, L = run.objective.quadratic, run.objective.facts.L
    return bool(quadratic and L and abs(quadratic.eigenvalues).max() < L * (1 - 1e-9))


def manner(run: Run) -> str:
    """What shapes the path of a stable run."""
    recipe, linear, L = run.recipe, run.recipe.method.linear, run.objective.facts.L
    if recipe.method.searches:
        return f"Its line searches took {counted(run.trials, 'trial')}."
    if not (linear and L and _is_plain(run)):
        return ""
    curvatures = _curvatures_met(run)
    if not curvatures.size or curvatures.min() <= 0:
        return ""
    if recipe.beta:
        a, b = linear.recurrence(recipe.eta * curvatures.min(), recipe.beta)
        slopes = run.objective.function.grad(run.path[:: 1 + run.steps // 1000].T)
        turned_back = (run.objective.function.grad(run.path[0]) @ slopes < 0).any()
        # The roots are complex exactly when the flattest direction swings.
        swings = a > 0 and -4 * b - a * a > 0.1 * (1 - recipe.beta) ** 2 and turned_back
        return f"Its momentum, β = {numeral(recipe.beta, 6)}, swings it past the bottom and back." * bool(swings)
    if _is_loose(run):  # so only a short step is sure of its effect
        return f"η = {numeral(recipe.eta)} is at most 1/L, so no step overshoots." * bool(recipe.eta * L <= 1)
    if not np.isclose(curvatures.max(), L, rtol=1e-9):
        return "It starts on the valley floor, so the steep direction never comes into play."
    eta, ideal = told_apart(recipe.eta, 1 / L)
    eta = max(eta, told_apart(recipe.eta, 2 / L)[0], key=len)  # 1.999 must not read as 2
    valley = curvatures[0] < 0.999 * curvatures[-1]
    if abs(recipe.eta * L - 1) < 1e-12:
        return f"η = 1/L {'settles the steep direction' if valley else 'lands on the bottom'} in one step."
    if recipe.eta * L > 1:
        motion, across = ("zig-zags", "the valley floor") if valley else ("overshoots", "the bottom")
        return f"It {motion} because η = {eta} is above 1/L = {ideal}: each step crosses {across}."
    return f"η = {eta} is below 1/L = {ideal}, so no step overshoots."


def against_edge(run: Run, relation: str) -> str:
    """`η = 2.1 is above 2/L = 2`, if η really is `above` or `exactly` on the edge that this run meets."""
    linear, L = run.recipe.method.linear, run.objective.facts.L
    if not (linear and L and run.objective.quadratic) or run.recipe.clip is not None:
        return ""
    if not (steepest := _curvatures_met(run).max(initial=0)):
        return ""
    limit = linear.limit(run.recipe.beta) / steepest
    on_edge = abs(run.recipe.eta / limit - 1) <= ON_EDGE
    if on_edge != (relation == "exactly") or run.recipe.eta < limit * (1 - ON_EDGE):
        return ""
    eta, shown = (numeral(limit),) * 2 if on_edge else told_apart(run.recipe.eta, limit)
    if run.recipe.penalty:
        return (
            f"Weight decay raises the curvature to {numeral(steepest)}, and η = {eta} is {relation} the edge, {shown}"
        )
    if np.isclose(steepest, L, rtol=1e-9):
        return f"η = {eta} is {relation} {linear.edge} = {shown}"
    own_edge = linear.edge.replace("L", "λ")
    met = "The largest curvature that it meets is" if _is_loose(run) else "It meets only the curvature"
    return f"{met} λ = {numeral(steepest)}, and η = {eta} is {relation} {own_edge} = {shown}"


def too_long_at_first(run: Run) -> str:
    """A schedule that begins past the edge of a quadratic."""
    recipe, linear = run.recipe, run.recipe.method.linear
    if not (
        linear and recipe.decays and not (recipe.warmup or recipe.eta_of_k) and (above := against_edge(run, "above"))
    ):
        return ""
    limit = linear.limit(recipe.beta) / _curvatures_met(run).max()
    steps = next((k for k in range(run.steps) if recipe.eta_at(k) <= limit), run.steps)
    how_long = "so far" if steps == run.steps else f"for the first {counted(steps, 'step')}"
    return f"{above} at the start, and the schedule keeps it above {how_long}."


def hops_a_crease(run: Run) -> str:
    """Along the last step, nearly all of the slope's change comes at a few points, however finely it is cut."""
    function, ends = run.objective.function, run.path[-2:]
    jumps = []
    for _ in range(6):
        along = np.linspace(ends[0], ends[1], 33)
        changes = np.linalg.norm(np.diff(function.grad(along.T), axis=1), axis=0)
        widest = int(changes.argmax())
        ends = along[widest : widest + 2]
        jumps.append(changes[widest])
    is_crease = jumps[-1] > jumps[1] / 3 and jumps[-1] > run.gradient_norm[-2:].max() / 3
    return "It hops across a crease, where the slope does not fade." * bool(is_crease)


def too_long_to_settle(run: Run) -> str:
    """The run keeps near a minimum whose curvature is too high for its η."""
    recipe, linear, function = run.recipe, run.recipe.method.linear, run.objective.function
    if not linear or recipe.decays or run.steps < max(2, recipe.warmup) or run.ends_noisy or recipe.penalty:
        return ""
    if not is_quick_to_search(run.objective):
        return ""
    reach = reach_in(run.objective.scale)
    spot = level_spot_near(function, run.path[-2:].mean(axis=0), 10 * reach)
    if spot is None or (signs := trusted_curvatures(function, spot, reach)) is None or signs.min() <= 0:
        return ""
    curvatures, directions = principal_curvatures(function, spot, function.grad(run.path[-1]))
    steepest, moves_that_way = curvatures[-1], abs(function.grad(run.path[-1]) @ directions[:, -1])
    if not (
        recipe.eta * steepest > linear.limit(recipe.beta) * (1 + 1e-6) and moves_that_way > 1e-3 * run.gradient_norm[-1]
    ):
        return ""
    eta, limit = told_apart(recipe.eta, linear.limit(recipe.beta) / steepest)
    return (
        f"It cannot settle at the bottom beside it: the curvature there is λ = {numeral(steepest, 4)}, "
        f"and η = {eta} is above {linear.edge.replace('L', 'λ')} = {limit}."
    )


def ill_conditioned(run: Run) -> str:
    """On a quadratic, η is near the longest that is safe, and the slope that is left lies along the valley."""
    recipe, facts, quadratic = run.recipe, run.objective.facts, run.objective.quadratic
    if not (quadratic and facts.L and facts.kappa and recipe.method.linear) or recipe.beta or recipe.decays:
        return ""
    if recipe.penalty:
        return ""
    if not (0.1 < recipe.eta * facts.L < 2 and facts.kappa > max(run.steps, 1000) and run.gap is not None):
        return ""
    flat = (quadratic.eigenvalues > 0) & (quadratic.eigenvalues < facts.L / 1000)
    along = quadratic.directions[flat] @ run.objective.function.grad(run.path[-1])
    if not along @ (along / quadratic.eigenvalues[flat]) > run.gap[-1]:
        return ""
    why = f"With κ = {numeral(facts.kappa)}, a step that is safe across the valley hardly moves along it."
    is_one_feature = isinstance(run.objective.function, LineFit) and run.objective.dimension == 2
    return why + " Standardize the feature to make κ = 1." * is_one_feature


def no_curvature(run: Run) -> str:
    """A method that divides by the curvature stands still where there is none."""
    stands_still = run.steps and (run.path[-1] == run.path[-2]).all()
    if not (run.recipe.method.seeks_level_spots and stands_still) or run.recipe.penalty:
        return ""
    function, x = run.objective.function, run.path[-1]
    downhill = function.grad(x) / run.gradient_norm[-1]
    is_straight = norm(hessian_times(function, x, downhill)) <= 1e-14 * abs(extreme_curvatures(function, x)).max()
    return "Along the slope there the surface is straight, so it has no curvature to find a step with." * bool(
        is_straight
    )


def no_minimum(run: Run) -> str:
    function = run.objective.function
    if not (isinstance(function, Logistic | MultipleLogistic) and function.minimum is None):
        return ""
    divider = "threshold" if run.objective.dimension == 2 else "flat boundary"
    why = f"A {divider} separates the two classes, so a steeper curve always fits better and no fit is best."
    return f"{why} A penalty λ above 0 gives the loss a lowest point."
