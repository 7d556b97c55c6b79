"""`curve-fit`: reading the model, and finding where to start and where to look."""

import re
from functools import lru_cache

import numpy as np

from descentlab.experiment.fitting.fit import Fit, FitSettings, Rows
from descentlab.experiment.fitting.framing import evened
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curve_fit import FEATURE, CurveFit
from descentlab.mathematics.losses.objective import Objective
from descentlab.numerals import rounded
from descentlab.problems import BadInput

_LEFT_SIDE = re.compile(r"\s*[^\W\d]\w*\s*(\([^()=]*\))?\s*(?:[=:]=|[=~≈])")  # y =, f(x) = or R's y ~
_SIZES = (1.0, 0.5, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-9, 1e-12)
_ROWS_TO_LOOK_AT = 200
_SEARCH_STEPS = 60
_MOST_TRIED = 8
_SEARCH_OPERATIONS = 60_000  # in one gradient, summed over the starts
_FARTHEST = 1e50


def curve_fit(rows: Rows, settings: FitSettings) -> Fit:
    model = read_model(settings.model)
    loss, held_out = rows.losses(lambda u, v, _: CurveFit(u, v, model), 0.0)
    with np.errstate(all="ignore"):
        start, good = _start_and_fit(loss)
    sides, equal_scales = evened(np.maximum(2.2 * abs(good - start), 0.8 * np.maximum(abs(good), abs(start))))
    scale = Box.around((2 * good + start) / 3, sides)
    named = rows.training.kind, rows.training.kind, loss, loss.tex, scale, tuple(start.tolist()), loss.variables
    objective = Objective(*named, suggestions={"all": {"steps": 2000}}, held_out=held_out)
    return Fit(objective, rows, settings, equal_scales=equal_scales)


@lru_cache(maxsize=64)
def read_model(text: str) -> Formula:
    skipped = left.end() if (left := _LEFT_SIDE.match(text)) else 0
    try:
        model = Formula(text[skipped:])
    except BadInput as problem:
        raise BadInput("model", problem.reason, problem.column and problem.column + skipped) from None
    if FEATURE not in model.tree.names:
        raise BadInput("model", "It does not use the feature. Write x for the feature, as in a*exp(b*x).")
    if len(model.variables) < 2:
        raise BadInput("model", "It has nothing to fit. Use letters other than x and e as parameters, as in a*x + b.")
    if "y" in model.variables:
        raise BadInput("model", "y would be fitted as a parameter. Write only the prediction, as in a*x + b.")
    if "d" in model.variables and "e" in model.tree.names and not re.search(r"e\s*(\^|\*\*)", text):
        raise BadInput("model", "e is the constant 2.718…, so it would not be fitted. Use another letter, or exp(1).")
    return model


def _start_and_fit(loss: CurveFit) -> tuple[Array, Array]:
    """The first of a few round starts from which the rows can be fitted well, and that fit.

    Parameters near 1 may make the model wild, or so flat that nothing moves, as e^(−200b) is.
    """
    some = slice(None, None, loss.rows // _ROWS_TO_LOOK_AT + 1)
    few, found = CurveFit(loss.u[:, some], loss.v[some], loss.model), list[tuple[float, Array, Array]]()
    usable = (x for x in _candidates(len(loss.variables)) if np.isfinite(few.grad(x)).all())
    tame = 10 * float(np.mean(np.square(loss.v)))
    for start in sorted(usable, key=lambda x: max(float(few.value(x)), tame)):
        if not (np.isfinite(loss.grad(start)).all() and np.isfinite(loss.value(start))):
            continue
        found.append((float(few.value(end := _nearby_fit(few, start))), start, end))
        if found[-1][0] <= few.v.var() / 5 or len(found) * few.cost > _SEARCH_OPERATIONS or len(found) == _MOST_TRIED:
            break
    if not found:
        why = "It has no value or no slope at some rows, for all the parameters that were tried"
        mend = "Look for a root, a logarithm, a power or a division that meets an x of 0 or less."
        raise BadInput("model", f"{why}. {mend}")
    least = min(f for f, _, _ in found)
    return next((start, end) for f, start, end in found if f <= 1.05 * least)


def _candidates(count: int) -> list[Array]:
    """The parameters differ, or two like terms could never part."""
    shape = 1 - np.arange(count) / max(10, 2 * count)
    signs = [np.ones(count), -np.ones(count), *(1 - 2 * np.eye(count))[: count * (1 < count <= 4)]]
    return [np.array([rounded(each, 2) for each in size * shape]) * sign for sign in signs for size in _SIZES]


def _nearby_fit(loss: CurveFit, x: Array) -> Array:
    """By Levenberg and Marquardt's method. It only frames the picture, and is never shown as the best fit."""
    damping, f = 1e-2, loss.value(x)
    for _ in range(_SEARCH_STEPS):
        jacobian = loss.jacobian(x)
        normal = jacobian @ jacobian.T / loss.rows
        damped = normal + damping * np.diag(np.diag(normal) + 1e-300)
        if not np.isfinite(damped).all():
            break
        trial = x - np.linalg.lstsq(damped, loss.grad(x), rcond=None)[0]
        if (lower := loss.value(trial)) < f and abs(trial).max() < _FARTHEST:
            if lower > f * (1 - 1e-4) and damping < 1:  # a valley with no end would otherwise stretch the picture
                break
            x, f, damping = trial, lower, damping / 3
        else:
            damping *= 4
    return x
