"""The two loops that turn a rule into results: one keeps the path, one keeps only where many runs end."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import islice
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint, Work
from descentlab.mathematics.oracle import Oracle
from descentlab.mathematics.outcomes import classify
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.run import Breakdown, Run, Trace
from descentlab.mathematics.stopping import STOPPING_RULES, Reading
from descentlab.mathematics.surface import Surface
from descentlab.mathematics.window import Point

PAUSE_SECONDS = 0.002  # how long work runs between pauses; results never depend on it
_CHUNK_OPERATIONS = 400_000  # array elements touched in one step of one chunk, so that a step stays short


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
            defined = np.isfinite([surface.function.value(x), *surface.function.grad(x)]).all()
    except FloatingPointError:
        return Breakdown.OVERFLOW
    return Breakdown.OVERFLOW if defined or not np.isfinite(x).all() else Breakdown.DOMAIN


@dataclass(frozen=True, eq=False)
class Endings:
    """How each of n runs ended."""

    points: Array  # (2, n): the last iterate
    steps: Integers
    fired: Mask  # the stopping rule ended it
    broke: Mask  # overflow or an undefined point ended it


def endings(surface: Surface, recipe: Recipe, starts: Array) -> Work[Endings]:
    """Many runs at once. `starts` is one point or `(2, n)`; the recipe's arrays have shape `(n,)`."""
    varied = {each.name: value for each in fields(recipe) if np.ndim(value := getattr(recipe, each.name))}
    (n,) = np.broadcast_shapes(starts.shape[1:], (1,), *map(np.shape, varied.values()))
    starts = np.broadcast_to(starts.reshape(2, -1), (2, n))
    result = Endings(np.empty((2, n)), np.empty(n, dtype=np.int64), np.zeros(n, dtype=bool), np.zeros(n, dtype=bool))
    cost = (surface.function.cost + 10) * (10 if recipe.method.searches else 1)
    size = max(1, min(8192, _CHUNK_OPERATIONS // cost))
    for first in range(0, n, size):
        cells = slice(first, first + size)
        part = replace(recipe, **{name: value[cells] for name, value in varied.items()})
        into = Endings(*(array[..., cells] for array in vars(result).values()))
        for k in _end_chunk(surface, part, starts[:, cells].astype(float), into):
            yield (first + len(into.steps) * k / (recipe.steps + 1)) / n
    return result


def _end_chunk(surface: Surface, recipe: Recipe, x: Array, into: Endings) -> Iterator[int]:
    rule = STOPPING_RULES[recipe.stop]
    f, iterates = launch(surface, recipe, x)
    origin = before = now = Reading(surface, x)
    running = np.ones(x.shape[1], dtype=bool)
    k = 0

    def record(cells: PerPoint, reading: Reading, steps: int) -> None:
        into.points[:, cells], into.steps[cells], running[cells] = reading.x[:, cells], steps, False

    while True:
        pause = perf_counter() + PAUSE_SECONDS
        with np.errstate(all="ignore"):
            while perf_counter() < pause:
                sound = now.sound & ~f.bottomless if recipe.method.searches else now.sound
                fired = rule.fires(now, before, origin, recipe.tol) if k or not rule.looks_back else np.False_
                if (ended := np.flatnonzero(running & (fired | ~sound))).size:
                    whole, broken = ended[sound[ended]], ended[~sound[ended]]
                    into.fired[whole] = into.broke[broken] = True
                    record(whole, now, k)
                    record(broken, before, max(k - 1, 0))
                f.known = now.x, now.grad
                following = next(iterates, None) if running.any() else None
                if following is None:
                    record(np.flatnonzero(running), now, k)
                    return
                before, now, k = now, Reading(surface, following), k + 1
        yield k
