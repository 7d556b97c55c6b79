"""Choosing how far to go along a direction. Every point of a batch searches for itself."""

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, dot
from descentlab.mathematics.methods.oracle import Oracle

_SHORTEST = 1e-30  # of the first trial: below this the search gives up and stays put
_FIRST_STRIDE = 0.02
_STRIDE_GROWTH = 0.25
_FARTHEST = 1e12
_FAR_BEYOND = 1e50
_MOST_PROBES = 300


def backtrack(
    f: Oracle, x: Array, loss: PerPoint, g: Array, d: Array, t: PerPoint, c: PerPoint, shrink: PerPoint
) -> tuple[Array, PerPoint, list[PerPoint]]:
    """Armijo's search along `d`, from length `t`. Returns the accepted point, its loss, and each t that was tried."""
    slope, shortest = dot(g, d), _SHORTEST * t
    downhill, tried = slope < 0, []
    while True:
        tried.append(t)
        point = x + t * d
        reached = f.trial(point)
        rejected = downhill & ~(reached <= loss + c * t * slope)  # so that an undefined trial is rejected
        if not _any(rejected):
            return point, reached, tried
        t = _choose(rejected, shrink * t * (t > shortest), t)
        downhill = downhill & (t > 0)


def first_minimum(f: Oracle, x: Array, g: Array, d: Array) -> tuple[Array, PerPoint]:
    """The first local minimum of f along `d`, and its t. They are NaN where there is none, which `f` is told."""
    length = np.sqrt(dot(d, d))
    unit = d / (length := _choose(length > 0, length, 1.0))
    slope = dot(g, unit)
    if f.is_quadratic:
        curvature = f.trial_curvature(x, unit)
        distance = _choose(slope < 0, _choose(curvature > 0, -slope / curvature, np.inf), 0.0)
    else:
        distance = _first_level_spot(f, x, unit, slope)
    endless = distance == np.inf
    if _any(endless):
        f.give_up(endless, x + _FAR_BEYOND * unit)
    distance = _choose(endless, np.nan, distance)
    return x + distance * unit, distance / length


def _first_level_spot(f: Oracle, x: Array, unit: Array, first_slope: PerPoint) -> PerPoint:
    """Walk downhill in strides short enough not to jump a valley, then close in on the slope's zero by secants."""
    resolution = 4e-16 * abs(x).sum(axis=0)
    searching = first_slope < 0
    low = s = np.zeros_like(first_slope)[()]
    high = guess = low + np.inf
    slope = first_slope
    for probe in range(_MOST_PROBES):
        if not _any(searching):
            break
        bracketed = high < np.inf
        farthest = _choose(bracketed, high, low + _FIRST_STRIDE + _STRIDE_GROWTH * low)
        # Secants can crawl at a kink or a flat minimum, so a long search also bisects.
        trusted = (low < guess) & (guess < farthest) & (probe < 12 or probe % 2 == 0)
        before, slope_before = s, slope
        s = _choose(searching, _choose(trusted, guess, _choose(bracketed, (low + high) / 2, farthest)), s)
        slope = dot(f.trial_grad(x + s * unit), unit)
        low, high = _choose(slope < 0, s, low), _choose(slope < 0, high, s)
        guess = s - slope * (s - before) / (slope - slope_before)
        settled = (abs(guess - s) <= 1e-11 * s + resolution) & (abs(slope) <= -1e-3 * first_slope)
        settled = settled & (bracketed | (s - before <= 0.01 * s))  # a slope that merely fades is no minimum
        faded = searching & ~bracketed & (slope == 0) & (slope_before > 1e-100 * first_slope)  # only by underflow
        s = _choose(faded, np.inf, s)
        searching = searching & ~(settled | (slope == 0) | (high - low <= 1e-15 * s + resolution) | (s > _FARTHEST))
    return _choose(s > _FARTHEST, np.inf, s)


# np.where and .any() cost microseconds on a single point, which is most of a search's time.
def _choose(condition: PerPoint, yes: PerPoint, no: PerPoint) -> PerPoint:
    return np.where(condition, yes, no) if condition.ndim else np.float64(yes if condition else no)


def _any(condition: PerPoint) -> bool:
    return bool(condition.any() if condition.ndim else condition)
