"""Where runs ended, judged from the surface and the path rather than from the rule that stopped them.

One judgement serves a single run and a map's 65,536. A single run only shows it more of its path.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint, Work, apply, dot, share
from descentlab.mathematics.chunking import chunks
from descentlab.mathematics.function import Function
from descentlab.mathematics.quadratic import Quadratic, determinant, pseudo_solve
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.run import SHORTEST_TREND, Endings, Outcome
from descentlab.mathematics.stationary import kind_of, level_spot_near, reach_in
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.trends import ESCAPED, trends, windows_away

ARRIVED = 1e-5  # the share of the loss's drop that may remain at an arrival
LEVEL = 1e-6  # a gradient this small counts as arrived however little the loss dropped
OUTCOMES = tuple(Outcome)
CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
_DROWNS = 1e4  # |∇f|² over the noise's variance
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
    """Runs that end in the same small patch of the plane share one search for the level spot beside them.

    Unless `thorough`, it has only a few glimpses of each run, and lets cycling and noise floors pass as unfinished.
    """

    def __init__(self, surface: Surface, thorough: bool = False) -> None:
        self.surface = surface
        self.spots: list[Spot] = []
        self._thorough = thorough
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
            # Noise can land anywhere once, so a noisy run must have stayed.
            remaining = np.maximum(abs(loss - heights), np.where(noisy, ends.peak - heights, 0))
            arrived = (spots >= 0) & (level | (remaining <= ARRIVED * abs(first - heights)))
            margin, slides = _on_quadratic(surface, recipe, ends, g, loss, noisy)
            far = windows_away(surface, ends.points, ends.starts) >= ESCAPED
        undefined = yield from _left_the_domain(function, ends)
        certain, unstable = arrived & level, (margin < 0) & (not recipe.decays)
        doubtful = ~(ends.broke | certain | unstable) & (ends.steps >= SHORTEST_TREND)
        if not self._thorough:
            doubtful &= ~ends.fired & (arrived | far)
        trend = yield from trends(surface, ends, first, noisy, doubtful)

        with np.errstate(all="ignore"):
            # Slopes that dwarf the noise are the method's own doing.
            drowned = not recipe.draws_rows(surface.rows) and dot(g, g) > _DROWNS * recipe.sigma**2 / recipe.batch_at(0)
        restless = np.isnan(margin) & trend.levelled & trend.doubles_back
        cycling = (margin == 0) | (restless & (~noisy | drowned))
        floored = noisy & trend.levelled & (recipe.schedule == "constant")  # a schedule goes on lowering the floor
        # Falling without limit is the surface's doing; rising without limit is the step size's.
        falls = (loss < first) & (surface.facts.f_star is None)
        runaway = np.where(falls, CODES[Outcome.UNBOUNDED], CODES[Outcome.DIVERGED])
        cases: list[tuple[Mask, PerPoint]] = [
            (ends.bottomless, CODES[Outcome.UNBOUNDED]),
            (undefined, CODES[Outcome.UNDEFINED]),
            (certain, kinds),
            (ends.broke | unstable, runaway),
            (slides & ~arrived, CODES[Outcome.UNBOUNDED]),
            (trend.escapes & ~(margin >= 0), runaway),
            (cycling, CODES[Outcome.CYCLING if self._thorough else Outcome.UNFINISHED]),
            (floored, CODES[Outcome.NOISE_FLOOR if self._thorough else Outcome.UNFINISHED]),
            (arrived, kinds),
        ]
        codes = np.full(len(loss), CODES[Outcome.UNFINISHED])
        for when, code in reversed(cases):
            np.copyto(codes, code, where=when)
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
        cells, spots = hopeful.nonzero()[0], np.full(len(hopeful), -1)
        if not cells.size:
            return spots
        x, y = np.rint(points.take(cells, axis=1) * (_PATCHES_PER_REACH / self._reach[:, None]))
        # Neighbouring cells mostly end together, so only the first of each stretch is looked up.
        patches = x + 1j * y
        leads = np.diff(patches, prepend=np.nan) != 0
        distinct, firsts, which = np.unique(patches[leads], return_index=True, return_inverse=True)
        for patch, cell in zip(distinct.tolist(), cells[leads][firsts], strict=True):
            if patch not in self._spot_in_patch:
                self._spot_in_patch[patch] = self._search(points[:, cell])
                yield 0.0
        spots[cells] = np.array([self._spot_in_patch[each] for each in distinct.tolist()])[which][leads.cumsum() - 1]
        return spots

    def _search(self, x: Array) -> int:
        surface, function = self.surface, self.surface.function
        with np.errstate(all="ignore"):
            if (point := level_spot_near(function, x.copy(), self._reach)) is None:
                return -1
            # Far down a valley that falls for ever, as Beale's do, the fall is lost to rounding.
            remote = windows_away(surface, point, np.array(surface.window.centre)) >= ESCAPED
            if remote and not (surface.facts.convex or surface.floor or determinant(function.hess(point))):
                return -1
            self.spots.append(Spot(point, float(function.value(point)), kind_of(function, point, self._reach)))
        return len(self.spots) - 1


def explored(quadratic: Quadratic, first_gradient: Array, last_gradient: Array) -> Mask:
    """For each eigenvalue, whether a noise-free run moves in its direction. An exact zero there stays zero."""
    slopes = abs(apply(quadratic.directions, np.stack([first_gradient, last_gradient], axis=1)))
    moves: Mask = (slopes > 1e-13 * slopes.max(axis=0)).any(axis=1)
    return moves


def _at_last_step(ends: Endings, value_at: Callable[[int], float], varies: bool) -> PerPoint:
    """Something that depends on the step's number, at each run's last step; 0 for a run that took none."""
    if not varies:
        return value_at(0) * (ends.steps > 0)
    counts, which = np.unique(ends.steps, return_inverse=True)
    return np.array([value_at(count - 1) if count else 0 for count in counts.tolist()])[which]


def _on_quadratic(
    surface: Surface, recipe: Recipe, ends: Endings, g: Array, loss: Array, noisy: Mask
) -> tuple[Array, Mask]:
    """The margin of stability, and which runs slide down a direction that never turns up.

    The margin is positive inside the exact stability region, 0 on its edge, and NaN where theory gives none.
    """
    quadratic, edge = surface.quadratic, recipe.method.edge
    margin, slides = np.full(len(loss), np.nan), np.zeros(len(loss), dtype=bool)
    if quadratic is None:
        return margin, slides
    moves = explored(quadratic, surface.function.grad(ends.starts), g) | noisy
    curvatures, moved = quadratic.eigenvalues[:, None], ends.steps > 0
    if edge and recipe.clip is None:
        eta = recipe.eta * _at_last_step(ends, replace(recipe, eta=1.0).eta_at, recipe.decays or recipe.warmup > 0)
        margin = 1 - eta * (curvatures * moves).max(axis=0, initial=0) / edge.limit(recipe.beta)
        margin = np.where(moved, np.where(abs(margin) < 1e-14, 0, margin), np.nan)
    if not quadratic.bounded_below:
        slides = moved & (moves & (curvatures <= 0)).any(axis=0)
        if not edge:
            slides &= ~ends.fired & (loss < surface.function.value(ends.glimpses[:, -2]))
            slides &= quadratic.centre is None or loss < surface.function.value(quadratic.centre)
    return margin, slides


def _left_the_domain(function: Function, ends: Endings) -> Work[Mask]:
    """The broken runs whose last point has no value or slope for a reason other than overflow."""

    def lacks_value(x: Array, over: str) -> Mask:
        with np.errstate(all="ignore", over=over):  # type: ignore[arg-type]
            lacking: Mask = ~(np.isfinite(function.value(x)) & np.isfinite(function.grad(x)).all(axis=0))
        return lacking

    left: Mask = ends.broke & (abs(ends.beyond) < _FARTHEST).all(axis=0)
    if not left.any():
        return left
    left[left] = lacks_value(ends.beyond[:, left], "ignore")
    groups = [left.nonzero()[0]]
    while groups:  # NumPy reports an overflow for a whole array, so one that has any is halved
        cells = groups.pop()
        try:
            lacks_value(ends.beyond[:, cells], "raise")
        except FloatingPointError:
            groups += np.array_split(cells, 2) if len(cells) > 1 else []
            left[cells] = len(cells) > 1
            yield 0.0
    return left
