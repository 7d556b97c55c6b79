"""Which views are on offer for a run."""

from typing import NamedTuple

from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe


class Unavailable(NamedTuple):
    """What a view finds where it is not on offer."""

    reason: str


def unavailable(view: str, objective: Objective, recipe: Recipe) -> Unavailable | None:
    if view != "maps" or objective.dimension <= 2:
        return None
    from descentlab.mathematics.theory.studies.maps import is_affordable  # the first screen does without it

    if not recipe.method.has_eta:
        return Unavailable(f"{recipe.method.label} has no η to vary, and a map of starts needs one or two variables.")
    if not is_affordable(objective, recipe):
        return Unavailable("These runs are too costly to map. Take fewer steps, or a smaller model.")
    return None
