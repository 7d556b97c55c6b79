"""One step of a run, taken apart into the arrows that add up to it and the rule with its numbers in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, norm
from descentlab.mathematics.methods.explanation import Explanation, Parts, as_tex
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.studies.replay import Replay
from descentlab.tasks.pausable import Task


class Piece(NamedTuple):
    kind: Literal["gradient", "memory", "noise", "turn", "decay"]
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
    parts: Parts | None  # None for a rule that does not explain itself

    @cached_property
    def vector(self) -> Array:
        with np.errstate(all="ignore"):
            return self.end - self.start

    @cached_property
    def explanation(self) -> Explanation:
        explain = self.run.recipe.method.explain
        with np.errstate(all="ignore"):
            return explain(self.parts) if explain and self.parts else Explanation()

    @property
    def lands(self) -> bool:
        return bool(np.isfinite(self.vector).all())

    @property
    def is_noisy(self) -> bool:
        return self.run.recipe.is_noisy(self.run.objective.rows, self.k)

    @property
    def kept_by_clipping(self) -> float:
        """The share of the gradient's length that clipping left."""
        clip = self.run.recipe.clip
        return 1.0 if clip is None or not self.parts else float(clip / np.maximum(norm(self.parts.unclipped), clip))

    @property
    def is_altered(self) -> bool:
        """The rule is given, or adds, more than a multiple of the true gradient."""
        return self.is_noisy or bool(self.run.recipe.weight_decay)

    @property
    def model(self) -> Array | None:
        """The Hessian of the quadratic model f + ∇f·s + ½sᵀHs, for a rule that aims at that model's level spot."""
        model = self.explanation.model
        is_true = not self.is_altered and self.kept_by_clipping == 1
        return model if model is not None and is_true and np.isfinite(model).all() else None

    @property
    def t(self) -> float | None:
        """Where the rule steps straight against the true gradient, the t in x − t∇f."""
        rate = self.explanation.rate
        if rate is None or np.ndim(rate) or self.explanation.carried or self.is_altered:
            return None
        return float(rate) * self.kept_by_clipping

    @cached_property
    def pieces(self) -> list[Piece]:
        """Laid tip to tail from `start`, they reach `end`."""
        with np.errstate(all="ignore"):
            pieces = self._along_and_across() if self.explanation.rate is None else self._carried_and_pulled()
        return pieces if self.lands and all(np.isfinite(piece.vector).all() for piece in pieces) else []

    @property
    def worked_rule(self) -> list[str]:
        """A line of LaTeX for each equation. A method always gives as many, so the page holds still."""
        lines = [f"{as_tex(self.start, 4)} + {as_tex(self.vector)}"]
        with np.errstate(all="ignore"):
            *preparation, move = (
                [*self._how_seen(self.parts), *self.explanation.worked(self.parts)] if self.parts else lines
            )
            end = np.where(
                abs(self.end) <= 4e-16 * abs(self.start), 0, self.end
            )  # only the subtraction's rounding is left
        return [*preparation, f"x_{{{self.k + 1}}} = {move} = {as_tex(end, 4)}"]

    def _how_seen(self, parts: Parts) -> list[str]:
        """How noise, clipping and weight decay turned the true gradient into the one that the rule was given."""
        recipe, objective = self.run.recipe, self.run.objective
        noisy, true = recipe.is_noisy(objective.rows), objective.function.grad(parts.at)
        made = f"{as_tex(true)} + {as_tex(parts.unclipped - true)}" if noisy else as_tex(true)
        if recipe.clip is not None:
            made = as_tex(self.kept_by_clipping) + (rf" \left({made}\right)" if noisy else made)
        if recipe.penalty:
            made += f" + {as_tex(recipe.penalty)} {as_tex(parts.at)}"
        is_plain = not (noisy or recipe.clip is not None or recipe.penalty)
        return [] if is_plain else [f"g_{{{self.k}}} = {made} = {as_tex(parts.g)}"]

    def _carried_and_pulled(self) -> list[Piece]:
        """The pull is split into the true gradient's share and the noise's. Clipping shortens both alike."""
        assert self.parts
        assert self.explanation.rate is not None
        told, kept, true = self.explanation, self.kept_by_clipping, self.run.objective.function.grad(self.parts.at)
        pieces = [Piece("memory", *told.carried)] if told.carried else []
        pieces.append(Piece("gradient", "clipped " * (kept < 1) + told.pull, -kept * self.explanation.rate * true))
        if self.is_noisy:
            pieces.append(Piece("noise", "noise", -kept * self.explanation.rate * (self.parts.unclipped - true)))
        if self.run.recipe.weight_decay:
            added = -self.explanation.rate * self.run.recipe.penalty * self.parts.at
            pieces.append(Piece("decay", "weight decay", added if told.decay is None else told.decay))
        return pieces

    def _along_and_across(self) -> list[Piece]:
        if len(self.vector) == 1:  # there is no way to turn
            return [Piece("gradient", "step", self.vector)]
        along = multiple_of(self.gradient, self.vector) * self.gradient
        turn = self.explanation.turn + " and noise" * bool(self.parts and self.is_noisy)
        turn += " and weight decay" * bool(self.parts and self.run.recipe.weight_decay)
        return [Piece("gradient", "along the gradient’s line", along), Piece("turn", turn, self.vector - along)]


def multiple_of(direction: Array, vector: Array) -> float:
    """The t that brings t·direction nearest to `vector`. Nothing is squared, so tiny steps do not underflow."""
    with np.errstate(all="ignore"):
        return float(direction / length @ vector / length) if (length := norm(direction)) else 0.0


def steps_to_show(run: Run) -> int:
    """The steps that were taken, and the one that broke down, unless the start itself was unusable."""
    broke_on_a_step = run.beyond is not None and not np.array_equal(run.beyond, run.path[-1])
    return run.steps + broke_on_a_step


def step_at(replay: Replay, playhead: int) -> Task[Step | None]:
    """The step that leaves the playhead or, at the end, the last one. None if the run never moved off its start."""
    run = replay.run
    k = min(playhead, steps_to_show(run) - 1)
    if k < 0:
        return None
    parts = (yield from replay.parts(k)) if run.recipe.method.explain else None
    end = run.path[k + 1] if k < run.steps else np.asarray(run.beyond)
    with np.errstate(all="ignore"):
        return Step(run, k, run.path[k], end, run.objective.function.grad(run.path[k]), parts)
