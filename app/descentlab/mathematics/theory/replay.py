"""What a rule saw and kept inside one step, found by running the real rule again and listening."""

from array import array
from collections.abc import Generator, Mapping
from dataclasses import dataclass, replace
from inspect import getgeneratorlocals
from time import perf_counter
from typing import cast

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, Work
from descentlab.mathematics.drivers import PAUSE_SECONDS, launch
from descentlab.mathematics.oracle import Oracle
from descentlab.mathematics.run import Run

# The variables that each rule carries from step to step, by their names in `methods.py`.
_MEMORY = {"momentum": ("v",), "adagrad": ("s",), "rmsprop": ("s",), "adam": ("m", "s"), "cg": ("d",)}
_FORGETFUL = ("gd", "sgd", "armijo", "exact", "newton")  # the next step depends on the point alone


@dataclass(frozen=True, eq=False)
class Insides:
    probe: Array  # where the gradient was taken
    seen: Array  # the gradient as the rule got it: with noise, then clipped
    unclipped: Array
    trials: Array  # (n, 2): the points that backtracking tried, the accepted one last
    before: Mapping[str, Array]  # the rule's memory as the step began
    after: Mapping[str, Array]


class Replay:
    """A run of a built-in method, made again as far as it is asked about.

    It keeps its place when the asking is cancelled, so a moving playhead never makes it start over.
    """

    def __init__(self, run: Run, first: int = 0) -> None:
        self.run, self._first = run, first
        self._names = _MEMORY.get(run.recipe.method.name, ())
        self._vectors = array("d")  # for each step: probe, seen, unclipped, then the memory
        self._trials, self._trial_ends = array("d"), array("q", [0])
        self._awaits_gradient = True

        f, iterates = launch(run.surface, run.recipe, run.path[first].copy())
        self._iterates = cast(Generator[Array, None, None], iterates)
        self._grad, self._trial = f.grad, f.trial
        vars(f).update(grad=self._hear_grad, trial=self._hear_trial)
        # The same seed gives this twin the same draws.
        self._twin = None if run.recipe.clip is None else Oracle(run.surface, replace(run.recipe, clip=None))

    def insides(self, k: int) -> Work[Insides]:
        """Of the step from iterate k."""
        recipe = self.run.recipe
        steady = not (recipe.is_noisy(self.run.surface.rows) or recipe.decays or recipe.warmup)
        if steady and recipe.method.name in _FORGETFUL and k != self._first:
            return (yield from Replay(self.run, k).insides(k))
        k -= self._first
        while not self._advance(k + 1):
            yield len(self._trial_ends) / (k + 2)
        probe, seen, unclipped, *after = self._row(k)
        before = self._row(k - 1)[3:] if k else np.zeros((len(after), 2))
        trials = np.reshape(self._trials[self._trial_ends[k] : self._trial_ends[k + 1]], (-1, 2))
        memories = (dict(zip(self._names, values, strict=True)) for values in (before, after))
        return Insides(probe, seen, unclipped, trials, *memories)

    def _advance(self, steps: int) -> bool:
        pause = perf_counter() + PAUSE_SECONDS
        with np.errstate(all="ignore"):
            while len(self._trial_ends) <= steps:
                if perf_counter() > pause:
                    return False
                self._awaits_gradient = True
                next(self._iterates)
                for name in self._names:
                    self._vectors.frombytes(getgeneratorlocals(self._iterates)[name].tobytes())
                self._trial_ends.append(len(self._trials))
        return True

    def _row(self, k: int) -> Array:
        width = 2 * (3 + len(self._names))
        return np.reshape(self._vectors[k * width : (k + 1) * width], (-1, 2))

    def _hear_grad(self, x: Array) -> Array:
        g = self._grad(x)
        if self._awaits_gradient:  # any later one belongs to a line search
            self._awaits_gradient = False
            self._vectors.frombytes(x.tobytes() + g.tobytes() + (self._twin.grad(x) if self._twin else g).tobytes())
        return g

    def _hear_trial(self, x: Array) -> PerPoint:
        self._trials.frombytes(x.tobytes())
        return self._trial(x)
