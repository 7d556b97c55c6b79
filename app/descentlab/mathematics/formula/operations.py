"""What a row can do: to Python floats for one point, and to arrays for a batch, with the same rounding.

Only + − × ÷ and comparisons, which IEEE 754 fixes, are left to Python. `math.sin` and `np.sin` may differ in the last
bit, so everything else goes through NumPy for one point too.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from descentlab.mathematics.arrays import Array


class Operation(NamedTuple):
    """Every operation takes two inputs, so that running a list needs no branch. Some ignore the second."""

    on_floats: Callable[[float, float], float]
    on_arrays: Callable[[Any, Any, Any], Array]  # the third is where to write: None, a spare array or an input


def _of_one(ufunc: np.ufunc) -> Operation:
    return Operation(lambda a, _: float(ufunc(a)), lambda a, _, out: ufunc(a, out))


def _of_two(ufunc: np.ufunc) -> Operation:
    return Operation(lambda a, b: float(ufunc(a, b)), ufunc)


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _overwritten(values: Array, where: Any, value: float) -> Array:
    np.copyto(values, value, where=where)
    return values


def _damp(a: Array, b: Array, out: Array | None) -> Array:
    zero = (a == 0) | (b == 0)
    return _overwritten(np.multiply(a, b, out=out), zero, 0.0)


def _nonzero(a: Array, _: Array, out: Array | None) -> Array:
    zero = a == 0
    return _overwritten(np.positive(a, out=out), zero, math.nan)


def _guard(a: Array | float, b: Array, out: Array | None) -> Array:
    undefined = np.isnan(b)
    return _overwritten(np.positive(a, np.empty_like(b) if out is None else out), undefined, math.nan)


def _choice(beats: Callable[[Any, Any], Any]) -> Operation:
    """min or max. NumPy's own leave it to the processor which of 0.0 and −0.0 wins; adding 0.0 settles it."""
    ufunc = np.maximum if beats is operator.gt else np.minimum

    def on_arrays(a: Array, b: Array, out: Array | None) -> Array:
        chosen: Array = ufunc(a, b, out=out)
        chosen += 0.0
        return chosen

    return Operation(lambda a, b: (a if beats(a, b) or a != a else b) + 0.0, on_arrays)


OPERATIONS = {
    "add": Operation(operator.add, np.add),
    "subtract": Operation(operator.sub, np.subtract),
    "multiply": Operation(operator.mul, np.multiply),
    "divide": Operation(_divide, np.divide),
    "power": _of_two(np.float_power),  # np.power takes short cuts that depend on the shape of the exponent
    "max": _choice(operator.gt),
    "min": _choice(operator.lt),
    "abs": Operation(lambda a, _: abs(a), lambda a, _, out: np.abs(a, out)),
    # 1 where a > b, ½ at a tie, else 0
    "exceeds": Operation(
        lambda a, b: 1.0 if a > b else 0.5 if a == b else 0.0,
        lambda a, b, out: np.add(a > b, 0.5 * (a == b), out),
    ),
    # a × b, with 0 × ∞ = 0
    "damp": Operation(lambda a, b: a * b if a and b else 0.0, _damp),
    # a, but undefined at 0
    "nonzero": Operation(lambda a, _: a or math.nan, _nonzero),
    # a, but undefined where b is
    "guard": Operation(lambda a, b: a if b == b else math.nan, _guard),
    "ln": _of_one(np.log),
    **{
        name: _of_one(getattr(np, name))
        for name in (
            *("sign", "sqrt", "exp", "log2", "log10", "sin", "cos", "tan"),
            *("sinh", "cosh", "tanh", "arcsin", "arccos", "arctan"),
        )
    },
}
