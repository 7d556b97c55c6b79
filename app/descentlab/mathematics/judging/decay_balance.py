"""Runs that weight decay holds on a slope."""

import numpy as np

from descentlab.mathematics.arrays import Mask, norm
from descentlab.mathematics.judging.evidence import Evidence
from descentlab.mathematics.losses.curvature import extreme_curvatures
from descentlab.mathematics.running.run import SHORTEST_TREND
from descentlab.tasks.pausable import Task

# What may be left over of the decay's pull. AdamW's balance creeps as it forgets its old gradients.
LEFT_OVER, LEFT_OVER_IF_DECOUPLED = 1e-3, 0.05


def held_by_decay(seen: Evidence, among: Mask) -> Task[Mask]:
    """The decay's pull towards 0 cancels the slope's, at a point that the two together do not push runs away from."""
    recipe, x, cells = seen.recipe, seen.ends.points, among & ~seen.noisy & (seen.ends.steps > 0)
    if not (recipe.weight_decay and cells.any()):
        return seen.none
    pull = recipe.weight_decay * norm(x)
    if recipe.method.decouples_decay:
        last, tail = int(seen.ends.steps.max()), seen.ends.tail[:, -SHORTEST_TREND - 1 :]
        etas = np.min([recipe.eta_at(max(last - back, 0)) for back in (1, SHORTEST_TREND)], axis=0)
        return np.asarray(cells & (norm(np.diff(tail, axis=1)).max(axis=0) < LEFT_OVER_IF_DECOUPLED * etas * pull))
    g = seen.g if recipe.clip is None else seen.g * (recipe.clip / np.maximum(norm(seen.g), recipe.clip))
    cells &= norm(g + recipe.weight_decay * x) < LEFT_OVER * pull
    if seen.objective.facts.convex:
        return cells
    found = cells.nonzero()[0]
    for group in np.array_split(found, 1 + len(found) * len(x) // 256) if found.size else ():
        if group.size:
            lowest = extreme_curvatures(seen.objective.function, x[:, group])[0]
            cells[group] = lowest > -(1 + 10 * LEFT_OVER) * recipe.weight_decay
            yield 0.0
    return cells
