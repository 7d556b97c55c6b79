"""Where runs ended, judged from the surface and the path rather than from the rule that stopped them.

One judgement serves a single run and a map's 65,536. Every outcome but `unfinished` needs a proof or a decisive test.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint, dot
from descentlab.mathematics.judging.level_spots import KINK_ERROR, kind_of, level_spot_near, reach_in
from descentlab.mathematics.judging.linear_runs import fate
from descentlab.mathematics.judging.trends import FAR, at_noise_floor, boxes_away, escapes, period_of, plunges
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.chunks import chunks, varied
from descentlab.mathematics.running.run import Endings, Outcome
from descentlab.tasks.pausable import Task, share

ARRIVED = 1e-5  # the share of the loss's drop that may remain at an arrival
LEVEL = 1e-6  # the gradient that counts as small where no stopping rule says
OUTCOMES = tuple(Outcome)
CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
_PATCHES_PER_REACH = 4
_CLOSE = 1e-3  # of the reach: this near a level spot a run has arrived, however little its loss dropped
_ROUNDING = 1e-13  # of the reach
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
    """Runs that end in the same small patch share one search for the level spot beside them."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.spots: list[Spot] = []
        self._reach = reach_in(objective.scale)
        self._spot_in_patch: dict[float, int] = {}

    @property
    def searches(self) -> int:
        return len(self._spot_in_patch)

    def __call__(self, recipe: Recipe, ends: Endings) -> Task[Judgement]:
        parts = []
        for cells, part in chunks(self.objective, recipe, len(ends.steps)):
            parts.append((yield from share(self._judge(part, ends[cells]), cells.start, len(ends.steps))))
        return Judgement(*map(np.concatenate, zip(*parts, strict=True)))

    def _judge(self, recipe: Recipe, ends: Endings) -> Task[Judgement]:
        """Each run gets the first outcome whose test it passes."""
        objective, function = self.objective, self.objective.function
        with np.errstate(all="ignore"):
            first, loss, g = function.value(ends.starts), function.value(ends.points), function.grad(ends.points)
            sure = fate(objective, recipe, ends, g)
            stopped = ends.fired | ((dot(g, g) <= LEVEL * LEVEL) & (recipe.stop == "budget"))
        noisy = _ends_noisy(objective, recipe, ends)
        floored = yield from _floored(objective, recipe, ends, noisy & ~(ends.broke | sure.rises | sure.falls))
        spots = yield from self._spots_beside(ends.points, ~floored & self._has_come_to_rest(ends, g, stopped, noisy))
        allowed = np.where(stopped, ARRIVED, ARRIVED * ARRIVED)
        spots[~self._has_arrived(spots, ends, g, first, np.where(noisy, ends.peak, loss), allowed, noisy)] = -1
        kinds = np.array([CODES[spot.kind] for spot in self.spots] + [-1])[spots]
        undefined = yield from left_the_domain(objective, ends)

        open_ended = (spots < 0) & ~(ends.broke | ends.fired | sure.is_exact)
        escaping, cycling = np.zeros((2, len(loss)), dtype=bool)
        with np.errstate(all="ignore"):
            if open_ended.any():
                far = open_ended & (boxes_away(objective, ends.points, ends.starts) > FAR)
                escaping[far] = escapes(objective, recipe, ends[far]) if far.any() else False
                cycling = open_ended & (period_of(objective, recipe, ends.tail) > 0)
            tests: list[tuple[Mask, PerPoint]] = [
                (spots >= 0, kinds),
                (undefined | (ends.beyond == ends.starts).all(axis=0) & (ends.steps == 0), CODES[Outcome.UNDEFINED]),
                (sure.rises, CODES[Outcome.DIVERGED]),
                (sure.falls | plunges(objective, ends, first, loss), CODES[Outcome.UNBOUNDED]),
                (ends.broke & ~ends.no_line_minimum | escaping, CODES[Outcome.DIVERGED]),
                (sure.cycles | cycling, CODES[Outcome.CYCLING]),
                (floored, CODES[Outcome.NOISE_FLOOR]),
            ]
        codes = np.full(len(loss), CODES[Outcome.UNFINISHED])
        for passed, code in reversed(tests):
            np.copyto(codes, code, where=passed)
        return Judgement(codes, spots, loss)

    def _has_come_to_rest(self, ends: Endings, g: Array, stopped: Mask, noisy: Mask) -> Mask:
        """Its rule stopped it, or it can get no closer. Running out of steps on the way in does not count."""

        def slope_after(share_of_reach: PerPoint, cells: Mask) -> Array:
            step = share_of_reach * self._reach[:, None] * np.sign(g[:, cells])
            return self.objective.function.grad(ends.points[:, cells] - step)

        def turns_within(share_of_reach: PerPoint, cells: Mask) -> Mask:
            turns = cells.copy()
            if cells.any():
                change = slope_after(share_of_reach, cells) - g[:, cells]
                turns[cells] = ~(dot(change, change) < squared[cells])
            return turns

        with np.errstate(all="ignore"):
            squared = dot(g, g)
            last_step = abs(ends.tail[:, -1] - ends.tail[:, -2]) / self._reach[:, None]
            hops = (last_step > _CLOSE).any(axis=0) & ~ends.broke  # a cycle can land on a kink at every other step
            stuck = turns_within(KINK_ERROR, ~(stopped | noisy | hops) & np.isfinite(squared))
            if stuck.any():
                close, wider = (dot(*[slope_after(size * KINK_ERROR, stuck)] * 2) for size in (1, 10))
                stands = (last_step[:, stuck] == 0).all(axis=0)
                stuck[stuck] = (wider < 9 * close) | stands | turns_within(_ROUNDING, stuck)[stuck]
            return turns_within(1.0, stopped) | stuck

    def _has_arrived(
        self, spots: Integers, ends: Endings, g: Array, first: Array, last: Array, allowed: Array, noisy: Mask
    ) -> Mask:
        """At most the `allowed` share of the loss's drop remains, or next to none of the way.

        Noise can land anywhere once, so for a noisy run `last` is its highest loss over the last few steps.
        """
        heights = np.array([spot.loss for spot in self.spots] + [np.nan])[spots]
        is_minimum = np.array([spot.kind is Outcome.MINIMUM for spot in self.spots] + [False])[spots]
        with np.errstate(all="ignore"):
            way = ends.points - np.array([spot.point for spot in self.spots] + [ends.points[:, 0] * np.nan]).T[:, spots]
            remaining = np.maximum(abs(last - heights), abs(dot(g, way)) / 8)  # a large loss can hide the first
            # Far from a saddle the loss can still be at its height.
            remaining = np.where(is_minimum, remaining, np.maximum(remaining, np.sqrt(dot(g, g) * dot(way, way)) / 4))
            close = (abs(way) <= _CLOSE * self._reach[:, None]).all(axis=0) & ~noisy
            arrived: Mask = close | (remaining <= allowed * abs(first - heights))
        return arrived

    def _spots_beside(self, points: Array, hopeful: Mask) -> Task[Integers]:
        cells, spots = hopeful.nonzero()[0], np.full(len(hopeful), -1)
        if not cells.size:
            return spots
        corners = np.rint(points.take(cells, axis=1) * (_PATCHES_PER_REACH / self._reach[:, None]))
        patches = np.nan_to_num(dot(corners, np.sqrt(np.arange(len(points)) + np.pi)[:, None]))  # one number for each
        # Neighbouring cells mostly end together, so only the first of each stretch is looked up.
        leads = np.diff(patches, prepend=np.nan) != 0
        distinct, firsts, which = np.unique(patches[leads], return_index=True, return_inverse=True)
        for patch, cell in zip(distinct.tolist(), cells[leads][firsts], strict=True):
            if patch not in self._spot_in_patch:
                self._spot_in_patch[patch] = self._search(points[:, cell])
                yield 0.0
        spots[cells] = np.array([self._spot_in_patch[each] for each in distinct.tolist()])[which][leads.cumsum() - 1]
        return spots

    def _search(self, x: Array) -> int:
        function, bound = self.objective.function, self.objective.lower_bound
        with np.errstate(all="ignore"):
            never_level = self.objective.quadratic and self.objective.quadratic.centre is None
            if never_level or (point := level_spot_near(function, x.copy(), self._reach)) is None:
                return -1
            kind = kind_of(function, point, self._reach, bound)
            self.spots.append(Spot(point, float(function.value(point)), kind))
        return len(self.spots) - 1


def _ends_noisy(objective: Objective, recipe: Recipe, ends: Endings) -> Mask:
    """A growing batch comes to hold every row, and a run that took no step met no noise."""
    if not recipe.is_noisy(objective.rows):
        return np.zeros(len(ends.steps), dtype=bool)
    counts, which = np.unique(ends.steps, return_inverse=True)
    noisy = np.array([count and recipe.is_noisy(objective.rows, count - 1) for count in counts.tolist()], bool)
    return np.asarray(noisy[which])


def _floored(objective: Objective, recipe: Recipe, ends: Endings, cells: Mask) -> Task[Mask]:
    floored: Mask = cells & (ends.steps == ends.steps.max()) & np.isfinite(ends.glimpses[0, -1])
    if floored.any():
        theirs = replace(recipe, **{name: values[floored] for name, values in varied(recipe).items()})
        floored[floored] = yield from at_noise_floor(objective, theirs, ends[floored])
    return floored


def left_the_domain(objective: Objective, ends: Endings) -> Task[Mask]:
    """The broken runs whose last point has no value or slope for a reason other than overflow."""
    function = objective.function

    def lacks_value(x: Array, over: str) -> Mask:
        with np.errstate(all="ignore", over=over):  # type: ignore[arg-type]
            lacking: Mask = ~(np.isfinite(function.value(x)) & np.isfinite(function.grad(x)).all(axis=0))
        return lacking

    # A step that is no number at all came from such a point: a look-ahead, or one without a Hessian.
    lost = ends.broke & ~ends.no_line_minimum & np.isnan(ends.beyond).any(axis=0) & ~np.isinf(ends.beyond).any(axis=0)
    lost &= (abs(ends.points) < _FARTHEST).all(axis=0)
    left: Mask = ends.broke & (abs(ends.beyond) < _FARTHEST).all(axis=0)
    if not left.any():
        return lost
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
    return left | lost
