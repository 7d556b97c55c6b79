"""Endings that are meant to fall short of a minimum: held by weight decay, or stopped early on held-out rows."""

import math

from descentlab.mathematics.arrays import norm
from descentlab.mathematics.judging.decay_balance import LEFT_OVER_IF_DECOUPLED
from descentlab.mathematics.judging.level_spots import is_quick_to_search, kind_of, level_spot_near, reach_in
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.mathematics.theory.guarantees.minimisers import squared_distance
from descentlab.numerals import counted, numeral, told_apart

_SURE_STEPS = 100  # in fewer, chance alone can raise one loss and lower the other
_BESIDE = 10  # reaches: a quarter of the window


def _where(run: Run) -> str:
    """Where it rests, by a minimum if one is known or found. Only without other hollows is a distant one meant."""
    objective, x, reach = run.objective, run.path[-1], reach_in(run.objective.scale)
    if objective.facts.convex and (squared := squared_distance(objective, x)) is not None:
        which, distance = "the" if len(objective.minima) == 1 else "a", math.sqrt(squared)
        if distance > norm(_BESIDE * reach):
            return f"on a slope, {numeral(distance, 2)} from {which} minimum"
        return f"beside {which} minimum, {numeral(distance, 2)} away"
    spot = level_spot_near(objective.function, x, _BESIDE * reach) if is_quick_to_search(objective) else None
    if spot is None or kind_of(objective.function, spot, reach, objective.lower_bound) is not Outcome.MINIMUM:
        return "on a slope"
    return f"beside a minimum, {numeral(norm(spot - x), 2)} away"


def held_by_decay(run: Run) -> tuple[str, ...]:
    recipe = run.recipe
    headline = f"{'is held' if recipe.method.decouples_decay else 'settles'} {_where(run)}"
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
    if run.held_out_loss[-1] <= 1.001 * run.held_out_loss[best]:
        return (f"The held-out loss ends at {numeral(run.held_out_loss[-1])}, within 0.1% of its lowest.",)
    said = f"The held-out loss was lowest at step {best:,}, at {lowest}, and ends at {last}."
    overfits = run.held_out_loss[-1] > 1.05 * run.held_out_loss[best] > 0 and run.loss[-1] < run.loss[best]
    overfits &= run.held_out_loss[-1] > run.loss[-1]  # a model that does better on new rows has not learnt the noise
    is_lasting = (run.held_out_loss[(best + 3 * run.steps) // 4 :] > 1.02 * run.held_out_loss[best]).all()
    is_lasting &= not run.ends_noisy or run.steps - best >= _SURE_STEPS
    return said, "The training loss has fallen since then: a sign of overfitting." * bool(overfits and is_lasting)
