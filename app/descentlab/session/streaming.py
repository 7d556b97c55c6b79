"""A visitor's runs while they are being made, and when it is worth showing how far they have got."""

import math
from collections.abc import Generator, Mapping, Sequence
from functools import partial
from time import perf_counter
from typing import TypeAlias, cast

from descentlab.mathematics.arrays import Point
from descentlab.mathematics.judging.level_spots import is_quick_to_search
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.running.single import Descent
from descentlab.tasks.pausable import Task
from descentlab.tasks.session_cache import AsJob

Inputs: TypeAlias = tuple[Objective, Recipe, Point]

FIRST_SECONDS = 0.04  # of work, before unfinished runs are shown
SHORT_SECONDS = 0.15  # runs that will be done within this are waited for
CLICK_SECONDS, DRAG_SECONDS = 0.001, 0.0015  # of stepping, before a new start's runs are previewed
_STEPS_FOR_A_CLICK = 64  # playback takes three seconds over them
_OVERTIME = 3  # a preview may take this many times as long, to get as far as is hoped


def _descending(inputs: Inputs) -> Generator[float | Descent, None, Run]:
    """Its one draft is the descent itself, which every follower can look at."""
    (descent := Descent(*inputs)).advance()
    yield descent
    while not descent.run:
        descent.advance()
        yield descent.fraction
    return descent.run


class _Followed:
    """A run that other visitors may be making too."""

    def __init__(self, as_job: AsJob, inputs: Inputs) -> None:
        self._begin = partial(as_job, partial(_descending, inputs), key=("run", inputs))
        self._work: Generator[float | Descent, None, Run] | None = None
        self._descent: Descent | None = None
        self.run: Run | None = None

    @property
    def fraction(self) -> float:
        return 1.0 if self.run else self._descent.fraction if self._descent else 0.0

    @property
    def steps(self) -> int:
        return self.run.steps if self.run else self._descent.steps if self._descent else -1

    @property
    def has_stopped(self) -> bool:
        return bool(self.run or (self._descent and self._descent.has_stopped))

    def advance(self) -> None:
        work, self._work = self._work or self._begin(), None  # one that raises is spent
        try:
            if isinstance(item := next(work), Descent):
                self._descent = item
            self._work = work
        except StopIteration as done:
            self.run, self._descent = done.value, None

    def so_far(self) -> Run:
        """It must have advanced."""
        return self.run or cast(Descent, self._descent).so_far()


class Stream:
    """It outlives a request, so a pan or another tab neither restarts the runs nor sends them again."""

    def __init__(
        self, as_job: AsJob, wanted: Sequence[Inputs] = (), begun: Mapping[Inputs, _Followed] | None = None
    ) -> None:
        self._as_job, self._wanted = as_job, wanted
        self._begun = {inputs: (begun or {}).get(inputs) or _Followed(as_job, inputs) for inputs in wanted}
        self._descents = [self._begun[inputs] for inputs in wanted]
        self._shown: list[Run] = []
        self._worked = self._due = 0.0  # seconds
        self._only_the_start_moved = False
        self._steps_previewed: float | None = None
        self._steps_in_drag = math.inf  # how many the latest move showed

    def turned_to(self, wanted: Sequence[Inputs]) -> "Stream":
        """Only the runs whose settings have changed are made again."""
        if wanted == self._wanted:
            return self
        turned = Stream(self._as_job, wanted, self._begun)
        if [inputs[:2] for inputs in wanted] == [inputs[:2] for inputs in self._wanted]:
            turned._only_the_start_moved, turned._steps_in_drag = True, self._steps_in_drag
        return turned

    def preview(self, is_dragged: bool) -> Task[list[Run] | None]:
        """The first steps from a start that has just been moved. None if the whole runs will be along as soon.

        A drag shows the same number at each move for as long as it can, so that the paths' ends do not flicker.
        """
        if not self._only_the_start_moved or self._shown or all(each.run for each in self._descents):
            return None
        if self._steps_previewed is None:
            seconds, hoped = (DRAG_SECONDS, self._steps_in_drag) if is_dragged else (CLICK_SECONDS, _STEPS_FOR_A_CLICK)
            self._steps_previewed = yield from self._step_abreast(seconds, hoped)
        steps = self._steps_previewed
        if is_dragged:
            self._steps_in_drag = steps
        is_quick = _is_quick_to_judge(self._wanted[0][0])
        if steps == math.inf and is_quick:
            return None
        runs = []
        for each in self._descents:
            # A drag shows the verdicts, so a run that has stopped is either judged or shown a step short of its end.
            is_cut = is_dragged and each.has_stopped and each.steps > 1 and not (is_quick or each.run)
            while is_dragged and each.has_stopped and each.steps <= steps and not (is_cut or each.run):
                yield from self._work_at(each)
            runs.append(each.so_far().as_at(int(min(steps, each.steps - is_cut))))
        return runs

    def _step_abreast(self, seconds: float, hoped: float) -> Task[float]:
        """Returns a power of two that no run is still short of, or infinity if they have all stopped."""
        longest = 0.0  # one hold-up, as by the garbage collector, must not cut the paths short for a moment
        while going := [each for each in self._descents if not each.has_stopped]:
            last, worked = min(going, key=lambda each: each.steps), self._worked
            is_late = worked > seconds if last.steps >= hoped else worked - longest > _OVERTIME * seconds
            if is_late and last.steps > 0:
                return 1 << (last.steps.bit_length() - 1)
            yield from self._work_at(last)
            longest = max(longest, self._worked - worked)
        return math.inf

    def _work_at(self, descent: _Followed) -> Task[None]:
        began = perf_counter()
        descent.advance()
        self._worked += perf_counter() - began
        yield self._done

    @property
    def _done(self) -> float:
        return sum(each.fraction for each in self._descents) / len(self._descents)

    def advance(self) -> Task[list[Run]]:
        """Work for a while, at each run in turn, and give them as far as they are to be shown."""
        until = self._worked + FIRST_SECONDS
        while pending := [each for each in self._descents if not each.run]:
            is_short = not self._shown and self._worked * (1 - self._done) < SHORT_SECONDS * self._done
            is_short &= self._worked < FIRST_SECONDS + SHORT_SECONDS
            if self._worked >= until and not is_short and all(each.fraction for each in pending):
                if self._worked >= self._due:
                    self._shown = [each.so_far() for each in self._descents]
                    self._due = self._worked + _until_next_showing(self._worked)
                return self._shown
            yield from self._work_at(min(pending, key=lambda each: each.fraction))
        self._shown = []
        return [each.so_far() for each in self._descents]


def _is_quick_to_judge(objective: Objective) -> bool:
    return objective.quadratic is not None or is_quick_to_search(objective)


def _until_next_showing(worked: float) -> float:
    """In proportion to the work done, so that all the showings together send a few times what the last one does."""
    return max(SHORT_SECONDS, min(0.7 * worked, 1.0), 0.25 * worked)
