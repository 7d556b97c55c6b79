"""Choosing the points of a long run to draw."""

import numpy as np

from descentlab.mathematics.arrays import Array, Integers

LEAD = 4  # playback's pace grows in proportion to the step plus this, so that the first steps can be followed
_SINGLE_STEPS = 10
_KEPT_WHOLE = 1024
_BUCKETS_PER_DOUBLING = 64


def thinned(*series: Array) -> Integers:
    """Indices that keep the early steps whole, and after them each stretch's extremes and one real step.

    Taking every nth point would hide an oscillation whose period divides n. Stretches lengthen with the step
    number, as playback speeds up and as a logarithmic axis crowds.
    """
    count = len(series[0])
    if count <= 2 * _KEPT_WHOLE:
        return np.arange(count)
    kept = [np.arange(_KEPT_WHOLE), np.array([count - 1])]
    first = _KEPT_WHOLE
    while first < count:
        size = first // _BUCKETS_PER_DOUBLING
        buckets = np.arange(first, min(2 * first, count), size)[:, None] + np.arange(size)
        buckets = np.minimum(buckets, count - 1)
        kept += [buckets[:, 0], buckets[:, 1]]
        for values in (each[buckets] for each in series):
            kept += [buckets[np.arange(len(buckets)), extreme] for extreme in (values.argmin(1), values.argmax(1))]
        first *= 2
    return np.unique(np.concatenate(kept))


def frame_steps(last: int, most: int) -> list[int]:
    """Every early step, and then ever longer strides."""
    if last < most:
        return list(range(last + 1))
    later = np.geomspace(_SINGLE_STEPS + LEAD, last + LEAD, most - _SINGLE_STEPS) - LEAD
    return sorted({*range(_SINGLE_STEPS), *map(round, later)})
