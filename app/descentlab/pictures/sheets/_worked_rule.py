"""A step's update rule with its real numbers in it, as LaTeX."""

import math

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.theory.one_step import Step, multiple_of
from descentlab.mathematics.theory.replay import Insides


def worked_rule(step: Step) -> list[str]:
    """One line for each of the rule's equations. A method always gives as many, so the page holds still."""
    with np.errstate(all="ignore"):
        *preparation, move = (
            [*_seen(step, step.insides), *_lines(step, step.insides)] if step.insides else [_plain_move(step)]
        )
        end = np.where(abs(step.end) <= 4e-16 * abs(step.start), 0, step.end)  # only the subtraction's rounding is left
    return [*preparation, f"x_{{{step.k + 1}}} = {move} = {_column(end, 4)}"]


def _seen(step: Step, insides: Insides) -> list[str]:
    """How noise and clipping turned the true gradient into the one that the rule was given."""
    recipe, surface = step.run.recipe, step.run.surface
    noisy, true = recipe.is_noisy(surface.rows), surface.function.grad(insides.probe)
    made = f"{_column(true)} + {_column(insides.unclipped - true)}" if noisy else _column(true)
    if recipe.clip is not None:
        made = _number(step.kept_by_clipping) + (rf" \left({made}\right)" if noisy else made)
    return [f"g_{{{step.k}}} = {made} = {_column(insides.seen)}"] if noisy or recipe.clip is not None else []


def _lines(step: Step, insides: Insides) -> list[str]:
    recipe, k, before, after = step.run.recipe, step.k, insides.before, insides.after
    x, eta, g = _column(step.start, 4), _number(step.eta), _column(insides.seen)
    match recipe.method.name:
        case "gd" | "sgd":
            return [f"{x} - {eta} {g}"]
        case "armijo" | "exact":
            return [f"{x} - {_number(step.t or 0)} {g}"]
        case "momentum":
            v = _column(after["v"])
            return [f"v_{{{k + 1}}} = {_number(recipe.beta, 6)} {_column(before['v'])} - {eta} {g} = {v}", f"{x} + {v}"]
        case "nesterov" | "nesterov-schedule":
            last, y = step.start - step.run.path[max(k - 1, 0)], _column(insides.probe, 4)
            beta = recipe.beta if "beta" in recipe.method.settings else multiple_of(last, insides.probe - step.start)
            return [f"y_{{{k}}} = {x} + {_number(beta, 4)} {_column(last)} = {y}", f"{y} - {eta} {g}"]
        case "adagrad":
            total = f"s_{{{k + 1}}} = {_column(before['s'])} + {{{g}}}^2 = {_column(after['s'])}"
            return [total, f"{x} - {eta} {_column(-step.vector / step.eta)}"]
        case "rmsprop" | "adam":
            averages = [_average("m", recipe.beta, g, k, insides)] if "m" in after else []
            averages.append(_average("s", recipe.beta2, f"{{{g}}}^2", k, insides))
            return [*averages, f"{x} - {eta} {_column(-step.vector / step.eta)}"]
        case "newton":
            (a, b), (_, c) = ([_number(entry) for entry in row] for row in step.run.surface.function.hess(step.start))
            return [rf"{x} - {eta} {{\begin{{bmatrix}} {a} & {b} \\ {b} & {c} \end{{bmatrix}}}}^{{+}} {g}"]
        case "bfgs":
            pull = (step.start - insides.trials[0]) / step.eta
            return [f"{x} - {_number(multiple_of(-pull, step.vector))} {_column(pull)}"]
        case "cg":
            d, beta = _column(after["d"]), multiple_of(before["d"], after["d"] + insides.seen)
            turn = f"d_{{{k}}} = -{g} + {_number(beta)} {_column(before['d'])} = {d}"
            return [turn, f"{x} + {_number(multiple_of(after['d'], step.vector))} {d}"]
    return [_plain_move(step)]


def _plain_move(step: Step) -> str:
    return f"{_column(step.start, 4)} + {_column(step.vector)}"


def _average(name: str, share: float, fresh: str, k: int, insides: Insides) -> str:
    old, new = _column(insides.before[name]), _column(insides.after[name])
    return f"{name}_{{{k + 1}}} = {_number(share, 6)} {old} + {_number(1 - share)} {fresh} = {new}"


def _column(vector: Array, figures: int = 3) -> str:
    top, bottom = (_number(value, figures) for value in vector)
    return rf"\begin{{bmatrix}} {top} \\ {bottom} \end{{bmatrix}}"


def _number(value: float, figures: int = 3) -> str:
    if not math.isfinite(value):
        return r"\text{undefined}" if math.isnan(value) else "{" + "-" * int(value < 0) + r"\infty}"
    mantissa, _, exponent = f"{value + 0.0:.{figures}g}".partition("e")
    if exponent and 0 < int(exponent) < 6:
        return f"{{{value:.0f}}}"
    return rf"{{{mantissa} {{\cdot}} 10^{{{int(exponent)}}}}}" if exponent else f"{{{mantissa}}}"
