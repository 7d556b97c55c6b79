"""The loop that turns a rule into a run with its whole path. `endings.py` has the one for many runs at once."""

from collections.abc import Iterator
from itertools import islice
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Work, share
from descentlab.mathematics.oracle import Oracle
from descentlab.mathematics.outcomes import OUTCOMES, Judge
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.run import SHORTEST_TREND, Breakdown, Endings, Outcome, Run, spread_over_second_half
from descentlab.mathematics.stopping import STOPPING_RULES, Reading
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Point

PAUSE_SECONDS = 0.002  # how long work runs between pauses; results never depend on it
_MOST_GLIMPSES = 1024


def launch(surface: Surface, recipe: Recipe, x: Array) -> tuple[Oracle, Iterator[Array]]:
    """The iterates after `x`, not yet computed, and the oracle that counts their cost."""
    f = Oracle(surface, recipe, x.ndim - 1)
    own_settings = {name: getattr(recipe, name) for name in recipe.method.settings}
    return f, recipe.method.rule(f, x, recipe.etas(), **own_settings)


def descend(surface: Surface, recipe: Recipe, start: Point) -> Work[Run]:
    """One run, with its whole path.

    Steps are taken in blocks and each block is judged in one array operation, which costs far less than judging
    every step. The few steps taken past the end are dropped.
    """
    rule = STOPPING_RULES[recipe.stop]
    origin = Reading(surface, np.array(start, dtype=float))
    f, iterates = launch(surface, recipe, origin.x.copy())
    blocks: list[tuple[Array, Array, Array, Integers]] = []
    points, work = [origin.x], [(0, 0, 0)]
    last, done, size = origin.x, 0, 4
    while True:
        began = perf_counter()
        with np.errstate(all="ignore"):
            for x in islice(iterates, size):
                points.append(x)
                work.append((f.gradients, f.values, f.trials))
            if not points:
                fired, beyond = False, None
                break
            block = np.array(points)
            now, before = Reading(surface, block.T), Reading(surface, np.vstack([last, block[:-1]]).T)
            broken = ~(now.sound & np.isfinite(now.loss) & np.isfinite(block).all(axis=1))
            ends = broken | rule.fires(now, before, origin, recipe.tol)
            if rule.looks_back and not done:
                ends[0] = broken[0]
            end = int(ends.argmax())
            kept = len(block) if not ends[end] else max(end + (not broken[end]), not done)
            blocks.append((block[:kept], now.loss[:kept], np.hypot(*now.grad[:, :kept]), np.array(work)[:kept]))
        if ends[end]:
            fired, beyond = not broken[end], block[end] if broken[end] else None
            break
        last, done, points, work = block[-1], done + kept, [], []
        size = max(1, min(16 * size, max(done, 64), int(size * PAUSE_SECONDS / (perf_counter() - began + 1e-9))))
        yield done / (recipe.steps + 1)

    path, loss, gradient_norm, counts = (np.concatenate(column) for column in zip(*blocks, strict=True))
    ending = _as_ending(path, loss, fired, beyond, bool(f.bottomless))
    judged = yield from share(Judge(surface, thorough=True)(recipe, ending), 999, 1000)
    outcome = OUTCOMES[judged.codes[0]]
    stopped_by = recipe.stop if fired else "budget"
    if beyond is not None:
        stopped_by = Breakdown.DOMAIN if outcome is Outcome.UNDEFINED else Breakdown.OVERFLOW
        stopped_by = Breakdown.NO_LINE_MINIMUM if f.bottomless else stopped_by
    return Run(surface, recipe, path, loss, gradient_norm, counts, stopped_by, beyond, outcome)


def _as_ending(path: Array, loss: Array, fired: bool, beyond: Array | None, bottomless: bool) -> Endings:
    last = len(path) - 1
    seen = spread_over_second_half(last, 2 * max(1, min(last // 4, _MOST_GLIMPSES // 2)))
    ends = Endings.pending(path[:1].T, len(seen))
    ends.points[:, 0], ends.steps[0], ends.glimpses[:, :, 0] = path[-1], last, path[seen].T
    ends.fired[0], ends.peak[0] = fired, loss[-SHORTEST_TREND:].max()
    if beyond is not None:
        ends.broke[0], ends.beyond[:, 0], ends.bottomless[0] = True, beyond, bottomless
    return ends
