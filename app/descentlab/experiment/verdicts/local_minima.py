"""Whether the loss is lower somewhere else than at the minimum where a run ends."""

from weakref import WeakKeyDictionary

import numpy as np

from descentlab.mathematics.judging.level_spots import is_quick_to_search, kind_of, level_spot_near, reach_in
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.mathematics.theory.guarantees.rounding import value_error
from descentlab.numerals import told_apart

_SAMPLING_OPERATIONS = 2_000_000


def lower_elsewhere(run: Run) -> str:
    objective, function = run.objective, run.objective.function
    if objective.facts.convex or not is_quick_to_search(objective):
        return ""
    spot = level_spot_near(function, run.path[-1], reach_in(objective.scale))
    spot = run.path[-1] if spot is None else spot
    here = function.value(spot)
    # At a kink the spot is known less exactly, and the slope there says by how much loss.
    doubt = 100 * value_error(function, spot) + abs(function.grad(spot)) @ reach_in(objective.scale) * 1e-3
    lowest = _lowest_seen(objective) if objective.facts.f_star is None else objective.facts.f_star
    if not here - lowest > doubt + 1e-9 * abs(run.loss[0] - here) + 1e-12:
        return ""
    shown, below = told_apart(here if abs(here) > doubt + 1e-30 else 0, lowest)
    where = "but lower elsewhere" if objective.facts.f_star is None else f"above the lowest there is, {below}"
    return f"The loss there is {shown}, {where}. The slope alone cannot tell the two apart."


def hovers_in_higher_hollow(run: Run) -> bool:
    """Over its last quarter a noisy run keeps near a minimum whose own height is most of the gap."""
    objective, quarter = run.objective, 3 * run.steps // 4
    late, reach = run.path[quarter:], reach_in(objective.scale)
    if objective.facts.convex or run.gap is None or (np.ptp(late, axis=0) > 10 * reach).any():
        return False
    spot = level_spot_near(objective.function, late.mean(axis=0), reach) if is_quick_to_search(objective) else None
    if spot is None or kind_of(objective.function, spot, reach) is not Outcome.MINIMUM:
        return False
    return bool(objective.gap(spot, objective.function.value(spot)) > run.gap[quarter:].mean() / 2)


_lowest: WeakKeyDictionary[Objective, float] = WeakKeyDictionary()  # so that a visitor's table goes when they do


def _lowest_seen(objective: Objective) -> float:
    if objective not in _lowest:
        _lowest[objective] = _lowest_sampled(objective)
    return _lowest[objective]


def _lowest_sampled(objective: Objective) -> float:
    """Over its own box and some wider ones, allowing for rounding."""
    boxes = (Box.around(objective.scale.centre, size * objective.scale.sides) for size in (1, 4, 100, 1e4))
    side = int(np.clip(np.sqrt(_SAMPLING_OPERATIONS / objective.function.cost), 3, 25))
    points = np.hstack([box.sample(side) for box in boxes])
    best = points[:, np.nan_to_num(objective.function.value(points), nan=np.inf, neginf=np.inf).argmin()]
    return float(objective.function.value(best) + 100 * value_error(objective.function, best))
