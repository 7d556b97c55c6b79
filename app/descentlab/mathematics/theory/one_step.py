"""One step of a run, taken apart into the arrows that add up to it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint, Work
from descentlab.mathematics.methods import METHODS
from descentlab.mathematics.run import Run
from descentlab.mathematics.theory.replay import Insides, Replay

_AGAINST_GRADIENT = ("gd", "sgd", "armijo", "exact")


class Piece(NamedTuple):
    kind: Literal["gradient", "memory", "noise", "turn"]
    name: str
    vector: Array


@dataclass(frozen=True, eq=False)
class Step:
    """From iterate k to the next. After a breakdown, `end` is the point that could not be used, and may be NaN."""

    run: Run
    k: int
    start: Array
    end: Array
    gradient: Array  # the true one, at `start`
    insides: Insides | None  # None for a user's own rule, which is known by its path alone

    @cached_property
    def vector(self) -> Array:
        with np.errstate(all="ignore"):
            return self.end - self.start

    @property
    def lands(self) -> bool:
        return bool(np.isfinite(self.vector).all())

    @property
    def eta(self) -> float:
        return float(self.run.recipe.eta_at(self.k))

    @property
    def is_noisy(self) -> bool:
        return self.run.recipe.is_noisy(self.run.surface.rows, self.k)

    @property
    def kept_by_clipping(self) -> float:
        """The share of the gradient's length that clipping left."""
        if not self.insides or not self.insides.unclipped.any():
            return 1.0
        return math.hypot(*self.insides.seen) / math.hypot(*self.insides.unclipped)

    @property
    def t(self) -> float | None:
        """Where the rule steps straight against the true gradient, the t in x − t∇f."""
        method = self.run.recipe.method
        if not self.insides or method.name not in _AGAINST_GRADIENT or self.is_noisy:
            return None
        return multiple_of(-self.gradient, self.vector) if method.searches else self.eta * self.kept_by_clipping

    @cached_property
    def pieces(self) -> list[Piece]:
        """Laid tip to tail from `start`, they reach `end`."""
        with np.errstate(all="ignore"):
            pieces = self._pieces(self.insides) if self.insides else self._along_and_across("sideways")
        return pieces if self.lands and all(np.isfinite(piece.vector).all() for piece in pieces) else []

    def _pieces(self, insides: Insides) -> list[Piece]:
        recipe, g = self.run.recipe, insides.seen
        match recipe.method.name:
            case "gd" | "sgd":
                return self._pulls(insides, self.eta)
            case "armijo" | "exact":
                return self._pulls(insides, self.t)
            case "momentum":
                return [Piece("memory", "velocity", recipe.beta * insides.before["v"]), *self._pulls(insides, self.eta)]
            case "nesterov" | "nesterov-schedule":
                return [Piece("memory", "look-ahead", insides.probe - self.start), *self._pulls(insides, self.eta)]
            case "adagrad" | "rmsprop":
                return self._pulls(insides, self._rates(g), "rescaled pull")
            case "adam":
                rates = self._rates(insides.after["m"])
                velocity = Piece("memory", "velocity", -rates * recipe.beta * insides.before["m"])
                return [velocity, *self._pulls(insides, rates * (1 - recipe.beta), "rescaled pull")]
            case "cg":
                d = insides.after["d"]
                t = multiple_of(d, self.vector)
                return [Piece("memory", "old direction", t * (d + g)), *self._pulls(insides, t)]
            case "newton" | "bfgs":
                return self._along_and_across("turn by curvature" + " and noise" * self.is_noisy)
        return self._along_and_across("sideways")

    def _rates(self, pull: Array) -> Array:
        """The learning rate that an adaptive method gave each coordinate."""
        return np.where(pull == 0, 0.0, -self.vector / pull)

    def _pulls(self, insides: Insides, rate: PerPoint, name: str = "gradient’s pull") -> list[Piece]:
        """−rate·g, split into the true gradient's share and the noise's. Clipping shortens both alike."""
        true, kept = self.run.surface.function.grad(insides.probe), self.kept_by_clipping
        pulls = [Piece("gradient", "clipped " * (kept < 1) + name, -rate * kept * true)]
        return pulls + [Piece("noise", "noise", -rate * kept * (insides.unclipped - true))] * self.is_noisy

    def _along_and_across(self, name: str) -> list[Piece]:
        along = multiple_of(self.gradient, self.vector) * self.gradient
        return [Piece("gradient", "along the gradient’s line", along), Piece("turn", name, self.vector - along)]


def multiple_of(direction: Array, vector: Array) -> float:
    """The t that brings t·direction nearest to `vector`. Nothing is squared, so tiny steps do not underflow."""
    length = math.hypot(*direction)
    with np.errstate(all="ignore"):
        return float(direction / length @ vector / length) if length else 0.0


def steps_to_show(run: Run) -> int:
    """The steps that were taken, and the one that broke down, unless the start itself was unusable."""
    broke_on_a_step = run.beyond is not None and not np.array_equal(run.beyond, run.path[-1])
    return run.steps + broke_on_a_step


def step_at(replay: Replay, playhead: int) -> Work[Step | None]:
    """The step that leaves the playhead or, at the end, the last one. None if the run never moved off its start."""
    run = replay.run
    k = min(playhead, steps_to_show(run) - 1)
    if k < 0:
        return None
    method = run.recipe.method
    insides = (yield from replay.insides(k)) if METHODS.get(method.name) is method else None
    end = run.path[k + 1] if k < run.steps else np.asarray(run.beyond)
    with np.errstate(all="ignore"):
        return Step(run, k, run.path[k], end, run.surface.function.grad(run.path[k]), insides)
