"""Many runs at once, keeping only how each one ends."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Mask, PerPoint, Work
from descentlab.mathematics.drivers import PAUSE_SECONDS, launch
from descentlab.mathematics.outcomes import SHORTEST_TREND
from descentlab.mathematics.recipe import Recipe
from descentlab.mathematics.stopping import STOPPING_RULES, Reading
from descentlab.mathematics.surface import Surface

GLIMPSES = 16
_CHUNK_OPERATIONS = 400_000  # array elements touched in one step of one chunk, so that a step stays short
_LARGEST_CHUNK = 12_288  # its arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Endings:
    """How each of n runs ended. The last axis of every array counts the runs."""

    starts: Array
    points: Array  # the last iterate
    steps: Integers
    fired: Mask  # the stopping rule ended it
    broke: Mask  # it could not take its next step
    bottomless: Mask  # because a line search found no minimum
    beyond: Array  # the point that a broken run could not use
    peak: Array  # a noisy run's highest loss over its last few steps
    glimpses: Array  # (2, GLIMPSES, n): iterates spread over the second half of a run that used all its steps
    evaluations: Integers  # of f or its gradient, counting those made while waiting for the rest of the chunk

    @classmethod
    def pending(cls, starts: Array) -> "Endings":
        n = starts.shape[1]
        points, beyond = np.full((2, 2, n), np.nan)
        steps, evaluations = np.zeros((2, n), dtype=np.int64)
        fired, broke, bottomless = np.zeros((3, n), dtype=bool)
        glimpses = np.zeros((2, GLIMPSES, n))
        return cls(starts, points, steps, fired, broke, bottomless, beyond, np.zeros(n), glimpses, evaluations)

    def __getitem__(self, cells: slice) -> "Endings":
        return Endings(*(array[..., cells] for array in vars(self).values()))


def evaluation_cost(surface: Surface) -> int:
    """Array operations per point for one gradient, with the arithmetic of the step around it."""
    return surface.function.cost + 10


def step_cost(surface: Surface, recipe: Recipe) -> int:
    """The same for a whole step, allowing a line search a typical number of trials."""
    trials = max(10, round(-7 / np.log(np.max(recipe.shrink)))) if recipe.method.searches else 1
    return evaluation_cost(surface) * int(trials)


def chunks(surface: Surface, recipe: Recipe, n: int) -> Iterator[tuple[slice, Recipe]]:
    """Stretches of a batch that are small enough to step between two pauses, each with its part of the recipe."""
    size = max(1, min(_LARGEST_CHUNK, _CHUNK_OPERATIONS // step_cost(surface, recipe)))
    for first in range(0, n, size):
        cells = slice(first, min(first + size, n))
        yield cells, replace(recipe, **{name: value[cells] for name, value in _varied(recipe).items()})


def _varied(recipe: Recipe) -> dict[str, PerPoint]:
    return {each.name: value for each in fields(recipe) if np.ndim(value := getattr(recipe, each.name))}


def endings(surface: Surface, recipe: Recipe, starts: Array, horizon: int | None = None) -> Work[Endings]:
    """`starts` is one point or `(2, n)`; the recipe's arrays have shape `(n,)`.

    A `horizon` cuts the runs short without changing their steps, as a smaller budget would under a cosine schedule.
    """
    (n,) = np.broadcast_shapes(starts.shape[1:], (1,), *map(np.shape, _varied(recipe).values()))
    result = Endings.pending(np.broadcast_to(starts.reshape(2, -1).astype(float), (2, n)))
    last = min(recipe.steps, horizon or recipe.steps)
    for cells, part in chunks(surface, recipe, n):
        into = result[cells]
        # The loss seldom overflows before its gradient does, so it is watched only in a chunk where it has.
        for watch_loss in (False, True):
            for k in _end_chunk(surface, part, into, last, watch_loss):
                yield (cells.start + len(into.steps) * k / (last + 1)) / n
            with np.errstate(all="ignore"):
                if (_is_finite(Reading(surface, into.points)) | (into.broke & (into.steps == 0))).all():
                    break
    return result


def _is_finite(reading: Reading) -> PerPoint:
    return np.isfinite(reading.loss) & np.isfinite(reading.x).all(axis=0)


def _glimpse_steps(last: int) -> Integers:
    """Odd and even in turn, so that a run that hops between two points is seen to."""
    back = np.arange(GLIMPSES)[::-1]
    return np.maximum(last - back * last // (4 * GLIMPSES) * 2 - back % 2, 0)


def _end_chunk(surface: Surface, recipe: Recipe, into: Endings, last: int, watch_loss: bool) -> Iterator[int]:
    rule, noisy = STOPPING_RULES[recipe.stop], recipe.is_noisy(surface.rows)
    origin = Reading(surface, into.starts.copy())
    before = now = Reading(surface, into.starts.copy())
    f, iterates = launch(surface, recipe, now.x)
    running = np.ones(len(into.steps), dtype=bool)
    left, k = len(running), 0
    recent: deque[Array] = deque(maxlen=SHORTEST_TREND)
    glimpse_steps = _glimpse_steps(last).tolist()
    into.fired[:] = into.broke[:] = False

    def record(cells: Integers, reading: Reading, steps: int) -> None:
        into.points[:, cells], into.steps[cells], running[cells] = reading.x.take(cells, axis=1), steps, False
        if noisy:
            into.peak[cells] = np.max([surface.function.value(x.take(cells, axis=1)) for x in recent], axis=0)

    while left:
        pause = perf_counter() + PAUSE_SECONDS
        with np.errstate(all="ignore"):
            while left and perf_counter() < pause:
                if noisy:
                    recent.append(now.x)
                if k in glimpse_steps:
                    into.glimpses[:, np.equal(glimpse_steps, k)] = now.x[:, None]
                sound = now.sound & _is_finite(now) if watch_loss else now.sound
                fired = rule.fires(now, before, origin, recipe.tol) if k or not rule.looks_back else np.False_
                if (ended := (running & (fired | ~sound)).nonzero()[0]).size:
                    whole = sound[ended]
                    if (cells := ended[whole]).size:
                        into.fired[cells] = True
                        record(cells, now, k)
                    if (cells := ended[~whole]).size:
                        into.broke[cells], into.beyond[:, cells] = True, now.x.take(cells, axis=1)
                        record(cells, before, max(k - 1, 0))
                    left -= ended.size
                    # A rule cannot drop a run, but NaN costs it no line search and no slow subnormal arithmetic.
                    now.x[0][ended] = now.x[1][ended] = now.grad[0][ended] = now.grad[1][ended] = np.nan
                f.known = now.x, now.grad
                if left and k < last and (following := next(iterates, None)) is not None:
                    before, now, k = now, Reading(surface, following), k + 1
                else:
                    record(running.nonzero()[0], now, k)
                    left = 0
        yield k
    into.bottomless[:] = into.broke & f.bottomless
    into.evaluations[:] += max(k, f.gradients + f.values)
