"""The random numbers behind noise and mini-batches.

Each seed has a stream of its own, so a member of an ensemble equals the single run with its seed, and all runs with
one seed see the same draws.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.seeds import BATCHES, NOISE, random_stream

SAMPLINGS = {"replacement": "With replacement", "shuffle": "Shuffled epochs"}
_DRAWS_AT_ONCE = 256  # for each seed; the stream does not depend on it


def _streams(seed: PerPoint, purpose: int) -> "list[np.random.RandomState]":  # quoted, since it is slow to import
    return [random_stream(int(each), purpose) for each in np.ravel(seed)]


def normal_draws(seed: PerPoint, like: Array) -> Iterator[Array]:
    """ξ for each step in turn, shaped to add to the gradient at `like`."""
    streams = _streams(seed, NOISE)
    shape = np.shape(seed) or (1,) * (like.ndim - 1)
    steps = max(1, _DRAWS_AT_ONCE // len(like))
    while True:
        block = np.stack([stream.standard_normal((steps, len(like))) for stream in streams], axis=-1)
        yield from block.reshape(steps, len(like), *shape)


def row_draws(recipe: Recipe, rows: int) -> Iterator[Integers]:
    """The rows of each step in turn. Ends when the batch is all of the data."""
    streams = _streams(recipe.seed, BATCHES)
    orders: list[Integers] = []
    for first, last in _batches(recipe, rows):
        if recipe.sampling == "shuffle":
            orders = orders if first else [stream.permutation(rows).astype(np.int64) for stream in streams]
            drawn = [order[first:last] for order in orders]
        else:
            drawn = [(stream.random_sample(last) * rows).astype(np.int64) for stream in streams]
        yield np.stack(drawn, axis=-1) if np.ndim(recipe.seed) else drawn[0]


def _batches(recipe: Recipe, rows: int) -> Iterator[tuple[int, int]]:
    """Where each batch begins and ends in its epoch. An epoch's last takes the rows that are left, as in torch."""
    first = 0
    for k in range(recipe.steps):
        if not recipe.draws_rows(rows, k):
            return
        last = min(first + recipe.batch_at(k), rows)
        yield first, last
        first = last % rows if recipe.sampling == "shuffle" else 0


def batch_sizes(recipe: Recipe, rows: int, steps: int) -> Integers:
    """How many rows the gradient of each of the first `steps` steps averages over."""
    sizes = np.full(steps, rows, dtype=np.int64)
    drawn = [last - first for first, last in islice(_batches(recipe, rows), steps)]
    sizes[: len(drawn)] = drawn
    return sizes
