"""The loop that turns a rule into a run with its whole path. `endings.py` has the one for many runs at once."""

from collections.abc import Iterator
from itertools import islice
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Work
from descentlab.mathematics.oracle import Oracle
from descentlab.mathematics.outcomes import classify
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.run import Breakdown, Run, Trace
from descentlab.mathematics.stopping import STOPPING_RULES, Reading
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Point

PAUSE_SECONDS = 0.002  # how long work runs between pauses; results never depend on it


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
                stopped_by, beyond = "budget", None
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
            beyond = block[end] if broken[end] else None
            stopped_by = recipe.stop if beyond is None else _breakdown(f, surface, beyond)
            break
        last, done, points, work = block[-1], done + kept, [], []
        size = max(1, min(4 * size, done, int(size * PAUSE_SECONDS / (perf_counter() - began + 1e-9))))
        yield done / (recipe.steps + 1)

    path, loss, gradient_norm, counts = (np.concatenate(column) for column in zip(*blocks, strict=True))
    trace = Trace(surface, recipe, path, loss, gradient_norm, counts, stopped_by, beyond)
    with np.errstate(all="ignore"):
        return Run(**vars(trace), outcome=classify(trace))


def _breakdown(f: Oracle, surface: Surface, x: Array) -> Breakdown:
    if f.bottomless:
        return Breakdown.NO_LINE_MINIMUM
    try:
        with np.errstate(all="ignore", over="raise"):
            batch = x[:, None]  # a single point is worked in Python floats, which overflow in silence
            defined = np.isfinite([surface.function.value(batch), *surface.function.grad(batch)]).all()
    except FloatingPointError:
        return Breakdown.OVERFLOW
    return Breakdown.OVERFLOW if defined or not np.isfinite(x).all() else Breakdown.DOMAIN
