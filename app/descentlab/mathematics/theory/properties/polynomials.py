"""A polynomial formula along a line, in exact fractions. Its degree proves what no sample of points can."""

from fractions import Fraction
from itertools import zip_longest

from descentlab.mathematics.formula import Formula
from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.vocabulary import NUMBERS
from descentlab.tasks.pausable import Task

Coefficients = list[Fraction]  # of 1, t, t², …, without trailing zeros
_HIGHEST_DEGREE = 16
_MOST_BITS = 1000


class _OutOfReachError(Exception):
    """Not a polynomial, or one too large to expand."""


def along_line(formula: Formula, direction: tuple[int, ...]) -> Task[Coefficients | None]:
    """f(t·direction) as a polynomial in t, if it is written as one."""
    names = {name: _constant(value) for name, value in {**NUMBERS, **formula.constants}.items()}
    slopes = zip(formula.variables, direction, strict=True)
    names |= {name: _trimmed([Fraction(0), Fraction(slope)]) for name, slope in slopes}
    try:
        return (yield from _expanded(formula.tree, names))
    except _OutOfReachError:
        return None


def _expanded(node: Node, names: dict[str, Coefficients]) -> Task[Coefficients]:
    if node.kind == "call":
        raise _OutOfReachError
    parts = []
    for part in node.parts:
        parts.append((yield from _expanded(part, names)))
    match node.kind, parts:
        case "number", _:
            return _constant(float(node.text))
        case "name", _:
            return names[node.text]
        case "negative", [only]:
            return [-each for each in only]
        case "sum", _:
            return _trimmed([sum(column, Fraction(0)) for column in zip_longest(*parts, fillvalue=Fraction(0))])
        case "product", _:
            return (yield from _product(parts))
        case "quotient", [numerator, [denominator]]:
            return (yield from _product([numerator, [1 / denominator]]))
        case "power", [base, [exponent]] if exponent in range(_HIGHEST_DEGREE + 1):
            return (yield from _product([base] * int(exponent)))
    raise _OutOfReachError


def _product(factors: list[Coefficients]) -> Task[Coefficients]:
    result = [Fraction(1)]
    for factor in factors:
        terms = [Fraction(0)] * (len(result) + len(factor))
        for i, a in enumerate(result):
            for j, b in enumerate(factor):
                terms[i + j] += a * b
        result = _trimmed(terms)
        bits = (max(each.numerator.bit_length(), each.denominator.bit_length()) for each in result)
        if len(result) > _HIGHEST_DEGREE + 1 or max(bits, default=0) > _MOST_BITS:
            raise _OutOfReachError
        yield 0.0
    return result


def _constant(value: float) -> Coefficients:
    """Read as the decimal that was typed, so that 0.1 + 0.2 − 0.3 is 0."""
    return _trimmed([Fraction(str(value))])


def _trimmed(coefficients: Coefficients) -> Coefficients:
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    return coefficients
