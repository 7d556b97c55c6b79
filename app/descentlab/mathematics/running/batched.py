"""Many runs at once, keeping only how each one ends."""

from collections import deque
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, PerPoint
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.oracle import launch
from descentlab.mathematics.methods.own_rules import check_batch
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.chunks import chunks, for_runs, varied
from descentlab.mathematics.running.run import SHORTEST_TREND, TAIL, Endings
from descentlab.mathematics.running.stopping import STOPPING_RULES, Patience, Reading
from descentlab.tasks.pausable import PAUSE_SECONDS, Task

_OVERHEAD = 4000  # what a step costs however few runs take it, counted in runs


def endings(objective: Objective, recipe: Recipe, starts: Array, horizon: int | None = None) -> Task[Endings]:
    """`starts` is one point or `(variables, runs)`; the recipe's arrays have shape `(runs,)`.

    A `horizon` cuts the runs short without changing their steps, as a smaller budget would under a cosine schedule.
    """
    check_batch(objective, recipe, starts)
    (n,) = np.broadcast_shapes(starts.shape[1:], (1,), *map(np.shape, varied(recipe).values()))
    starts = np.broadcast_to(starts.reshape(len(starts), -1), (len(starts), n)).astype(float, order="C")
    result = Endings.pending(starts, recipe.is_noisy(objective.rows))
    last = min(recipe.steps, horizon or recipe.steps)
    for cells, part in chunks(objective, recipe, n):
        into = result[cells]
        # The loss seldom overflows before its gradient does, so it is watched only in a chunk where it has.
        for watch_loss in (False, True):
            for k in _end_chunk(objective, part, into, last, watch_loss):
                yield (cells.start + len(into.steps) * k / (last + 1)) / n
            with np.errstate(all="ignore"):
                if (_is_finite(Reading(objective, into.points)) | (into.broke & (into.steps == 0))).all():
                    break
    return result


def _is_finite(reading: Reading) -> PerPoint:
    return np.isfinite(reading.loss) & np.isfinite(reading.x).all(axis=0)


def _end_chunk(objective: Objective, recipe: Recipe, into: Endings, last: int, watch_loss: bool) -> Iterator[int]:
    """Yields the steps taken so far."""
    rule, noisy = STOPPING_RULES[recipe.stop], recipe.is_noisy(objective.rows)
    origin = Reading(objective, into.starts.copy())
    before = now = Reading(objective, into.starts.copy())
    f, iterates = launch(objective, recipe, now.x)
    running = np.ones(len(into.steps), dtype=bool)
    left, k, wasted = len(running), 0, 0
    held_out, patience = objective.held_out if recipe.stop == "holdout" else None, Patience(recipe.patience)
    recent: deque[Array] = deque(maxlen=SHORTEST_TREND)
    glimpse_steps = into.glimpse_steps(last).tolist()
    into.fired[:] = into.broke[:] = False

    def record(cells: Integers, reading: Reading, steps: int) -> None:
        into.points[:, cells], into.steps[cells], running[cells] = reading.x.take(cells, axis=1), steps, False
        if noisy:
            into.peak[cells] = np.max([objective.function.value(x.take(cells, axis=1)) for x in recent], axis=0)

    while left:
        pause = perf_counter() + PAUSE_SECONDS
        with np.errstate(all="ignore"):
            while left and perf_counter() < pause:
                if noisy:
                    recent.append(now.x)
                if k in glimpse_steps:
                    into.glimpses[:, np.equal(glimpse_steps, k)] = now.x[:, None]
                if k > last - TAIL:
                    into.tail[:, k - last - 1] = now.x
                sound = now.sound & _is_finite(now) if watch_loss else now.sound
                fired = rule.fires(now, before, origin, recipe.tol) if k or rule.judges_start(noisy) else np.False_
                if held_out:
                    fired = patience.runs_out(held_out.value(now.x)[None])[0]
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
                    for row in (*now.x, *now.grad):
                        row[ended] = np.nan
                f.known = now.x, now.grad
                wasted += (idle := len(running) - left)
                if left and min(wasted, idle * (last - k)) > (k + 1) * (left + _OVERHEAD):
                    left = 0  # carrying the ended runs along costs more than beginning the others again
                elif left and k < last and (following := next(iterates, None)) is not None:
                    before, now, k = now, Reading(objective, following[0]), k + 1
                else:
                    record(running.nonzero()[0], now, k)
                    left = 0
        yield k
    into.note_breakdowns(objective.function, f.no_line_minimum, f.far_down_the_line)
    into.evaluations[:] += max(k, f.gradients + f.values)
    if running.any():
        rest = into[running]  # a copy
        for again in _end_chunk(objective, for_runs(recipe, running), rest, last, watch_loss):
            yield max(k, again)
        into[running] = rest
