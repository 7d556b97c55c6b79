"""Level spots: finding the one beside a point, telling its kind, and searching a window for minima."""

import numpy as np

from descentlab.mathematics.arrays import Array, Work
from descentlab.mathematics.function import Function, values_on
from descentlab.mathematics.quadratic import eigenvalues, pseudo_solve
from descentlab.mathematics.run import Outcome
from descentlab.mathematics.window import Point, Window

_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False) + 0.01
_RING = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_STENCIL = Window(-1, 1, -1, 1).grid(5, 5).reshape(2, 1, 25)
_MOST_MINIMA = 48


def level_spot_near(function: Function, x: Array, reach: Array) -> Array | None:
    """The stationary point or kink that lies within `reach` of `x` along each axis, if there is one."""
    # A pole also draws Newton's method and has gradients all around it, but they grow without limit towards it.
    nearby = np.nanmax(np.hypot(*function.grad(x[:, None] + reach[:, None] * _RING)), initial=0)
    if not nearby and _underflows(function, x):
        return None
    spot = x
    for _ in range(60):  # Newton's method converges only linearly to a flat spot such as x⁴'s
        g = function.grad(spot)
        step = pseudo_solve(function.hess(spot), g)
        spot = spot - step
        if not (abs(spot - x) <= reach).all():
            break
        if (abs(step) <= 1e-9 * reach).all():
            # Where the Hessian is singular a short step proves nothing: it is also what a plain slope gives.
            if np.hypot(*g) <= 1e-6 * nearby:
                return spot
            break
    # At a kink the slope stays steep however close one looks; in a smooth narrow valley it fades.
    close, wider = (function.grad(x[:, None] + size * reach[:, None] * _RING) for size in (1e-5, 1e-4))
    is_kink = 0.3 * np.hypot(*wider).max() <= np.hypot(*close).max() <= 1e3 * nearby
    return x if is_kink and _surround_zero(close) else None


def _underflows(function: Function, x: Array) -> bool:
    """Far out on a bell curve the ground is not flat: its slope is only too small for a float."""
    try:
        with np.errstate(all="ignore", under="raise"):
            function.grad(x[:, None])
    except FloatingPointError:
        return True
    return False


def _surround_zero(g: Array) -> bool:
    """At a kink no gradient vanishes, but those around it leave no direction that is downhill for all."""
    angles = np.sort(np.arctan2(g[1], g[0]))
    return bool(np.diff(angles, append=angles[0] + 2 * np.pi).max() <= np.pi + 1e-12)


def kind_of(function: Function, spot: Array, reach: Array) -> Outcome:
    """Minimum, maximum or saddle: by the Hessian, or by the loss all around where the Hessian cannot tell."""
    hessian = function.hess(spot)
    lower, upper = eigenvalues(hessian)
    if function.is_quadratic:
        return Outcome.MINIMUM if lower >= 0 else Outcome.MAXIMUM if upper <= 0 else Outcome.SADDLE
    directions = _RING * reach[:, None]
    if np.isfinite(hessian).all():
        axes = np.linalg.eigh(hessian)[1] * reach.min()
        directions = np.hstack([directions, axes, -axes])
    here = function.value(spot)
    rises = function.value(spot[:, None] + 0.02 * directions) - here
    rounding = 1e-14 * (abs(here) + np.nanmax(abs(rises), initial=0))
    up, down = (rises > rounding).any(), (rises < -rounding).any()
    return Outcome.SADDLE if up and down else Outcome.MAXIMUM if down else Outcome.MINIMUM


def reach_in(window: Window) -> Array:
    """How near counts as "at": about the radius of the ring drawn on a minimum."""
    return 0.025 * np.array([window.width, window.height])


def find_minima(function: Function, window: Window) -> Work[tuple[Point, ...]]:
    """Local minima in the window, lowest first. They are found, not proved, and there may be others."""
    size = 81
    grid = window.grid(size, size)
    loss = np.nan_to_num((yield from values_on(function, grid)), nan=np.inf, posinf=np.inf)
    around = np.lib.stride_tricks.sliding_window_view(loss, (3, 3))
    inner = loss[1:-1, 1:-1]
    dips = (inner == around.min(axis=(2, 3))) & (inner < around.max(axis=(2, 3)))
    x = grid[:, 1:-1, 1:-1][:, dips][:, np.argsort(inner[dips], kind="stable")[:_MOST_MINIMA]]
    cell = np.array([window.width, window.height]) / (size - 1)
    for halving in range(28):  # closing in by values alone also works at a kink
        trials = x[:, :, None] + cell[:, None, None] * 0.5**halving * _STENCIL
        losses = np.nan_to_num((yield from values_on(function, trials)), nan=np.inf)
        x = trials[:, np.arange(x.shape[1]), losses.argmin(axis=1)]

    found: list[Array] = []
    reach = reach_in(window)
    for candidate in x.T:
        with np.errstate(all="ignore"):
            spot = level_spot_near(function, candidate, 12 * reach)  # a thin curved valley leaves candidates far off
            if spot is None or not window.contains(spot) or any((abs(spot - other) < reach).all() for other in found):
                continue
            if np.isfinite(function.value(spot)) and kind_of(function, spot, reach) is Outcome.MINIMUM:
                found.append(spot)
        yield 1.0
    with np.errstate(all="ignore"):
        return tuple((float(x), float(y)) for x, y in sorted(found, key=function.value))
