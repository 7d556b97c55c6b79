"""A student's own update rule as a method, with its usual mistakes caught or made harmless."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, wraps
from itertools import islice, tee
from typing import Any, TypeAlias

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.method import Method, Rule, Steps
from descentlab.mathematics.methods.oracle import Oracle, launch
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.chunks import for_runs, varied
from descentlab.problems import BadInput, quoted

OwnRule: TypeAlias = Callable[..., Iterator[Array]]

_SETTINGS = ("beta", "beta2", "c", "shrink")
_REMINDER = "A rule loops with `for eta in etas`, and may call f.grad(x), f.value(x) and f.hess(x)."
_BATCH_HINT = (
    "Here many runs step at once, with x of shape (2, n): give sums and norms axis=0, as in "
    "np.linalg.norm(g, axis=0), and write np.where in place of if."
)
_TRIAL_STEPS, _TRIAL_RUNS = 8, 4  # few steps, or chaos would blow rounding up into a difference


@lru_cache(maxsize=64)  # so that a rule racing itself is one method, and its runs are told apart by their settings
def own_method(rule: OwnRule) -> Method:
    """`rule` is written like those in `methods.py`, but yields each point alone."""
    name = getattr(rule, "__name__", "my_rule")
    if not inspect.isgeneratorfunction(rule):
        raise BadInput(
            "method", f"{name} never yields. Write def {name}(f, x, etas), loop over etas, and yield each new point."
        )
    parameters = inspect.signature(rule).parameters.values()
    settings = [each for each in parameters if each.kind is each.KEYWORD_ONLY]
    if len(parameters) - len(settings) != 3:
        raise BadInput("method", f"Write it as def {name}(f, x, etas), with any settings after a star: *, beta=0.9.")
    for unknown in (each.name for each in settings if each.name not in _SETTINGS):
        mend = "Rename it, or set its value inside the rule."
        raise BadInput("method", f"{name} takes {unknown}, but a rule's settings are {', '.join(_SETTINGS)}. {mend}")
    if re.sub(r"_+", "-", name.lower()) in METHODS:  # or its link would open the built-in method of that name
        name = f"my_{name}"
    defaults = {each.name: each.default for each in settings if each.default is not each.empty}
    return Method(_guarded(rule, name), name, name, defaults=defaults, is_own=True)


def check_batch(objective: Objective, recipe: Recipe, starts: Array) -> None:
    """Refuses a student's rule if a few runs of the batch set off otherwise than they do alone."""
    if not recipe.method.is_own:
        return

    def first_steps(part: Recipe, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.array([point for point, _ in islice(launch(objective, part, x.copy())[1], _TRIAL_STEPS)])

    arrays = varied(recipe)
    x = np.array(np.broadcast_arrays(*starts.reshape(len(starts), -1), *arrays.values())[: len(starts)], dtype=float)
    together = first_steps(recipe, x)
    for cell in np.linspace(0, x.shape[1] - 1, _TRIAL_RUNS, dtype=int):
        alone = first_steps(for_runs(recipe, cell), x[:, cell])
        if not np.allclose(together[..., cell], alone, rtol=1e-6, atol=1e-9 * objective.scale.sides[0], equal_nan=True):
            raise BadInput(
                "method",
                f"{recipe.method.name} gives a run other steps in a batch than it gives that run alone. {_BATCH_HINT}",
            )


def _guarded(rule: OwnRule, name: str) -> Rule:
    """Exactly one fresh point for each step size, even if the rule updates in place, loops for ever or stops early."""

    @wraps(rule)
    def guarded(f: Oracle, x: Array, etas: Iterable[PerPoint], **settings: Any) -> Steps:
        offered, budget = tee(etas)
        points, resting = rule(f, x.copy(), offered, **settings), False
        for step, _ in enumerate(budget, 1):
            try:
                x = x if resting else _point(next(points), x, name)
            except StopIteration:
                if step == 1 or next(offered, None) is None:
                    raise BadInput("method", f"{name} skips steps. Put its yield inside the loop over etas.") from None
                resting = True
            except BadInput:
                raise
            except Exception as error:
                mend = _BATCH_HINT if x.ndim > 1 else _REMINDER
                raise BadInput("method", f"{name} failed at step {step}: {error}. {mend}") from error
            yield x, {}

    return guarded


def _point(given: Any, like: Array, name: str) -> Array:
    try:
        point = np.array(given, dtype=float)
    except (TypeError, ValueError):
        point = np.empty(0)
    if point.shape != like.shape:
        raise BadInput("method", f"{name} yields {quoted(given)}, which is not a point. Yield the new x alone.")
    return point
