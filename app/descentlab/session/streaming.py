"""A visitor's runs while they are being made, and when it is worth showing how far they have got."""

from collections.abc import Generator, Mapping, Sequence
from functools import partial
from time import perf_counter
from typing import TypeAlias, cast

from descentlab.mathematics.arrays import Point
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.running.single import Descent
from descentlab.tasks.pausable import Task
from descentlab.tasks.session_cache import AsJob

Inputs: TypeAlias = tuple[Objective, Recipe, Point]

FIRST_SECONDS = 0.04  # of work, before unfinished runs are shown
SHORT_SECONDS = 0.15  # runs that will be done within this are waited for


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

    def turned_to(self, wanted: Sequence[Inputs]) -> "Stream":
        """Only the runs whose settings have changed are made again."""
        return self if wanted == self._wanted else Stream(self._as_job, wanted, self._begun)

    def advance(self) -> Task[list[Run]]:
        """Work for a while, at each run in turn, and give them as far as they are to be shown."""
        until = self._worked + FIRST_SECONDS
        while pending := [each for each in self._descents if not each.run]:
            done = sum(each.fraction for each in self._descents) / len(self._descents)
            is_short = not self._shown and self._worked * (1 - done) < SHORT_SECONDS * done
            is_short &= self._worked < FIRST_SECONDS + SHORT_SECONDS
            if self._worked >= until and not is_short and all(each.fraction for each in pending):
                if self._worked >= self._due:
                    self._shown = [each.so_far() for each in self._descents]
                    self._due = self._worked + _until_next_showing(self._worked)
                return self._shown
            began = perf_counter()
            min(pending, key=lambda each: each.fraction).advance()
            self._worked += perf_counter() - began
            yield done
        self._shown = []
        return [each.so_far() for each in self._descents]


def _until_next_showing(worked: float) -> float:
    """In proportion to the work done, so that all the showings together send a few times what the last one does."""
    return max(SHORT_SECONDS, min(0.7 * worked, 1.0), 0.25 * worked)
