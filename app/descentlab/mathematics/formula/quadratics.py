"""Polynomials of degree two at most, in exact fractions, so that rounding never decides whether one is convex."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product

from descentlab.mathematics.formula.translation import number_of
from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.vocabulary import NUMBERS

Quadratic = dict[tuple[str, ...], Fraction]  # the coefficients that are not 0, by the sorted variables of their terms
_MOST_BITS = 4000  # eliminating makes fractions longer; past this the proof is given up


def quadratic_of(node: Node, parts: list[Quadratic | None], constants: Mapping[str, float]) -> Quadratic | None:
    """`parts` are those of the node's parts."""
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    match node.kind, known:
        case "sum" | "negative", _:
            return combination((Fraction(1 if node.kind == "sum" else -1), part) for part in known)
        case "product", _:
            return _product(known)
        case "quotient", [top, bottom] if [*bottom] == [()]:
            return combination([(1 / bottom[()], top)])
        case "power", [base, exponent] if exponent in ({(): 1}, {(): 2}) and any(base):
            return _product([base] * int(exponent[()]))
    if node.names <= {*NUMBERS, *constants}:
        number = Fraction(str(number_of(node, constants)))  # as the decimal that was typed
        return {(): number} if number else {}
    return {(node.text,): Fraction(1)} if node.kind == "name" else None


def combination(multiples: Iterable[tuple[Fraction, Quadratic]]) -> Quadratic:
    total: Quadratic = defaultdict(Fraction)
    for factor, quadratic in multiples:
        for term, coefficient in quadratic.items():
            total[term] += factor * coefficient
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def is_convex(quadratic: Quadratic) -> bool:
    return is_never_negative({term: coefficient for term, coefficient in quadratic.items() if len(term) == 2})


def is_never_negative(quadratic: Quadratic) -> bool:
    """By completing squares: its matrix in (1, variables) is positive semidefinite."""
    matrix: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for term, coefficient in quadratic.items():
        a, b = (*term, "", "")[:2]
        matrix[a][b] += coefficient / 2
        matrix[b][a] += coefficient / 2
    while matrix:
        name, row = matrix.popitem()
        pivot = row.pop(name, Fraction(0))
        others = [(other, entry) for other, entry in row.items() if entry and other in matrix]
        if pivot < 0 or (others and (not pivot or pivot.denominator.bit_length() > _MOST_BITS)):
            return False
        for (a, first), (b, second) in product(others, repeat=2):
            matrix[a][b] -= first * second / pivot
    return True


def _product(factors: list[Quadratic]) -> Quadratic | None:
    if sum(max(map(len, factor), default=0) for factor in factors) > 2:
        return None
    result: Quadratic = {(): Fraction(1)}
    for factor in factors:
        result = combination((result[a], {tuple(sorted(a + b)): factor[b]}) for a, b in product(result, factor))
    return result
