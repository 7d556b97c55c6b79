"""What a batch of runs costs, and cutting it into pieces that are short enough to pause between."""

from collections.abc import Iterator
from dataclasses import fields, replace

import numpy as np

from descentlab.mathematics.arrays import Integers, Mask, PerPoint
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe

_CHUNK_OPERATIONS = 400_000  # array elements touched in one step of one chunk, so that a step stays short
_LARGEST_CHUNK = 16_384  # its arrays stay in the processor's cache
_CHUNK_NUMBERS = 2 * _LARGEST_CHUNK  # in one iterate of each of its runs, of which about a hundred are kept


def evaluation_cost(objective: Objective) -> int:
    """Array operations per point for one gradient, with the arithmetic of the step around it."""
    return objective.function.cost + 10 + 10 * objective.dimension * (objective.dimension > 2)


def matrix_cost(objective: Objective, recipe: Recipe) -> int:
    """What a step spends on forming, updating or factoring a matrix. It is next to nothing in the plane."""
    n, power = objective.dimension, recipe.method.matrix_power
    if n <= 2 or not power:
        return 0
    return 20 * n * n + (n**3 + n * objective.function.cost) * (power > 2)


def step_cost(objective: Objective, recipe: Recipe) -> int:
    """The same for a whole step, allowing a line search a typical number of trials."""
    trials = max(10, round(-7 / np.log(np.max(recipe.shrink)))) if recipe.method.searches else 1
    return evaluation_cost(objective) * int(trials) + matrix_cost(objective, recipe)


def chunk_size(objective: Objective, recipe: Recipe) -> int:
    """How many runs can take a step together between two pauses."""
    largest = min(_LARGEST_CHUNK, _CHUNK_NUMBERS // objective.dimension)
    return max(1, min(largest, _CHUNK_OPERATIONS // step_cost(objective, recipe)))


def chunks(objective: Objective, recipe: Recipe, n: int) -> Iterator[tuple[slice, Recipe]]:
    """Stretches of a batch, each with its part of the recipe."""
    size = chunk_size(objective, recipe)
    for first in range(0, n, size):
        cells = slice(first, min(first + size, n))
        yield cells, for_runs(recipe, cells)


def for_runs(recipe: Recipe, cells: int | slice | Mask | Integers) -> Recipe:
    """The part of a batch's recipe that belongs to some of its runs."""
    return replace(recipe, **{name: values[cells] for name, values in varied(recipe).items()})


def varied(recipe: Recipe) -> dict[str, PerPoint]:
    values = ((each.name, getattr(recipe, each.name)) for each in fields(recipe))
    return {name: value for name, value in values if isinstance(value, np.ndarray) and value.ndim}
