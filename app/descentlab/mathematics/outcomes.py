"""Where a run ended, judged from the surface and the path rather than from the rule that stopped it."""

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.quadratic import Quadratic
from descentlab.mathematics.run import Breakdown, Outcome, Trace
from descentlab.mathematics.stationary import kind_of, level_spot_near, reach_in

ARRIVED = 1e-5  # the share of the loss's drop that may remain at an arrival
LEVEL = 1e-6  # a gradient this small counts as arrived however little the loss dropped
ESCAPED = 10  # window widths from the start
SHORTEST_TREND = 8  # fewer steps show no trend


def classify(trace: Trace) -> Outcome:
    if trace.stopped_by == Breakdown.DOMAIN:
        return Outcome.UNDEFINED
    if trace.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return Outcome.UNBOUNDED
    if trace.stopped_by == Breakdown.OVERFLOW:
        return _runaway(trace)

    arrival = _arrival(trace)
    if arrival and trace.gradient_norm[-1] <= LEVEL and not trace.ends_noisy:
        return arrival
    quadratic, edge = trace.surface.quadratic, trace.recipe.method.edge
    margin = None
    if quadratic and edge and trace.recipe.clip is None and trace.steps:
        margin = _stability_margin(trace, quadratic, edge.limit(trace.recipe.beta))
        if margin < 0 and not trace.recipe.decays:
            return _runaway(trace)
    if quadratic and not arrival and _slides_away(trace, quadratic):
        return Outcome.UNBOUNDED
    if (margin is None or margin < 0) and _escapes(trace):
        return _runaway(trace)
    if trace.ends_noisy:
        sinking = trace.recipe.schedule != "constant"  # a schedule goes on lowering the floor
        if not sinking and _has_levelled(trace.loss, noisy=True) and not _has_ground_to_cover(trace):
            return Outcome.NOISE_FLOOR
    elif margin == 0 or (margin is None and _has_levelled(trace.loss) and _doubles_back(trace.path)):
        return Outcome.CYCLING
    return arrival or Outcome.UNFINISHED


def _arrival(trace: Trace) -> Outcome | None:
    function, reach = trace.surface.function, reach_in(trace.surface.window)
    spot = level_spot_near(function, trace.path[-1], reach)
    if spot is None:
        return None
    level = function.value(spot)
    # Noise can land anywhere once, so a noisy run must have stayed.
    remaining = abs(trace.loss[-SHORTEST_TREND if trace.ends_noisy else -1 :] - level).max()
    if remaining <= ARRIVED * abs(trace.loss[0] - level) or (trace.gradient_norm[-1] <= LEVEL and not trace.ends_noisy):
        return kind_of(function, spot, reach)
    return None


def _runaway(trace: Trace) -> Outcome:
    """Falling without limit is the surface's doing; rising without limit is the step size's."""
    function, loss = trace.surface.function, trace.loss
    last = loss[-1] if trace.beyond is None else np.nan_to_num(function.value(trace.beyond), nan=loss[-1])
    # A step that is too long can fling a run up one wall and over a cliff, so the fall must be the run's habit.
    falls = last < loss[0] and (loss[len(loss) // 2 :] <= loss[0]).all()
    return Outcome.UNBOUNDED if falls and trace.surface.facts.f_star is None else Outcome.DIVERGED


def explored_eigenvalues(trace: Trace, quadratic: Quadratic) -> Array:
    """The eigenvalues whose directions the run really explores. An exact zero there stays zero for ever."""
    slopes = quadratic.directions @ trace.surface.function.grad(trace.path[[0, -1]].T)
    explored = (abs(slopes) > 1e-13 * abs(slopes).max(axis=0)).any(axis=1)
    return np.compress(explored | trace.ends_noisy, quadratic.eigenvalues)


def _stability_margin(trace: Trace, quadratic: Quadratic, limit: float) -> float:
    """Positive inside the exact stability region, 0 on its edge, negative outside."""
    eta = trace.recipe.eta_at(trace.steps - 1)
    margin = float(1 - eta * explored_eigenvalues(trace, quadratic).max(initial=0) / limit)
    return 0.0 if abs(margin) < 1e-14 else margin


def _slides_away(trace: Trace, quadratic: Quadratic) -> bool:
    """On a quadratic without a minimum: heading down a direction that never turns up."""
    if quadratic.bounded_below or not trace.steps or (explored_eigenvalues(trace, quadratic) > 0).all():
        return False
    if trace.recipe.method.edge:
        return True
    level = -np.inf if quadratic.centre is None else trace.surface.function.value(quadratic.centre)
    return bool(trace.loss[-1] < trace.loss[-2] and (quadratic.centre is None or trace.loss[-1] < level))


def _escapes(trace: Trace) -> bool:
    """Far away for the last quarter of the run, still leaving, and the loss moving no slower than before."""
    if trace.steps < SHORTEST_TREND:
        return False
    window = trace.surface.window
    distance = np.hypot(*((trace.path - trace.path[0]) / [window.width, window.height]).T)
    far_before, far_now = _last_quarters(distance)
    if far_now.min() < ESCAPED or far_now.max() <= far_before.max():
        return False
    before, now = _last_quarters(trace.loss)
    if now.max() > trace.loss[0]:
        return bool(now.max() > 1.5 * before.max() and not (trace.ends_noisy and _has_levelled(trace.loss, noisy=True)))
    return trace.surface.facts.f_star is None and bool(now[0] - now[-1] >= 0.99 * (before[0] - before[-1]) > 0)


def _last_quarters(series: Array) -> tuple[Array, Array]:
    quarter = len(series) // 4
    return series[-2 * quarter : -quarter], series[-quarter:]


def _has_levelled(loss: Array, noisy: bool = False) -> bool:
    """The last two quarters overlap. Ranks are compared, since a noisy loss has heavy tails, and it may wander."""
    if len(loss) <= SHORTEST_TREND:
        return False
    (low, high), (low_now, high_now) = (
        np.sort(part)[[len(part) // 5, -1 - len(part) // 5]] for part in _last_quarters(loss)
    )
    slack = 1e-9 * abs(high)
    return bool(high_now >= (low if noisy else (low + high) / 2) - slack and low_now <= high + slack)


def _has_ground_to_cover(trace: Trace) -> bool:
    """On a convex loss, averaging the iterates cancels noise. A gap that survives it is not the noise's doing."""
    surface, half = trace.surface, trace.steps // 2
    if not surface.facts.convex or trace.gap is None:
        return False
    centre = trace.path[half:].mean(axis=0)
    return bool(surface.gap(centre, surface.function.value(centre)) > 0.6 * trace.gap[half:].mean())


def _doubles_back(path: Array) -> bool:
    recent = path[len(path) // 2 :]
    travelled = np.hypot(*np.diff(recent, axis=0).T).sum()
    return bool(np.hypot(*(recent[-1] - recent[0])) < travelled / 2)
