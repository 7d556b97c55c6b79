"""The random numbers that a seed gives.

A shared link must give the same run years later. NumPy freezes `RandomState` and the PCG64 bit stream but not
`Generator`, hence this pairing.
"""

import numpy as np

SEED_COUNT = 2**32
NOISE, BATCHES, NETWORK_START, HELD_OUT_ROWS = 0, 1, 3, 4  # each purpose has its own stream, and links depend on which


def random_stream(seed: int, purpose: int) -> "np.random.RandomState":  # quoted, since it is slow to import
    return np.random.RandomState(np.random.PCG64([seed, purpose]))
