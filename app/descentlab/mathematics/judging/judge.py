"""Where runs ended, judged from the surface and the path rather than from the rule that stopped them.

One judgement serves a single run and a map's 65,536. Every outcome but `unfinished` needs a proof or a decisive test.
"""

from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, quiet
from descentlab.mathematics.judging.arrivals import Arrivals
from descentlab.mathematics.judging.decay_balance import held_by_decay
from descentlab.mathematics.judging.evidence import Evidence
from descentlab.mathematics.judging.linear_runs import fate
from descentlab.mathematics.judging.trends import at_noise_floor, cycles, escapes, plunges
from descentlab.mathematics.losses.float_limits import passes_limit
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.chunks import chunks
from descentlab.mathematics.running.run import Endings, Outcome
from descentlab.tasks.pausable import Task, share

OUTCOMES = tuple(Outcome)
CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
_FARTHEST = 1e12  # a formula without a value out here has overflowed, not left its domain


class Judgement(NamedTuple):
    codes: Integers  # positions in OUTCOMES
    spots: Integers  # positions in the judge's `arrivals.spots`; −1 for a run that arrived nowhere
    loss: Array  # at the last iterate

    def among(self, *outcomes: Outcome) -> Mask:
        return np.isin(self.codes, [CODES[outcome] for outcome in outcomes])


class Judge:
    def __init__(self, objective: Objective) -> None:
        self.objective, self.arrivals = objective, Arrivals(objective)

    @quiet
    def __call__(self, recipe: Recipe, ends: Endings) -> Task[Judgement]:
        parts = []
        for cells, part in chunks(self.objective, recipe, len(ends.steps)):
            seen = Evidence(self.objective, part, ends[cells])
            parts.append((yield from share(self._judge(seen), cells.start, len(ends.steps))))
        return Judgement(*map(np.concatenate, zip(*parts, strict=True)))

    def _judge(self, seen: Evidence) -> Task[Judgement]:
        """Each run gets the first outcome whose test it passes."""
        ends, proved = seen.ends, fate(seen)
        floored = yield from at_noise_floor(seen, among=~(ends.broke | proved.rises | proved.falls))
        spots = yield from self.arrivals(seen, among=~floored)
        undefined = yield from left_the_domain(self.objective, ends)
        never_started = (ends.beyond == ends.starts).all(axis=0) & (ends.steps == 0)
        overflowed = ends.broke & ~ends.no_line_minimum
        still_going = (spots < 0) & ~(ends.broke | ends.fired | proved.is_exact)
        held = yield from held_by_decay(seen, among=(spots < 0) & ~ends.broke)
        tests = [
            (undefined | never_started, Outcome.UNDEFINED),
            (proved.rises, Outcome.DIVERGED),
            (proved.falls | plunges(seen), Outcome.UNBOUNDED),
            (overflowed | escapes(seen, among=still_going), Outcome.DIVERGED),
            (proved.cycles | cycles(seen, among=still_going), Outcome.CYCLING),
            (floored, Outcome.NOISE_FLOOR),
            (ends.fired & (seen.recipe.stop == "holdout"), Outcome.STOPPED_EARLY),
            (held, Outcome.HELD_BY_DECAY),
        ]
        codes = np.select(
            [passed for passed, _ in tests], [CODES[each] for _, each in tests], CODES[Outcome.UNFINISHED]
        )
        kinds = np.take([*(CODES[spot.kind] for spot in self.arrivals.spots), -1], spots)
        return Judgement(np.where(spots >= 0, kinds, codes), spots, seen.loss)


def left_the_domain(objective: Objective, ends: Endings) -> Task[Mask]:
    """The broken runs whose last point has no value or slope for a reason other than overflow."""
    function = objective.function
    # A step that is no number at all came from such a point: a look-ahead, or one without a Hessian.
    lost = ends.broke & ~ends.no_line_minimum & np.isnan(ends.beyond).any(axis=0) & ~np.isinf(ends.beyond).any(axis=0)
    lost &= (abs(ends.points) < _FARTHEST).all(axis=0)
    left: Mask = ends.broke & (abs(ends.beyond) < _FARTHEST).all(axis=0)
    if not left.any():
        return lost
    with np.errstate(all="ignore"):
        x = ends.beyond[:, left]
        left[left] = ~(np.isfinite(function.value(x)) & np.isfinite(function.grad(x)).all(axis=0))
    yield 0.0
    left[left] = ~passes_limit(function, ends.beyond[:, left], "over")
    return left | lost
