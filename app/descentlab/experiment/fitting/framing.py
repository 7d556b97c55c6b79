"""Where to look at a fit's loss, and where to begin."""

import math
from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.losses.fits import LineFit, Logistic
from descentlab.mathematics.losses.standardization import Standardization, centred
from descentlab.numerals import rounded_at

_MOST_UNEQUAL_SIDES = 5  # beyond this, a square window leaves the valley a sliver along one axis
_GENTLE_MARGIN = 0.7


@dataclass(frozen=True)
class Frame:
    """Where to look and where to begin. With `equal_scales` the window is a square."""

    window: tuple[float, float, float, float]
    start: tuple[float, float]
    equal_scales: bool


def frame(fit: LineFit | Logistic) -> Frame:
    """A window round the best fit, and a start that slopes the wrong way yet is still in sight of the data."""
    mean, _, variance = centred(fit.u)
    if isinstance(fit, LineFit):
        v_mean, _, v_variance = centred(fit.v)
        best, ridge = fit.minimum, 0.0
        size = max(math.sqrt(v_variance), 1e-9 * abs(v_mean)) if v_variance else abs(v_mean) or 1.0
    else:
        best, ridge, size = _place_to_look(fit), 4 * fit.l2, 1.0
    # Up to a factor, the curvature is at most tilt²·dw² + lift²·(db + pivot·dw)².
    pivot, lift = mean / (1 + ridge), math.sqrt(1 + ridge)
    tilt = math.sqrt(variance + (mean - pivot) ** 2 + ridge * (1 + pivot * pivot)) or abs(mean) or 1.0
    w, b = map(float, best)
    radius = 1.5 * max(size, abs(w) * tilt if variance else 0)
    if isinstance(fit, LineFit):
        w0 = rounded_at(w - math.copysign(radius / tilt, w), radius / tilt)
        b0 = rounded_at(b - pivot * (w0 - w) - math.copysign(radius / lift, pivot * w), radius / lift)
    else:  # where the curve is flat against 0 or 1 there is no curvature, and Newton's method is flung away
        slope = _GENTLE_MARGIN / max(tilt, float(np.abs(fit.u - pivot).max()) / 2)
        w0 = rounded_at(-math.copysign(slope, w), slope)
        b0 = rounded_at(-pivot * w0 - math.copysign(_GENTLE_MARGIN / lift, pivot * w), _GENTLE_MARGIN / lift)
    half_w, half_b = 1.3 * abs(w0 - w), 1.3 * max(abs(b0 - b), radius / lift)
    halves, equal_scales = evened(np.array([half_w, half_b]))
    half_w, half_b = halves.tolist()
    return Frame((w - half_w, w + half_w, b - half_b, b + half_b), (w0, b0), equal_scales)


def evened(sides: Array) -> tuple[Array, bool]:
    """The sides of a box, all made the longest if they are near enough alike, and whether they were."""
    are_alike = bool(sides.max() <= _MOST_UNEQUAL_SIDES * sides.min())
    return np.full_like(sides, sides.max()) if are_alike else sides, are_alike


def _place_to_look(fit: Logistic) -> Array:
    """The minimum, or failing that a point some way along the direction in which f keeps falling."""
    if fit.minimum is not None:
        return fit.minimum
    units = Standardization.of(fit.u)
    return units.coefficients(_place_to_look(Logistic(units.apply(fit.u), fit.signs, 0.01)))
