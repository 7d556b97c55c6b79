"""The stopping rules. They are judged on the noise-free surface, for many points at once."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array, Mask, PerPoint, dot
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.running.run import Run

OVERFLOW = 1e300  # of |∇f|²: one more step could leave the floats


class Reading:
    """The true loss and gradient at some points, each computed only if a rule asks for it."""

    def __init__(self, objective: Objective, x: Array) -> None:
        self.objective = objective
        self.x = x

    @cached_property
    def loss(self) -> PerPoint:
        return self.objective.function.value(self.x)

    @cached_property
    def grad(self) -> Array:
        return self.objective.function.grad(self.x)

    @cached_property
    def grad_squared(self) -> PerPoint:
        return dot(self.grad, self.grad)

    @property
    def gap(self) -> PerPoint:
        return self.objective.gap(self.x, self.loss)

    @property
    def sound(self) -> PerPoint:
        """Neither overflowing nor undefined."""
        return self.grad_squared < OVERFLOW


class StoppingRule(NamedTuple):
    label: str
    fires: Callable[[Reading, Reading, Reading, float], PerPoint]  # from now, the step before, the start, and tol
    needs: str | None = None  # the fact without which it cannot be judged
    looks_back: bool = False

    def suits(self, objective: Objective) -> bool:
        holder = objective if self.needs == "held_out" else objective.facts
        return not self.needs or getattr(holder, self.needs) is not None

    def judges_start(self, noisy: bool) -> bool:
        """Noise must have its chance to push a run off a level spot."""
        return not (self.looks_back or noisy)


def _change(now: Reading, before: Reading, start: Reading, tol: float) -> PerPoint:
    return abs(now.loss - before.loss) <= tol * np.maximum(1, abs(before.loss))


def _step(now: Reading, before: Reading, start: Reading, tol: float) -> PerPoint:
    step = now.x - before.x
    return dot(step, step) <= tol * tol


def _certificate(now: Reading, before: Reading, start: Reading, tol: float) -> PerPoint:
    return now.grad_squared <= 2 * (now.objective.facts.mu or 0) * tol


STOPPING_RULES = {
    "budget": StoppingRule("Only the step budget", lambda now, before, start, tol: np.False_),
    "gradient": StoppingRule("Small gradient", lambda now, before, start, tol: now.grad_squared <= tol * tol),
    "change": StoppingRule("Small change in loss", _change, looks_back=True),
    "step": StoppingRule("Small step", _step, looks_back=True),
    "gap": StoppingRule("Small gap f − f*", lambda now, before, start, tol: now.gap <= tol * start.gap, "f_star"),
    "loss": StoppingRule("Loss below a value", lambda now, before, start, tol: now.loss < tol),
    "certificate": StoppingRule("Certificate |∇f|²/2μ", _certificate, "mu"),
    # It looks back further than one step, so `Patience` fires for it.
    "holdout": StoppingRule("No better held-out loss", lambda now, before, start, tol: np.False_, "held_out", True),
}


class Patience:
    """Early stopping: it runs out once the held-out loss has set no new low for so many steps."""

    def __init__(self, steps: int) -> None:
        self._steps, self._seen = steps, 0
        self._lowest: PerPoint = np.inf
        self._best_step: PerPoint = 0

    def runs_out(self, losses: Array) -> Mask:
        """At each of the next steps, which lie along the first axis. A second axis counts runs."""
        steps = (self._seen + np.arange(len(losses))).reshape(-1, *[1] * (losses.ndim - 1))
        lows = np.fmin.accumulate(np.concatenate([np.broadcast_to(self._lowest, losses[:1].shape), losses]))
        best = np.maximum.accumulate(np.where(losses < lows[:-1], steps, self._best_step))
        self._seen, self._lowest, self._best_step = self._seen + len(losses), lows[-1], best[-1]
        return np.asarray(steps - best >= self._steps)


def first_firings(run: Run) -> dict[str, int]:
    """The step at which each rule that can be judged here would have ended the run, if it would."""
    objective, path, tol, noisy = run.objective, run.path, run.recipe.tol, run.recipe.is_noisy(run.objective.rows)
    now, before, start = (Reading(objective, x) for x in (path.T, np.vstack([path[:1], path[:-1]]).T, path[0]))
    now.loss, before.loss = run.loss, np.append(run.loss[0], run.loss[:-1])
    if objective.dimension > 2:  # every gradient again would take as long as the run did
        with np.errstate(all="ignore"):
            now.grad_squared = run.gradient_norm**2
    firings: dict[str, int] = {}
    for name, rule in STOPPING_RULES.items():
        if rule.suits(objective):
            with np.errstate(all="ignore"):
                fires = rule.fires(now, before, start, tol) & (np.arange(len(path)) >= (not rule.judges_start(noisy)))
            firings |= {name: int(fires.argmax())} if fires.any() else {}
    if run.held_out_loss is not None and (late := Patience(run.recipe.patience).runs_out(run.held_out_loss)).any():
        firings["holdout"] = int(late.argmax())
    return firings
