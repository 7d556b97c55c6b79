"""Which runs have arrived at a level spot, and at which."""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, dot, norm
from descentlab.mathematics.judging.evidence import LEVEL, Evidence
from descentlab.mathematics.judging.level_spots import KINK_ERROR, MANY, kind_from, kind_of, reach_in, seek_level_spot
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.running.run import Outcome
from descentlab.tasks.pausable import Task

_REMAINING = 1e-5  # the share of the loss's drop that may remain when a rule stops a run; its square when none does
_FADED = 1e-3  # of the first slope: among many variables, a steeper spot is not searched around
# These are shares of the reach.
_CLOSE = 1e-3  # this near a level spot a run has arrived, however little its loss dropped
_ROUNDING = 1e-13
_PATCH = 0.25


class Spot(NamedTuple):
    point: Array
    loss: float
    kind: Outcome


class Arrivals:
    """Runs that end in the same small patch share one search for the level spot beside them."""

    def __init__(self, objective: Objective) -> None:
        self.spots: list[Spot] = []
        self.searched: dict[float, int] = {}  # for each patch, its position in `spots`
        self._objective, self._reach = objective, reach_in(objective.scale)[:, None]

    def __call__(self, seen: Evidence, among: Mask) -> Task[Integers]:
        """Positions in `spots`; −1 for a run that has arrived nowhere."""
        at_rest = self._turns_within(1.0, seen, among & seen.stopped) | self._is_stuck(seen, among & ~seen.stopped)
        if self._objective.dimension > MANY and not (self._objective.facts.convex or self._objective.quadratic):
            first = self._objective.function.grad(seen.ends.starts)
            at_rest &= norm(seen.g) <= np.maximum(LEVEL, _FADED * norm(first))
        spots = yield from self._spots_beside(seen.ends.points, at_rest)
        return np.where(self._is_near(seen, spots), spots, -1) if at_rest.any() else spots

    def _slope_after(self, distance: float, seen: Evidence, cells: Mask) -> Array:
        step = distance * self._reach * np.sign(seen.g.compress(cells, axis=1))
        return self._objective.function.grad(seen.ends.points.compress(cells, axis=1) - step)

    def _turns_within(self, distance: float, seen: Evidence, cells: Mask) -> Mask:
        """This far downhill the slope has changed by more than its own size."""
        turns = cells.copy()
        if cells.any():
            change = self._slope_after(distance, seen, cells) - (g := seen.g.compress(cells, axis=1))
            turns[cells] = ~(dot(change, change) < dot(g, g))
        return turns

    def _is_stuck(self, seen: Evidence, cells: Mask) -> Mask:
        """It can get no closer: it is in a kink, stands still, or is down to rounding. A run on its way in is not."""
        last_step = (abs(seen.ends.tail[:, -1] - seen.ends.tail[:, -2]) / self._reach).max(axis=0)
        hops = (last_step > _CLOSE) & ~seen.ends.broke  # a cycle can land on a kink at every other step
        stuck = self._turns_within(KINK_ERROR, seen, cells & ~(seen.noisy | hops) & np.isfinite(dot(seen.g, seen.g)))
        if stuck.any():
            close, wider = (self._slope_after(size * KINK_ERROR, seen, stuck) for size in (1, 10))
            in_kink = dot(wider, wider) < 9 * dot(close, close)
            stuck[stuck] = in_kink | ((last_step == 0) | self._turns_within(_ROUNDING, seen, stuck))[stuck]
        return stuck

    def _is_near(self, seen: Evidence, spots: Integers) -> Mask:
        """Next to none of the loss's drop remains, or next to none of the way."""
        nowhere = Spot(np.full(len(seen.g), np.nan), np.nan, Outcome.UNFINISHED)
        points, heights, kinds = zip(*self.spots, nowhere, strict=True)
        way, height, g = seen.ends.points - np.transpose(points).take(spots, axis=1), np.take(heights, spots), seen.g
        last = np.where(seen.noisy, seen.ends.peak, seen.loss)  # noise can land anywhere once
        # The slope has its say, since a large loss hides a small drop, and a saddle's height is also met far from it.
        is_minimum = np.take([kind is Outcome.MINIMUM for kind in kinds], spots)
        by_slope = np.where(is_minimum, abs(dot(g, way)) / 8, np.sqrt(dot(g, g) * dot(way, way)) / 4)
        allowed = np.where(seen.stopped, _REMAINING, _REMAINING**2) * abs(seen.first_loss - height)
        close = (abs(way) <= _CLOSE * self._reach).all(axis=0) & ~seen.noisy
        in_reach = (abs(way) <= self._reach).all(axis=0)  # as its own search would ask, had it not shared one
        return np.asarray(close | in_reach & (np.maximum(abs(last - height), by_slope) <= allowed))

    def _spots_beside(self, points: Array, among: Mask) -> Task[Integers]:
        cells, spots = among.nonzero()[0], np.full(len(among), -1)
        if not cells.size:
            return spots
        corners = np.rint(points.take(cells, axis=1) / (_PATCH * self._reach))
        patches = np.nan_to_num(dot(corners, np.sqrt(np.arange(len(points)) + np.pi)[:, None]))  # one number for each
        # Neighbouring cells mostly end together, so only the first of each stretch is looked up.
        leads = np.diff(patches, prepend=np.nan) != 0
        distinct, firsts, which = np.unique(patches[leads], return_index=True, return_inverse=True)
        for patch, cell in zip(distinct.tolist(), cells[leads][firsts], strict=True):
            if patch not in self.searched:
                self.searched[patch] = yield from self._search(points[:, cell].copy())
                yield 0.0
        spots[cells] = np.array([self.searched[each] for each in distinct.tolist()])[which][leads.cumsum() - 1]
        return spots

    def _search(self, x: Array) -> Task[int]:
        objective, reach = self._objective, self._reach[:, 0]
        function, quadratic = objective.function, objective.quadratic
        point: Array | None
        if quadratic and quadratic.centre is None:
            return -1
        if len(x) > 2 and quadratic and quadratic.centre is not None:
            flat = quadratic.directions[quadratic.eigenvalues == 0]
            point = quadratic.centre + flat @ (x - quadratic.centre) @ flat
            kind = kind_from(quadratic.eigenvalues[-1] > 0, quadratic.eigenvalues[0] < 0)
        elif len(x) > 2 and objective.facts.strongly_convex and objective.minima:
            point, kind = np.array(objective.minima[0]), Outcome.MINIMUM
        elif (point := (yield from seek_level_spot(function, x, reach))) is None:
            return -1
        elif len(x) > 2 and objective.facts.convex and not objective.lower_bound.is_limit:
            kind = Outcome.MINIMUM
        else:
            kind = kind_of(function, point, reach, objective.lower_bound)
        if len(x) > 2 and not (abs(point - x) <= reach).all():
            return -1
        self.spots.append(Spot(point, float(function.value(point)), kind))
        return len(self.spots) - 1
