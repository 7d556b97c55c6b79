"""The loop that turns a rule into a run with its whole path. `batched.py` has the one for many runs at once."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from time import perf_counter
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Integers, Point, norm
from descentlab.mathematics.judging.judge import OUTCOMES, Judge, left_the_domain
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.method import Steps
from descentlab.mathematics.methods.oracle import Oracle, launch
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import RUNNING, SHORTEST_TREND, TAIL, Breakdown, Endings, Outcome, Run
from descentlab.mathematics.running.stopping import STOPPING_RULES, Patience, Reading
from descentlab.tasks.pausable import PAUSE_SECONDS, Task, share


class _Stretch(NamedTuple):
    """Consecutive iterates, and whether the run ends with them."""

    path: Array
    loss: Array
    gradient_norm: Array
    work: Integers
    held_out_loss: Array  # empty if no rows are held out
    fired: bool = False  # the stopping rule did, at the last of them
    beyond: Array | None = None  # the next iterate, if it cannot be used

    @property
    def is_last(self) -> bool:
        return self.fired or self.beyond is not None


class _Record:
    """The iterates so far. A long path of many variables is large, so it is written in place and never joined."""

    def __init__(self, objective: Objective, recipe: Recipe) -> None:
        self.objective, self.recipe = objective, recipe
        self._path = np.empty((recipe.steps + 1, objective.dimension))
        self._columns: list[tuple[Array, Array, Integers, Array]] = []
        self.count = 0
        self.is_complete = False

    def add(self, stretch: _Stretch) -> None:
        self._path[self.count : self.count + len(stretch.path)] = stretch.path
        self._columns.append((stretch.loss, stretch.gradient_norm, stretch.work, stretch.held_out_loss))
        self.count += len(stretch.path)
        self.is_complete = stretch.is_last or self.count > self.recipe.steps

    def trim(self) -> None:
        if self.count < len(self._path):
            self._path = self._path[: self.count].copy()

    def as_run(self) -> Run:
        loss, gradient_norm, work, held_out = map(np.concatenate, zip(*self._columns, strict=True))
        numbers = self._path[: len(loss)], loss, gradient_norm, work
        held_out_loss = held_out if self.objective.held_out else None
        return Run(
            self.objective, self.recipe, *numbers, RUNNING, None, Outcome.UNFINISHED, held_out_loss=held_out_loss
        )


class Descent:
    """A run that is made a piece at a time, and can be looked at in between."""

    def __init__(self, objective: Objective, recipe: Recipe, start: Point) -> None:
        self._inputs = objective, recipe, start
        self.run: Run | None = None  # once it is finished
        self._begin()

    def _begin(self) -> None:
        objective, recipe, start = self._inputs
        self._record, self.fraction = _Record(objective, recipe), 0.0
        self._work = _descend(self._record, start)

    def advance(self) -> None:
        try:
            self.fraction = max(self.fraction, next(self._work))
        except StopIteration as done:
            self.run, self.fraction = done.value, 1.0
        except BaseException:
            self._begin()  # a generator that has raised is spent
            raise

    @property
    def steps(self) -> int:
        """Those taken so far; −1 until it has advanced."""
        return self._record.count - 1

    @property
    def has_stopped(self) -> bool:
        """It takes no more steps, though it may still have to be judged."""
        return self._record.is_complete

    def so_far(self) -> Run:
        """It must have advanced."""
        return self.run or self._record.as_run()


def descend(objective: Objective, recipe: Recipe, start: Point) -> Task[Run]:
    """One run, with its whole path."""
    return _descend(_Record(objective, recipe), start)


def _descend(record: _Record, start: Point) -> Task[Run]:
    objective, recipe = record.objective, record.recipe
    origin = Reading(objective, np.array(start, dtype=float))
    f, iterates = launch(objective, recipe, origin.x.copy())
    before, patience = None, Patience(recipe.patience)
    for points, work in _in_blocks(origin.x, f, iterates):
        before = last = _until_the_end(recipe, origin, points, work, before, patience)
        record.add(last)
        yield record.count / (recipe.steps + 1)
        if last.is_last:
            break
    record.trim()
    run = record.as_run()

    ends = _as_endings(objective, recipe, f, last._replace(path=run.path, loss=run.loss))
    judged = yield from share(Judge(objective)(recipe, ends), 999, 1000)
    stopped_by = recipe.stop if last.fired else "budget"
    if ends.no_line_minimum[0]:
        stopped_by = Breakdown.NO_LINE_MINIMUM
    elif ends.broke[0]:
        stopped_by = Breakdown.DOMAIN if (yield from left_the_domain(objective, ends))[0] else Breakdown.OVERFLOW
    return replace(run, stopped_by=stopped_by, beyond=last.beyond, outcome=OUTCOMES[judged.codes[0]])


def _in_blocks(start: Array, f: Oracle, iterates: Steps) -> Iterator[tuple[Array, Integers]]:
    """The start and the iterates, with the work done up to each, as many at a time as fit between two pauses.

    Checking a block in one array operation costs far less than checking every step. Blocks grow with the run, so
    that the steps taken past its end are few.
    """
    points, work = [start], [(0, 0, 0)]
    done, size = 0, 4 if len(start) <= 2 else 1  # with many variables, one step may be long
    while True:
        began = perf_counter()
        with np.errstate(all="ignore"):
            for x, _ in islice(iterates, size):
                points.append(x)
                work.append((f.gradients, f.values, f.trials))
        if not points:
            return
        done += len(points)
        size = max(1, min(16 * size, max(done, 64), int(size * PAUSE_SECONDS / (perf_counter() - began + 1e-9))))
        yield np.array(points), np.array(work)
        points, work = [], []


def _until_the_end(
    recipe: Recipe, origin: Reading, points: Array, work: Integers, before: _Stretch | None, patience: Patience
) -> _Stretch:
    """The block up to the point where the rule fires, or up to the last one that can be used."""
    objective, rule = origin.objective, STOPPING_RULES[recipe.stop]
    previous = np.vstack([before.path[-1] if before else origin.x, points[:-1]])
    with np.errstate(all="ignore"):
        now = Reading(objective, points.T)
        broken = ~(now.sound & np.isfinite(now.loss) & np.isfinite(points).all(axis=1))
        fires = ~broken & rule.fires(now, Reading(objective, previous.T), origin, recipe.tol)
        held_out = objective.held_out.value(points.T) if objective.held_out else np.empty(0)
        if recipe.stop == "holdout":
            fires = ~broken & patience.runs_out(held_out)
        if not before:
            fires[0] &= rule.judges_start(recipe.is_noisy(objective.rows))
        end = int((broken | fires).argmax())
        count = end + 1 if fires[end] else end if broken[end] else len(points)
        kept = slice(count if before else max(count, 1))  # a run always has its start
        slopes = norm(now.grad[:, kept])
    beyond = points[end] if broken[end] else None
    return _Stretch(points[kept], now.loss[kept], slopes, work[kept], held_out[kept], bool(fires[end]), beyond)


def _as_endings(objective: Objective, recipe: Recipe, f: Oracle, whole: _Stretch) -> Endings:
    """As a batch of one, so that one judge serves a run and a map."""
    path, steps = whole.path, len(whole.path) - 1
    ends = Endings.pending(path[:1].T, recipe.is_noisy(objective.rows))
    ends.points[:, 0], ends.steps[0], ends.fired[0] = path[-1], steps, whole.fired
    ends.glimpses[..., 0], ends.tail[:, -steps - 1 :, 0] = path[ends.glimpse_steps(steps)].T, path[-TAIL:].T
    ends.peak[0] = whole.loss[-SHORTEST_TREND:].max()
    if whole.beyond is not None:
        ends.broke[0], ends.beyond[:, 0] = True, whole.beyond
        ends.note_breakdowns(objective.function, f.no_line_minimum, f.far_down_the_line)
    return ends
