"""A student's own update rule as a method, with its usual mistakes caught or made harmless."""

import inspect
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, wraps
from itertools import tee
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.method import Method, Rule
from descentlab.mathematics.methods import METHODS
from descentlab.mathematics.oracle import Oracle
from descentlab.problems import BadInput, quoted

_SETTINGS = ("beta", "beta2", "c", "shrink")
_REMINDER = "A rule loops with `for eta in etas`, and may call f.grad(x), f.value(x) and f.hess(x)."


@lru_cache(maxsize=64)  # so that a rule racing itself is one method, and its runs are told apart by their settings
def own_method(rule: Rule) -> Method:
    """`rule` is written like those in `methods.py`."""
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
    return Method(name, name, _guarded(rule, name), defaults=defaults)


def is_own(method: Method) -> bool:
    return METHODS.get(method.name) is not method


def _guarded(rule: Rule, name: str) -> Rule:
    """Exactly one fresh point for each step size, even if the rule updates in place, loops for ever or stops early."""

    @wraps(rule)
    def guarded(f: Oracle, x: Array, etas: Iterable[PerPoint], **settings: Any) -> Iterator[Array]:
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
                raise BadInput("method", f"{name} failed at step {step}: {error}. {_REMINDER}") from error
            yield x

    return guarded


def _point(given: Any, like: Array, name: str) -> Array:
    try:
        point = np.array(given, dtype=float)
    except (TypeError, ValueError):
        point = np.empty(0)
    if point.shape != like.shape:
        raise BadInput("method", f"{name} yields {quoted(given)}, which is not a point. Yield the new x alone.")
    return point
