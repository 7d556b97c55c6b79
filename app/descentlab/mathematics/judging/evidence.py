"""What the tests of an outcome look at."""

import numpy as np

from descentlab.mathematics.arrays import Mask, dot
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Endings

LEVEL = 1e-6  # the gradient that counts as small where no stopping rule says


class Evidence:
    """How some runs ended, with the loss and the gradient there. The last axis of every array counts the runs."""

    def __init__(self, objective: Objective, recipe: Recipe, ends: Endings) -> None:
        self.objective, self.recipe, self.ends = objective, recipe, ends
        self.first_loss, self.loss = objective.function.value(ends.starts), objective.function.value(ends.points)
        self.g = objective.function.grad(ends.points)
        self.stopped: Mask = ends.fired | ((dot(self.g, self.g) <= LEVEL * LEVEL) & (recipe.stop == "budget"))
        self.none: Mask = np.zeros(len(ends.steps), dtype=bool)
        self.noisy = self._ends_noisy() if recipe.is_noisy(objective.rows) else self.none

    def _ends_noisy(self) -> Mask:
        """A growing batch comes to hold every row, and a run that took no step met no noise."""
        counts, which = np.unique(self.ends.steps, return_inverse=True)
        noisy = [count > 0 and self.recipe.is_noisy(self.objective.rows, count - 1) for count in counts.tolist()]
        return np.asarray(np.take(noisy, which))
