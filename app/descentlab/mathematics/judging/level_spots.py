"""Level spots: finding the one beside a point, and telling its kind."""

from functools import cache

import numpy as np

from descentlab.mathematics.arrays import EPSILON, Array, norm
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.ranges import UNKNOWN, LowerBound, axes_used
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import (
    MOST_DENSE,
    curvatures_of_one_sign,
    eigenvalues,
    hessian_times,
    principal_curvatures,
)
from descentlab.mathematics.losses.float_limits import passes_limit
from descentlab.mathematics.losses.function import Function
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.running.run import Outcome
from descentlab.tasks.pausable import Task, finish

_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False) + 0.01
_MOST_NEWTON_STEPS = 200  # the method converges only linearly to a flat spot such as x⁸'s
_FEWEST_NEWTON_STEPS, _SEARCH_OPERATIONS, _QUICK_OPERATIONS = 8, 20_000_000, 100_000  # with more than two variables
MANY = 20  # variables: with more, and no convexity, a test that can hardly succeed is not worth its cost

# These are shares of the reach.
SMOOTH_ERROR, KINK_ERROR = 1e-9, 1e-5  # how well a spot's place is known
_RADII = 10.0 ** -np.arange(0.5, 4.5, 0.5)


def reach_in(scale: Box) -> Array:
    """How near counts as "at": about the radius of the ring drawn on a minimum."""
    return 0.025 * scale.sides


@cache
def _ring(dimension: int) -> Array:
    """Directions all around, one to a column."""
    if dimension == 1:
        return np.repeat([[1.0, -1.0]], len(_ANGLES) // 2, axis=1)
    if dimension == 2:
        return np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
    half = np.random.RandomState(0).standard_normal((dimension, len(_ANGLES) // 2))
    return np.asarray(np.hstack([half, -half]) / np.tile(norm(half), 2))


def _slopes_around(function: Function, x: Array, radius: Array) -> Array:
    return function.grad(x[:, None] + radius[:, None] * _ring(len(x)))


def is_quick_to_search(objective: Objective) -> bool:
    """Looking for a level spot takes no longer than a sentence may, which cannot pause."""
    n = objective.dimension
    return n <= 2 or (n <= MANY and n * objective.function.cost <= _QUICK_OPERATIONS)


def level_spot_near(function: Function, x: Array, reach: Array) -> Array | None:
    return finish(seek_level_spot(function, x, reach))


def seek_level_spot(function: Function, x: Array, reach: Array) -> Task[Array | None]:
    """The stationary point or kink that lies within `reach` of `x` along each axis, if one is found."""
    if not function.is_quadratic and (EPSILON * abs(x) > KINK_ERROR * reach / 10).any():
        return None  # so far out, floats are too coarse to look around
    # A pole also draws Newton's method and has gradients all around it, but they grow without limit towards it.
    nearby = np.nanmax(norm(_slopes_around(function, x, reach)), initial=0)
    if not nearby and passes_limit(function, x[:, None], "under")[0]:
        return None  # far out on a bell curve the ground is not flat: its slope is only too small for a float
    spot = yield from _zero_of_gradient(function, x, reach)
    if spot is not None and norm(function.grad(spot)) <= 1e-6 * nearby:
        return spot
    # At a kink the slope stays steep however close one looks; in a smooth narrow valley it fades.
    close, wider = (_slopes_around(function, x, size * KINK_ERROR * reach) for size in (1, 10))
    is_kink = 0.3 * norm(wider).max() <= norm(close).max() <= 1e3 * nearby
    return x if is_kink and _surround_zero(close) else None


def _zero_of_gradient(function: Function, x: Array, reach: Array) -> Task[Array | None]:
    """Levenberg and Marquardt's damping of Newton's method, which also converges where the zeros form a curve."""
    spot = x
    affordable = _SEARCH_OPERATIONS // (len(x) * (function.cost + 10 * len(x))) if len(x) > 2 else _MOST_NEWTON_STEPS
    for _ in range(min(max(affordable, _FEWEST_NEWTON_STEPS), _MOST_NEWTON_STEPS)):
        if len(x) > 2:
            yield 0.0
        if not (size := norm(g := function.grad(spot) * reach)):
            return spot
        curvatures, directions = principal_curvatures(function, spot, g, reach)
        curvatures = curvatures / size
        slopes = g @ directions / size
        step = directions @ (slopes / (curvatures + 1 / curvatures))
        if abs(step).max() <= SMOOTH_ERROR:
            # A short step is also what a plain slope gives, so the curvature or rounding must account for the slope.
            rounding = 10 * EPSILON * abs(curvatures).max() * abs(spot / reach).max()
            if (abs(slopes) <= 10 * SMOOTH_ERROR * abs(curvatures) + rounding).all():
                return np.asarray(spot - step * reach)
            if abs(step).max() <= EPSILON * abs(spot / reach).min():
                return None
        spot = spot - step * reach
        if not (abs(spot - x) <= reach).all():
            return None
    return None


def _surround_zero(g: Array) -> bool:
    """At a kink no gradient vanishes, but those around it leave no direction that is downhill for all."""
    if len(g) != 2:  # with more variables, a few samples cannot show it
        return len(g) == 1 and bool(g.min() <= 0 <= g.max())
    angles = np.sort(np.arctan2(g[1], g[0]))
    return bool(np.diff(angles, append=angles[0] + 2 * np.pi).max() <= np.pi + 1e-12)


def kind_of(function: Function, spot: Array, reach: Array, bound: LowerBound = UNKNOWN) -> Outcome:
    """Minimum, maximum or saddle where a test decides, and otherwise just a level spot."""
    curvatures = trusted_curvatures(function, spot, reach)
    if curvatures is not None:
        return kind_from(rises=curvatures.max() > 0, falls=curvatures.min() < 0)

    slope, around = norm(function.grad(spot)), _slopes_around(function, spot, KINK_ERROR * reach)
    error = reach * (KINK_ERROR if slope > 1e-2 * norm(around).max() else SMOOTH_ERROR)
    rounding, doubt = (
        10 * np.nanmax(abs(_rises(function, spot, radius[:, None] * _ring(len(spot)))), initial=0)
        for radius in (4 * EPSILON * abs(spot), error)
    )
    allowance = 10 * slope * error.max() + rounding + 4 * EPSILON * abs(bound.value)
    if not bound.is_limit and function.value(spot) - bound.value <= allowance:
        return Outcome.MINIMUM
    used = axes_used(function) if isinstance(function, Formula) else list(range(len(spot)))
    if len(used) == 2 == len(spot):
        least, most = (sign * _least_on_rings(function, spot, reach, sign) for sign in (1, -1))
    else:
        least, most = _extremes_along_lines(function, spot, reach, used)
    all_rises, all_falls, rises, falls = least > doubt, most < -doubt, most > doubt, least < -doubt
    # Rings that disagree, or a direction in which nothing changes, leave the question open.
    if all_rises.any() == falls.any() or all_falls.any() == rises.any():
        return Outcome.LEVEL_SPOT
    kind = kind_from(rises.any(), falls.any())
    return kind if len(used) <= 2 or kind is Outcome.SADDLE else Outcome.LEVEL_SPOT  # a few lines can miss a way down


def kind_from(rises: bool | np.bool_, falls: bool | np.bool_) -> Outcome:
    return Outcome.SADDLE if rises and falls else Outcome.MAXIMUM if falls else Outcome.MINIMUM


def trusted_curvatures(function: Function, spot: Array, reach: Array) -> Array | None:
    """Numbers with the signs of the Hessian's eigenvalues, if its quadratic model predicts the slopes all around.

    At a kink the Hessian means nothing, and an eigenvalue near zero may owe its sign to the spot's own error.
    """
    if function.is_quadratic:
        return eigenvalues(function.hess(spot))
    if len(spot) > MOST_DENSE:
        return _trusted_extremes(function, spot, reach)
    curvatures, directions = principal_curvatures(function, spot, spot, reach)
    if not abs(curvatures).min() > 1e-13 * abs(curvatures).max():
        return None
    # In these axes the model is a round bowl, or a square saddle, of curvature ±1.
    ring = np.hstack([_ring(len(spot)), np.eye(len(spot))])
    axes = reach[:, None] * directions / np.sqrt(abs(curvatures))
    radius = 1e-3 * np.sqrt(abs(curvatures).min())
    slopes = axes.T @ function.grad(spot[:, None] + radius * axes @ ring) / radius
    return curvatures if (norm(slopes - np.sign(curvatures)[:, None] * ring) < 0.5).all() else None


def _trusted_extremes(function: Function, spot: Array, reach: Array) -> Array | None:
    """The same from Hessian-vector products, for a bowl or a hilltop. The test is a thousandth of the reach away."""
    if (ends := curvatures_of_one_sign(function, spot, reach)) is None:
        return None
    for corner in np.sign(_ring(len(spot))[:, ::8].T):
        offset = 1e-3 * reach * corner
        error = reach * (function.grad(spot + offset) - hessian_times(function, spot, offset))
        if not abs(error).max() < 0.5e-3 * abs(ends).min():
            return None
    return ends


def _least_on_rings(function: Function, spot: Array, reach: Array, sign: int) -> Array:
    """The least of sign × the rise on each of several rings. Zooming in finds a valley narrower than the spacing."""
    angles = np.broadcast_to(_ANGLES[:, None], (len(_RADII), len(_ANGLES), 1))
    for spacing in (_ANGLES[1] - _ANGLES[0]) / 4.0 ** np.arange(1, 17):
        angles = angles + spacing * np.arange(-4, 5)
        offsets = reach[:, None, None, None] * _RADII[:, None, None] * [np.cos(angles), np.sin(angles)]
        rises = np.nan_to_num(sign * _rises(function, spot, offsets), nan=np.inf)
        angles = np.take_along_axis(angles, rises.argmin(axis=2, keepdims=True), axis=2)
    return np.asarray(rises.min(axis=(1, 2)))


def _extremes_along_lines(function: Function, spot: Array, reach: Array, used: list[int]) -> tuple[Array, Array]:
    """The least and the greatest rise at several distances, along the only axis or the extreme curvatures."""
    lines = np.eye(len(spot))[:, used[:1] or [0]]
    if len(used) > 1:
        lines = principal_curvatures(function, spot, _ring(len(spot))[:, 0], reach)[1][:, [0, -1]]
    rises = _rises(function, spot, np.multiply.outer(reach[:, None] * np.hstack([lines, -lines]), _RADII))
    return np.fmin.reduce(rises), np.fmax.reduce(rises)


def _rises(function: Function, spot: Array, offsets: Array) -> Array:
    """f(spot + offset) − f(spot). Where a large f would swallow the difference, the slope is integrated instead."""
    flat, here = offsets.reshape(len(spot), -1), function.value(spot)
    rises = function.value(spot[:, None] + flat) - here
    if (lost := abs(rises) < 1e4 * EPSILON * abs(here)).any():
        few, (nodes, weights) = flat[:, lost, None], _gauss_rule()
        rises[lost] = (function.grad(spot[:, None, None] + few * (nodes + 1) / 2) * few).sum(axis=0) @ weights / 2
    return np.asarray(rises.reshape(offsets.shape[1:]))


@cache
def _gauss_rule() -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(4)
