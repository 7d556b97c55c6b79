"""The parts of any one step of a run, found by running its rule again."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from descentlab.mathematics.methods.explanation import Parts
from descentlab.mathematics.methods.oracle import Oracle, launch
from descentlab.mathematics.running.run import Run
from descentlab.tasks.pausable import PAUSE_SECONDS, Task

_MOST_NUMBERS = 2_000_000  # beyond this, earlier steps are forgotten, and going back to one starts over


class Replay:
    """It keeps its place when the asking is cancelled, so a moving playhead never makes it start over."""

    def __init__(self, run: Run, first: int = 0) -> None:
        self.run, self._first = run, first
        self._rewind()

    def _rewind(self) -> None:
        run, self._done = self.run, 0
        self._steps = launch(run.objective, run.recipe, run.path[self._first].copy())[1]
        # The same seed gives this twin the same draws.
        unaltered = replace(run.recipe, clip=None, weight_decay=0.0)
        is_altered = run.recipe.clip is not None or run.recipe.penalty
        self._twin = Oracle(run.objective, unaltered, run.path[0]) if is_altered else None
        self._forget()

    def _forget(self) -> None:
        self._oldest = self._done
        # A long run's parts would take many times the memory as separate arrays.
        self._numbers: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))
        self._ends: defaultdict[str, array[int]] = defaultdict(lambda: array("q", [0]))
        self._shapes: dict[str, tuple[int, ...]] = {}

    def parts(self, k: int) -> Task[Parts]:
        """Of the step from iterate k, with `at`, where the gradient was taken, and that gradient `unclipped`.

        The latter is also without weight decay.
        """
        recipe = self.run.recipe
        steady = not (recipe.is_noisy(self.run.objective.rows) or recipe.decays or recipe.warmup)
        if steady and recipe.method.memoryless and k != self._first:
            return (yield from Replay(self.run, k).parts(k))
        index = k - self._first
        if self._oldest and index <= self._oldest:
            self._rewind()
        while self._done <= index:
            pause = perf_counter() + PAUSE_SECONDS
            with np.errstate(all="ignore"):
                while self._done <= index and perf_counter() < pause:
                    if sum(map(len, self._numbers.values())) > _MOST_NUMBERS:
                        self._keep_the_last()
                    self._record_next()
            if self._done <= index:
                yield self._done / (index + 1)
        own, x = self._recorded(index), self.run.path[k]
        old = self._recorded(index - 1) if index else {name: np.zeros_like(value) for name, value in own.items()}
        given = {name: getattr(recipe, name) for name in recipe.method.settings} | {"at": x, "unclipped": own["g"]}
        return Parts(**given | own, k=k, x=x, eta=float(recipe.eta_at(k)), old=Parts(**old))

    def _keep_the_last(self) -> None:
        last = self._recorded(self._done - 1)
        self._done -= 1
        self._forget()
        self._record(last)

    def _record_next(self) -> None:
        parts = next(self._steps)[1]
        if self._twin:
            parts = {**parts, "unclipped": self._twin.grad(parts.get("at", self.run.path[self._first + self._done]))}
        self._record(parts)

    def _record(self, parts: Mapping[str, Any]) -> None:
        for name, value in parts.items():
            numbers = np.asarray(value, float)
            self._numbers[name].frombytes(numbers.tobytes())
            self._ends[name].append(len(self._numbers[name]))
            self._shapes[name] = numbers.shape and (-1, *numbers.shape[1:])
        self._done += 1

    def _recorded(self, index: int) -> dict[str, Any]:
        index -= self._oldest
        return {
            name: np.reshape(self._numbers[name][ends[index] : ends[index + 1]], self._shapes[name])[()]
            for name, ends in self._ends.items()
        }
