"""What the second half of a run shows, comparing its third quarter with its fourth."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, PerPoint, Work, dot
from descentlab.mathematics.function import values_on
from descentlab.mathematics.run import Endings
from descentlab.mathematics.surface import Surface

ESCAPED = 10  # windows from the start


class Trends(NamedTuple):
    levelled: Mask  # the loss has stopped falling or rising
    doubles_back: Mask  # the path covers less than half of the distance that it travels
    escapes: Mask  # far away, still leaving, and the loss moving no slower than before


def windows_away(surface: Surface, x: Array, starts: Array) -> PerPoint:
    across, up = (x[0] - starts[0]) / surface.window.width, (x[1] - starts[1]) / surface.window.height
    return np.sqrt(across * across + up * up)


def trends(surface: Surface, ends: Endings, first_loss: Array, noisy: Mask, cells: Mask) -> Work[Trends]:
    """For `cells`; the other runs show none."""
    found = Trends(*np.zeros((3, len(cells)), dtype=bool))
    if not cells.any():
        return found
    path, noisy = ends.glimpses.compress(cells, axis=-1), noisy[cells]
    loss = yield from values_on(surface.function, path)
    with np.errstate(all="ignore"):
        levelled = _overlap(loss, noisy)
        hops, net = np.diff(path, axis=1), path[:, -1] - path[:, 0]
        found.doubles_back[cells] = np.sqrt(dot(net, net)) < np.sqrt(dot(hops, hops)).sum(axis=0) / 2
        found.levelled[cells] = levelled & ~(noisy & _has_ground_to_cover(surface, path, loss))
    yield 0.0
    with np.errstate(all="ignore"):
        far_before, far_now = _quarters(windows_away(surface, path, ends.starts[:, cells]))
        leaving = (far_now.min(axis=0) >= ESCAPED) & (far_now.max(axis=0) > far_before.max(axis=0))
        before, now = _quarters(loss)
        fell, falls = before[1] - before[-1], now[1] - now[-1]
        unevenness = min(16, len(loss)) / ends.steps[cells]  # of the glimpses' spacing
        sinks = (falls >= (0.99 - unevenness) * fell) & (fell > 0) & (surface.facts.f_star is None)
        climbs = now.max(axis=0) > 1.5 * before.max(axis=0)
        rising = now.max(axis=0) > first_loss[cells]
        found.escapes[cells] = leaving & np.where(rising, climbs, sinks) & ~(noisy & levelled)
    return found


def _quarters(series: Array) -> tuple[Array, Array]:
    return series[: len(series) // 2], series[len(series) // 2 :]


def _overlap(loss: Array, noisy: Mask) -> Mask:
    """Ranks are compared, since a noisy loss has heavy tails; and it is allowed to wander."""
    fifth = len(loss) // 10
    (low, high), (low_now, high_now) = (np.sort(part, axis=0)[[fifth, -1 - fifth]] for part in _quarters(loss))
    slack = 1e-9 * abs(high)
    overlap: Mask = (high_now >= np.where(noisy, low, (low + high) / 2) - slack) & (low_now <= high + slack)
    return overlap


def _has_ground_to_cover(surface: Surface, path: Array, loss: Array) -> PerPoint:
    """On a convex loss, averaging the iterates cancels noise. A gap that survives it is not the noise's doing."""
    if not surface.facts.convex or surface.facts.f_star is None:
        return False
    centre = path.mean(axis=1)
    return surface.gap(centre, surface.function.value(centre)) > 0.6 * surface.gap(path, loss).mean(axis=0)
