"""The random numbers behind noise and mini-batches.

A shared link must give the same run years later. NumPy freezes `RandomState` and the PCG64 bit stream but not
`Generator`, hence this pairing. Each seed has a stream of its own, so a member of an ensemble equals the single
run with its seed, and all runs with one seed see the same draws.
"""

from collections.abc import Iterator

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint
from descentlab.mathematics.methods.recipe import Recipe

_STEPS_AT_ONCE = 128
_NOISE, _ROWS = 0, 1


def _streams(seed: PerPoint, purpose: int) -> list[np.random.RandomState]:
    return [np.random.RandomState(np.random.PCG64([int(each), purpose])) for each in np.ravel(seed)]


def normal_draws(seed: PerPoint, like: Array) -> Iterator[Array]:
    """ξ for each step in turn, shaped to add to the gradient at `like`."""
    streams = _streams(seed, _NOISE)
    shape = np.shape(seed) or (1,) * (like.ndim - 1)
    while True:
        block = np.stack([stream.standard_normal((_STEPS_AT_ONCE, len(like))) for stream in streams], axis=-1)
        yield from block.reshape(_STEPS_AT_ONCE, len(like), *shape)


def row_draws(recipe: Recipe, rows: int) -> Iterator[Integers]:
    """The rows of each step in turn, drawn with replacement. Ends when the batch is all of the data."""
    streams = _streams(recipe.seed, _ROWS)
    for k in range(recipe.steps):
        if not recipe.draws_rows(rows, k):
            return
        size = recipe.batch_at(k)
        drawn = [(stream.random_sample(size) * rows).astype(np.int64) for stream in streams]
        yield np.stack(drawn, axis=-1) if np.ndim(recipe.seed) else drawn[0]
