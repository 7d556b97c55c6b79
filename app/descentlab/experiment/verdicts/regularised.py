"""Endings that are meant to fall short of a minimum: held by weight decay, or stopped early on held-out rows."""

import math

from descentlab.mathematics.arrays import norm
from descentlab.mathematics.judging.decay_balance import LEFT_OVER_IF_DECOUPLED
from descentlab.mathematics.judging.level_spots import is_quick_to_search, kind_of, level_spot_near, reach_in
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.mathematics.theory.guarantees.minimisers import squared_distance
from descentlab.numerals import counted, numeral, told_apart

_BESIDE = 10  # reaches: a quarter of the window


def _minimum_beside(run: Run) -> tuple[str, float] | None:
    """What to call a minimum near the run's end, and how far off it is."""
    objective, x, reach = run.objective, run.path[-1], reach_in(run.objective.scale)
    if (squared := squared_distance(objective, x)) is not None and squared <= norm(_BESIDE * reach) ** 2:
        return "the minimum" if len(objective.minima) == 1 else "a minimum", math.sqrt(squared)
    if not is_quick_to_search(objective) or (spot := level_spot_near(objective.function, x, _BESIDE * reach)) is None:
        return None
    is_minimum = kind_of(objective.function, spot, reach, objective.lower_bound) is Outcome.MINIMUM
    return ("a minimum", float(norm(spot - x))) if is_minimum else None


def held_by_decay(run: Run) -> tuple[str, ...]:
    recipe, beside = run.recipe, _minimum_beside(run)
    verb = "is held" if recipe.method.decouples_decay else "settles"
    headline = f"{verb} beside {beside[0]}, {numeral(beside[1], 2)} away" if beside else f"{verb} on a slope"
    pulls = f"Weight decay λ = {numeral(recipe.weight_decay)} pulls it towards 0"
    shown = "The loss shown leaves the decay out."
    if not recipe.method.decouples_decay:
        return headline, f"{pulls} as hard as the {'clipped ' * (recipe.clip is not None)}slope pulls back.", shown
    balance = f"{pulls}, and the rest of each step cancels that to within {LEFT_OVER_IF_DECOUPLED:.0%}."
    return headline, balance, f"The balance may shift as {recipe.method.label} forgets its earlier gradients.", shown


def stopped_early(run: Run) -> tuple[str, ...]:
    return f"is stopped early after {counted(run.steps, 'step')}, and was best at step {run.best_step:,}", *held_out(
        run
    )


def held_out(run: Run) -> tuple[str, ...]:
    """What the held-out loss did, and whether the run has overfitted since it was lowest."""
    if run.held_out_loss is None or (best := run.best_step) is None or not run.steps:
        return ()
    lowest, last = told_apart(run.held_out_loss[best], run.held_out_loss[-1])
    if best == run.steps:
        return (f"The held-out loss is at its lowest so far, {last}.",)
    said = f"The held-out loss was lowest at step {best:,}, at {lowest}, and ends at {last}."
    overfits = run.held_out_loss[-1] > 1.05 * run.held_out_loss[best] > 0 and run.loss[-1] < run.loss[best]
    is_lasting = (run.held_out_loss[(best + 3 * run.steps) // 4 :] > 1.02 * run.held_out_loss[best]).all()
    return said, "The training loss has fallen since then: a sign of overfitting." * bool(overfits and is_lasting)
