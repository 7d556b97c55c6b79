"""A feature's mean and spread, and the change of units that removes them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from descentlab.mathematics.arrays import Array


@dataclass(frozen=True, eq=False)
class Standardization:
    """The change of units that gives each feature mean 0 and deviation 1. A constant feature becomes all zeros."""

    mean: Array
    deviation: Array

    @classmethod
    def of(cls, u: ArrayLike) -> "Standardization":
        """`u` is one feature, or has shape `(features, rows)`."""
        mean, _, variance = zip(*map(centred, np.array(u, float, ndmin=2)), strict=True)
        return cls(np.array(mean), np.array([math.sqrt(each) or 1.0 for each in variance]))

    def apply(self, u: ArrayLike) -> Array:
        return np.asarray(((np.asarray(u, float).T - self.mean) / self.deviation).T)

    def coefficients(self, x: Array) -> Array:
        """The (w, b) in the data's own units that predict what `x` predicts from the standardized features."""
        w = np.transpose(x[:-1]) / self.deviation
        return np.array([*w.T, x[-1] - (w * self.mean).sum(-1).T])


def centred(values: Array) -> tuple[float, Array, float]:
    """The mean, the deviations from it and the variance. The second pass removes the first one's rounding."""
    rough = values[0] if values.min() == values.max() else values.mean()
    deviations = values - rough
    correction = deviations.mean()
    deviations -= correction
    return float(rough + correction), deviations, float(np.mean(deviations * deviations))
