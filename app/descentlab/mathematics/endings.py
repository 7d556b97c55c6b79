"""Many runs at once, keeping only where each one ends."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint, Work
from descentlab.mathematics.drivers import PAUSE_SECONDS, launch
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.stopping import STOPPING_RULES, Reading
from descentlab.mathematics.surface import Surface

_CHUNK_OPERATIONS = 400_000  # array elements touched in one step of one chunk, so that a step stays short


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
