"""`curve-fit`: reading the model, and finding where to start and where to look."""

import re
from functools import lru_cache

import numpy as np

from descentlab.experiment.fitting.fit import Fit, FitSettings, Rows
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.formula import Formula
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curve_fit import FEATURE, CurveFit
from descentlab.mathematics.losses.fits import MOST_UNEQUAL_SIDES
from descentlab.mathematics.losses.objective import Objective
from descentlab.problems import BadInput

_LEFT_SIDE = re.compile(r"\s*[^\W\d]\w*\s*(\([^()=]*\))?\s*=(?!=)")  # y = or f(x) =
_SIZES = (1.0, 0.5, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 1e-9, 1e-12)
_ROWS_TO_LOOK_AT = 200
_SEARCH_STEPS = 60
_FARTHEST = 1e50


def curve_fit(rows: Rows, settings: FitSettings) -> Fit:
    model = read_model(settings.model)
    loss, held_out = rows.losses(lambda u, v, _: CurveFit(u, v, model), 0.0)
    with np.errstate(all="ignore"):
        start = _start(loss)
        some = slice(None, None, loss.rows // _ROWS_TO_LOOK_AT + 1)
        good = _nearby_fit(CurveFit(loss.u[:, some], loss.v[some], model), start)
    sides = np.maximum(2.2 * abs(good - start), 0.8 * np.maximum(abs(good), abs(start)))
    if equal_scales := bool(sides.max() <= MOST_UNEQUAL_SIDES * sides.min()):
        sides[:] = sides.max()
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
    return model


def _start(loss: CurveFit) -> Array:
    """Near 1, or smaller if the model is wild there. They differ, or two like terms could never part."""
    count = len(loss.variables)
    shape = np.round(1 - np.arange(count) / max(10, 2 * count), 2)
    signs = np.array([np.ones(count), -np.ones(count), *(1 - 2 * np.eye(count))])
    candidates = np.array([[float(f"{each:.2g}") for each in size * shape] * sign for size in _SIZES for sign in signs])
    tame = 10 * max(float(np.mean(np.square(loss.v))), 1e-300)
    best, least = None, np.inf
    for x in candidates[:: 1 if count <= 4 else len(signs)]:
        if (f := loss.value(x)) < least and np.isfinite(loss.grad(x)).all():
            best, least = x, f
        if least <= tame:
            break
    if best is None:
        why = "It has no value or no slope at some rows, for all the parameters that were tried"
        mend = "Look for a root, a logarithm, a power or a division that meets an x of 0 or less."
        raise BadInput("model", f"{why}. {mend}")
    return np.asarray(best)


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
            if lower > f * (1 - 1e-4):  # a valley with no end would otherwise stretch the picture
                break
            x, f, damping = trial, lower, damping / 3
        else:
            damping *= 4
    return x
