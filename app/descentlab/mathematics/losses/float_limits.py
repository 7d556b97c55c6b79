"""Whether a missing value or a slope of 0 is the loss's own, or only a number that a float cannot hold.

NumPy's flags for overflow and underflow cannot say, since WebAssembly never raises them.
"""

import numpy as np

from descentlab.mathematics.arrays import Array, FloatLimit, Mask
from descentlab.mathematics.losses.function import Function


def passes_limit(function: Function, x: Array, limit: FloatLimit) -> Mask:
    """For a batch of points that lack a value (`over`), or have no slope anywhere near (`under`).

    A loss that a user wrote must say for itself. Ours are defined everywhere and are nowhere flat.
    """
    own_answer = getattr(function, "passes_limit", None)
    with np.errstate(all="ignore"):
        return own_answer(x, limit) if own_answer else np.ones(x.shape[1:], dtype=bool)
