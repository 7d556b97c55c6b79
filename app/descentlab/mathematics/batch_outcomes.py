"""Where many runs ended: the judgement of `outcomes.py`, made from endings in place of whole paths.

Trends are read from glimpses of each run, and cycling and the noise floor count as unfinished.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint, Work, apply, dot, share
from descentlab.mathematics.endings import GLIMPSES, Endings, chunks
from descentlab.mathematics.function import values_on
from descentlab.mathematics.outcomes import ARRIVED, ESCAPED, LEVEL, SHORTEST_TREND
from descentlab.mathematics.quadratic import pseudo_solve
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.run import Outcome
from descentlab.mathematics.stationary import kind_of, level_spot_near, reach_in
from descentlab.mathematics.surface import Surface

OUTCOMES = tuple(Outcome)
CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
_PATCHES_PER_REACH = 4
_FARTHEST = 1e12  # a formula without a value out here has overflowed, not left its domain


class Spot(NamedTuple):
    point: Array
    loss: float
    kind: Outcome


class Judgement(NamedTuple):
    codes: Integers  # positions in OUTCOMES
    spots: Integers  # positions in the judge's `spots`; −1 for a run that arrived nowhere
    loss: Array  # at the last iterate

    def among(self, *outcomes: Outcome) -> Mask:
        return np.isin(self.codes, [CODES[outcome] for outcome in outcomes])


class Judge:
    """Runs that end in the same small patch of the plane share one search for the level spot beside them."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.spots: list[Spot] = []
        self._reach = reach_in(surface.window)
        self._spot_in_patch: dict[complex, int] = {}

    @property
    def searches(self) -> int:
        return len(self._spot_in_patch)

    def __call__(self, recipe: Recipe, ends: Endings) -> Work[Judgement]:
        parts = []
        for cells, part in chunks(self.surface, recipe, len(ends.steps)):
            parts.append((yield from share(self._judge(part, ends[cells]), cells.start, len(ends.steps))))
        return Judgement(*map(np.concatenate, zip(*parts, strict=True)))

    def _judge(self, recipe: Recipe, ends: Endings) -> Work[Judgement]:
        surface, function = self.surface, self.surface.function
        noisy = _at_last_step(ends, lambda k: recipe.is_noisy(surface.rows, k), recipe.is_noisy(surface.rows)) > 0
        with np.errstate(all="ignore"):
            first, loss, g = function.value(ends.starts), function.value(ends.points), function.grad(ends.points)
            level = (dot(g, g) <= LEVEL * LEVEL) & ~noisy
            hopeful = ~ends.broke & (level if (level | ends.broke).all() else level | self._near(ends, g, first - loss))
        yield 0.0
        spots = yield from self._spots_beside(ends.points, hopeful)
        heights = np.array([spot.loss for spot in self.spots] + [np.nan])[spots]
        kinds = np.array([CODES[spot.kind] for spot in self.spots] + [-1])[spots]

        with np.errstate(all="ignore"):
            remaining = np.maximum(abs(loss - heights), np.where(noisy, ends.peak - heights, 0))
            arrived = (spots >= 0) & (level | (remaining <= ARRIVED * abs(first - heights)))
            margin, slides = _on_quadratic(surface, recipe, ends, g, loss, noisy)
            far = _windows_away(surface, ends.points, ends.starts) >= ESCAPED
            undefined = _undefined(surface, ends)
        certain, unstable = arrived & level, (margin < 0) & (not recipe.decays)
        doubtful = ~(ends.fired | ends.broke | certain | unstable) & (arrived | far) & (ends.steps >= SHORTEST_TREND)
        levelled, cycling = yield from _unsettled(surface, ends, noisy, doubtful)
        escapes = yield from _escaping(surface, ends, first, doubtful & far)

        restless = np.where(noisy, levelled, (margin == 0) | (np.isnan(margin) & cycling))
        falls = (loss < first) & (surface.facts.f_star is None)
        runaway = np.where(falls, CODES[Outcome.UNBOUNDED], CODES[Outcome.DIVERGED])
        cases: list[tuple[Mask, PerPoint]] = [
            (ends.bottomless, CODES[Outcome.UNBOUNDED]),
            (undefined, CODES[Outcome.UNDEFINED]),
            (certain, kinds),
            (ends.broke | unstable, runaway),
            (slides & ~arrived, CODES[Outcome.UNBOUNDED]),
            (escapes & ~(margin >= 0) & ~(noisy & levelled), runaway),
            (arrived & ~restless, kinds),
        ]
        codes = np.select([when for when, _ in cases], [code for _, code in cases], CODES[Outcome.UNFINISHED])
        return Judgement(codes, np.where(codes == kinds, spots, -1), loss)

    def _near(self, ends: Endings, g: Array, drop: Array) -> Mask:
        """Worth a search: one Newton step finds little loss left, or the gradient flips close by, as at a kink."""
        function, reach = self.surface.function, self._reach[:, None]
        hessian = function.hess(ends.points)
        step = pseudo_solve(hessian, g)
        unexplained = g - apply(hessian, step)
        smooth = (abs(step) <= reach).all(axis=0) & (dot(unexplained, unexplained) <= 1e-6 * dot(g, g))
        kinked = dot(g, function.grad(ends.points - 1e-5 * reach * np.sign(g))) < 0
        near: Mask = (smooth & (abs(dot(g, step)) <= 10 * ARRIVED * abs(drop))) | kinked
        return near

    def _spots_beside(self, points: Array, hopeful: Mask) -> Work[Integers]:
        cells = hopeful.nonzero()[0]
        x, y = np.rint(points.take(cells, axis=1) * (_PATCHES_PER_REACH / self._reach[:, None]))
        # Neighbouring cells mostly end together, so only the first of each stretch is looked up.
        patches = x + 1j * y
        leads = np.diff(patches, prepend=np.nan) != 0
        distinct, firsts, which = np.unique(patches[leads], return_index=True, return_inverse=True)
        for patch, cell in zip(distinct.tolist(), cells[leads][firsts], strict=True):
            if patch not in self._spot_in_patch:
                self._spot_in_patch[patch] = self._search(points[:, cell])
                yield 0.0
        spots = np.full(len(hopeful), -1)
        spots[cells] = np.array([self._spot_in_patch[each] for each in distinct.tolist()])[which][leads.cumsum() - 1]
        return spots

    def _search(self, x: Array) -> int:
        function = self.surface.function
        with np.errstate(all="ignore"):
            if (point := level_spot_near(function, x.copy(), self._reach)) is None:
                return -1
            self.spots.append(Spot(point, float(function.value(point)), kind_of(function, point, self._reach)))
        return len(self.spots) - 1


def _at_last_step(ends: Endings, value_at: Callable[[int], float], varies: bool) -> PerPoint:
    """Something that depends on the step's number, at each run's last step; 0 for a run that took none."""
    if not varies:
        return value_at(0) * (ends.steps > 0)
    counts, which = np.unique(ends.steps, return_inverse=True)
    return np.array([value_at(count - 1) if count else 0 for count in counts.tolist()])[which]


def _on_quadratic(
    surface: Surface, recipe: Recipe, ends: Endings, g: Array, loss: Array, noisy: Mask
) -> tuple[Array, Mask]:
    """The margin of stability, NaN where theory gives none; and which runs slide down a direction without end."""
    quadratic, edge = surface.quadratic, recipe.method.edge
    margin, slides = np.full(len(loss), np.nan), np.zeros(len(loss), dtype=bool)
    if quadratic is None:
        return margin, slides
    slopes = abs(apply(quadratic.directions, np.stack([surface.function.grad(ends.starts), g], axis=1)))
    explored = (slopes > 1e-13 * slopes.max(axis=0)).any(axis=1) | noisy
    curvatures, moved = quadratic.eigenvalues[:, None], ends.steps > 0
    if edge and recipe.clip is None:
        eta = recipe.eta * _at_last_step(ends, replace(recipe, eta=1.0).eta_at, recipe.decays or recipe.warmup > 0)
        margin = 1 - eta * (curvatures * explored).max(axis=0, initial=0) / edge.limit(recipe.beta)
        margin = np.where(moved, np.where(abs(margin) < 1e-14, 0, margin), np.nan)
    if not quadratic.bounded_below:
        slides = moved & (explored & (curvatures <= 0)).any(axis=0)
        if not edge:
            slides &= ~ends.fired & (loss < surface.function.value(ends.glimpses[:, -2]))
            slides &= quadratic.centre is None or loss < surface.function.value(quadratic.centre)
    return margin, slides


def _undefined(surface: Surface, ends: Endings) -> Mask:
    undefined: Mask = ends.broke & (abs(ends.beyond) < _FARTHEST).all(axis=0)
    x = ends.beyond[:, undefined]
    undefined[undefined] = np.isnan(surface.function.value(x)) | (
        (x == ends.starts[:, undefined]).all(axis=0) & ~np.isfinite(surface.function.grad(x)).all(axis=0)
    )
    return undefined


def _windows_away(surface: Surface, x: Array, starts: Array) -> PerPoint:
    across, up = (x[0] - starts[0]) / surface.window.width, (x[1] - starts[1]) / surface.window.height
    return np.sqrt(across * across + up * up)


def _unsettled(surface: Surface, ends: Endings, noisy: Mask, cells: Mask) -> Work[tuple[Mask, Mask]]:
    """Which of `cells` have a loss that has levelled, and which of those also double back on their path."""
    levelled, cycling = np.zeros((2, len(cells)), dtype=bool)
    loss = yield from values_on(surface.function, ends.glimpses.compress(cells, axis=-1))
    with np.errstate(all="ignore"):
        (low, high), (low_now, high_now) = (np.sort(part, axis=0)[[1, -2]] for part in np.split(loss, 2))
        slack, least = 1e-9 * abs(high), np.where(noisy[cells], low, (low + high) / 2)
        levelled[cells] = (high_now >= least - slack) & (low_now <= high + slack)
    yield 0.0
    with np.errstate(all="ignore"):
        path = ends.glimpses.compress(levelled, axis=-1)
        hops, net = np.diff(path, axis=1), path[:, -1] - path[:, 0]
        cycling[levelled] = np.sqrt(dot(net, net)) < np.sqrt(dot(hops, hops)).sum(axis=0) / 2
    return levelled, cycling


def _escaping(surface: Surface, ends: Endings, first: Array, cells: Mask) -> Work[Mask]:
    """Far away for the last quarter of the run, still leaving, and the loss moving no slower than before."""
    escaping, path = np.zeros(len(cells), dtype=bool), ends.glimpses.compress(cells, axis=-1)
    before, now = np.split((yield from values_on(surface.function, path)), 2)
    with np.errstate(all="ignore"):
        far_before, far_now = np.split(_windows_away(surface, path, ends.starts[:, cells]), 2)
        leaving = (far_now.min(axis=0) >= ESCAPED) & (far_now.max(axis=0) > far_before.max(axis=0))
        # Glimpses are not quite evenly spaced, which the comparison of falls allows for.
        fell, falls = before[1] - before[-1], now[1] - now[-1]
        sinks = (falls >= (0.99 - GLIMPSES / ends.steps[cells]) * fell) & (fell > 0) & (surface.facts.f_star is None)
        climbs = now.max(axis=0) > 1.5 * before.max(axis=0)
        escaping[cells] = leaving & np.where(now.max(axis=0) > first[cells], climbs, sinks)
    return escaping
