"""A range that holds every value of a formula, by interval arithmetic. It may be wider than the true range."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from descentlab.mathematics.formula.translation import number_of
from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.vocabulary import NUMBERS

if TYPE_CHECKING:
    from descentlab.mathematics.formula.formula import Formula


class Range(NamedTuple):
    low: float
    high: float


class LowerBound(NamedTuple):
    value: float  # −∞ where none is found
    is_limit: bool  # only approached far away, as eˣ approaches 0, so a point that has this value was rounded to it


UNKNOWN = LowerBound(-math.inf, is_limit=True)
_EVERYTHING = Range(-math.inf, math.inf)
_RISING: dict[str, tuple[Callable[[float], float], Range]] = {  # each with its domain
    "sqrt": (np.sqrt, Range(0, math.inf)),
    "ln": (np.log, Range(0, math.inf)),
    "log2": (np.log2, Range(0, math.inf)),
    "log10": (np.log10, Range(0, math.inf)),
    "arcsin": (np.arcsin, Range(-1, 1)),
    "sinh": (np.sinh, _EVERYTHING),
}
_FLATTENING: dict[str, Callable[[float], float]] = {"exp": np.exp, "tanh": np.tanh, "arctan": np.arctan}


def lower_bound(formula: "Formula") -> LowerBound:
    """A bound that is reached does not change when the variables, and the tails that flatten out, are cut short."""
    with np.errstate(all="ignore"):
        whole = range_of(formula.tree, formula.constants).low
        near = _Ranges(formula.constants, 1e4, 8.0).of(formula.tree).low
    return LowerBound(float(whole), bool(near != whole or whole == -math.inf))


def axes_used(formula: "Formula") -> list[int]:
    return [axis for axis, name in enumerate(formula.variables) if name in formula.tree.names]


def range_of(node: Node, constants: Mapping[str, float]) -> Range:
    with np.errstate(all="ignore"):
        return _Ranges(constants, math.inf, math.inf).of(node)


class _Ranges(NamedTuple):
    constants: Mapping[str, float]
    farthest: float  # of each variable
    longest_tail: float  # of the input to a function that flattens out

    def of(self, node: Node) -> Range:
        if node.names <= {*NUMBERS, *self.constants}:
            return Range(*[number_of(node, self.constants)] * 2)
        found = self._combined(node, [self.of(part) for part in node.parts])
        return _EVERYTHING if math.isnan(found.low) or math.isnan(found.high) else found

    def _combined(self, node: Node, parts: list[Range]) -> Range:
        match node.text if node.kind == "call" else node.kind, parts:
            case "name", _:
                return Range(-self.farthest, self.farthest)
            case "negative", [only]:
                return Range(-only.high, -only.low)
            case "sum", _:
                return Range(*map(sum, zip(*parts, strict=True)))
            case "product", _:
                return reduce(_product, parts)
            case "quotient", [numerator, denominator]:
                return _product(numerator, _power(denominator, -1))
            case "power", [base, exponent] if exponent.low == exponent.high:
                return _power(base, exponent.low)
            case "power", [base, exponent] if base.low > 0:
                return self._flattening("exp", _product(Range(*np.log(base)), exponent))
            case "min" | "max" as name, _:
                return Range(*map(min if name == "min" else max, zip(*parts, strict=True)))
            case "abs", [only]:
                return _size(only)
            case "cosh", [only]:
                return Range(*np.cosh(_size(only)))
            case "sin" | "cos", _:
                return Range(-1, 1)
            case "arccos", _:
                return Range(0, math.pi)
            case name, [only] if name in _FLATTENING:
                return self._flattening(name, only)
            case name, [only] if name in _RISING:
                function, domain = _RISING[name]
                return Range(*map(function, np.clip(only, *domain)))
        return _EVERYTHING

    def _flattening(self, name: str, given: Range) -> Range:
        return Range(*map(_FLATTENING[name], np.clip(given, -self.longest_tail, self.longest_tail)))


def _size(given: Range) -> Range:
    return Range(max(given.low, -given.high, 0), max(given.high, -given.low))


def _product(a: Range, b: Range) -> Range:
    corners = [first * second if first and second else 0.0 for first in a for second in b]
    return Range(min(corners), max(corners))


def _power(base: Range, exponent: float) -> Range:
    if exponent % 2 == 0:
        base = _size(base)
    elif exponent % 2 != 1:  # a fractional power has no value below 0
        base = Range(max(base.low, 0), max(base.high, 0))
    if exponent < 0 and base.low < 0 <= base.high:
        return _EVERYTHING
    return Range(*sorted(np.float_power(np.add(base, 0.0), exponent)))
