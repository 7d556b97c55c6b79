"""Proving that a formula is convex, by the rules of composition. What is not proved may still be convex."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from descentlab.mathematics.formula.quadratics import Quadratic, combination, is_convex, is_never_negative, quadratic_of
from descentlab.mathematics.formula.ranges import Range, range_of
from descentlab.mathematics.formula.tree import Node, is_same


class Shape(NamedTuple):
    """Either claim includes that the domain is a convex set."""

    convex: bool
    concave: bool

    def times(self, factor: Fraction) -> "Shape":
        return self if factor >= 0 else Shape(self.concave, self.convex)


class _Outer(NamedTuple):
    """A function of one input, over the range that its input takes."""

    convex: bool = False
    concave: bool = False
    rises: bool = False
    falls: bool = False


T = TypeVar("T")
_UNKNOWN = Shape(convex=False, concave=False)
_LOGARITHMS = ("ln", "log2", "log10")


def _once_for_each_node(method: Callable[[Any, Node], T]) -> Callable[[Any, Node], T]:
    @wraps(method)
    def remembered(self: "Convexity", node: Node) -> T:
        key = method.__name__, id(node)  # hashing a node would walk its whole tree
        if key not in self.found:
            self.found[key] = node, method(self, node)
        result: T = self.found[key][1]
        return result

    return remembered


class Convexity:
    def __init__(self, constants: Mapping[str, float]) -> None:
        self.constants = constants
        self.found: dict[tuple[str, int], tuple[Node, Any]] = {}

    @_once_for_each_node
    def shape(self, node: Node) -> Shape:
        """The quadratic terms are judged together, since x² + xy + y² is convex and xy is not."""
        quadratics, shapes = [], []
        for factor, term in self._terms(node):
            if (quadratic := self._quadratic(term)) is None:
                shapes.append(self._shape_of_term(term).times(factor))
            else:
                quadratics.append((factor, quadratic))
        total = combination(quadratics)
        shapes.append(Shape(is_convex(total), is_convex(combination([(Fraction(-1), total)]))))
        return Shape(*map(all, zip(*shapes, strict=True)))

    def is_defined_everywhere(self, node: Node) -> bool:
        if self._quadratic(node) is not None:
            return True
        if not all(map(self.is_defined_everywhere, node.parts)):
            return False
        if node.kind == "quotient":
            return self._number(node.parts[1]) is not None or self._is_positive(node.parts[1])
        if raised := self._as_power(node):
            base, power = raised
            is_root_defined = power.denominator == 1 or self._range(base).low >= 0
            return self._is_positive(base) if power < 0 else is_root_defined
        if node.kind == "power" or node.text in _LOGARITHMS:
            return self._is_positive(node.parts[0])
        return node.text not in ("tan", "arcsin", "arccos")

    def _terms(self, node: Node, factor: Fraction = Fraction(1)) -> Iterator[tuple[Fraction, Node]]:
        """The node as a sum of multiples."""
        coefficient, varying = self._factors(node) if node.kind == "product" else (Fraction(1), [])
        if self._number(node) is not None:
            yield factor, node
        elif node.kind in ("sum", "negative"):
            for part in node.parts:
                yield from self._terms(part, factor if node.kind == "sum" else -factor)
        elif len(varying) == 1:
            yield from self._terms(varying[0], factor * coefficient)
        elif node.kind == "quotient" and (divisor := self._number(node.parts[1])):
            yield from self._terms(node.parts[0], factor / divisor)
        else:
            yield factor, node

    def _factors(self, product: Node) -> tuple[Fraction, list[Node]]:
        """The coefficient, and the factors that vary."""
        coefficient, varying = Fraction(1), []
        for part in product.parts:
            if (number := self._number(part)) is not None:
                coefficient *= number
            elif part.kind in ("product", "negative"):
                inner, more = self._factors(part)
                coefficient *= inner if part.kind == "product" else -inner
                varying += more
            else:
                varying.append(part)
        return coefficient, varying

    def _shape_of_term(self, node: Node) -> Shape:
        if node.kind == "product":
            coefficient, factors = self._factors(node)
            return self._shape_of_product(factors).times(coefficient)
        if node.kind == "quotient" and (numerator := self._number(node.parts[0])) is not None:
            return self._shape_of_power(node.parts[1], Fraction(-1)).times(numerator)
        if raised := self._as_power(node):
            return self._shape_of_power(*raised)
        if node.kind != "call":
            return Shape(self._is_log_convex(node), concave=False)
        if node.text in ("min", "max"):
            convex, concave = map(all, zip(*map(self.shape, node.parts), strict=True))
            return Shape(convex and node.text == "max", concave and node.text == "min")
        (inner,) = node.parts
        if node.text in _LOGARITHMS:
            return Shape(self._is_log_convex(inner), self.shape(inner).concave)
        return self._composed(_outer(node.text, self._range(inner)), inner)

    def _shape_of_product(self, factors: list[Node]) -> Shape:
        if all(is_same(factor, factors[0]) for factor in factors):
            return self._shape_of_power(factors[0], Fraction(len(factors)))
        for inner, logarithm in (factors, factors[::-1]) if len(factors) == 2 else ():
            if logarithm.kind == "call" and logarithm.text in _LOGARITHMS and is_same(inner, logarithm.parts[0]):
                # u ln u falls to u = 1/e and rises from there.
                return self._composed(_Outer(convex=True, rises=self._range(inner).low >= 0.37), inner)
        return Shape(all(map(self._is_log_convex, factors)), concave=False)

    def _shape_of_power(self, base: Node, power: Fraction) -> Shape:
        low, high = self._range(base)
        if power == 1:
            return self.shape(base)
        if power > 0 and power.denominator == 1:
            like = _outer("sinh" if power % 2 else "cosh", Range(low, high))
            found = self._composed(like, base)
        elif (low >= 0 and power > 0) or self._is_positive(base) or self.shape(base).concave:
            # The base is cut off at 0 unless the power is whole, and it is only there that 1/u has one branch.
            if power.denominator == 1 and low < 0:
                return _UNKNOWN
            found = self._composed(_Outer(not 0 < power < 1, 0 < power < 1, power > 0, power < 0), base)
        else:
            found = _UNKNOWN
        is_norm = power > 0 and self._has_convex_root(base, max(1 / power, Fraction(1)))
        return Shape(found.convex or is_norm or (power < 0 and self._is_log_concave(base)), found.concave)

    def _composed(self, outer: _Outer, inner: Node) -> Shape:
        convex, concave = self.shape(inner)
        is_affine = convex and concave
        return Shape(
            outer.convex and (is_affine or (outer.rises and convex) or (outer.falls and concave)),
            outer.concave and (is_affine or (outer.rises and concave) or (outer.falls and convex)),
        )

    def _has_convex_root(self, node: Node, p: Fraction) -> bool:
        """Whether the node is gᵖ for a convex g ≥ 0, where p ≥ 1. A sum of such is the p-norm of their roots."""
        terms = [*self._terms(node)]
        quadratics = [(factor, quadratic) for factor, term in terms if (quadratic := self._quadratic(term)) is not None]
        total = combination(quadratics)
        if not is_never_negative(total) or (p > 2 and any(total)):  # the constant's key is the empty one
            return False
        others = [(factor, term) for factor, term in terms if self._quadratic(term) is None]
        return all(factor > 0 and self._term_has_convex_root(term, p) for factor, term in others)

    def _term_has_convex_root(self, node: Node, p: Fraction) -> bool:
        if self._is_log_convex(node):
            return True
        base, power = self._as_power(node) or (node, Fraction(1))
        if base is node or power < p:
            return False
        is_rising = self._range(base).low >= 0 and self.shape(base).convex
        return is_rising or (power % 2 == 0 and all(self.shape(base)))

    @_once_for_each_node
    def _is_log_convex(self, node: Node) -> bool:
        """Positive, with a convex logarithm, and so convex itself. Sums keep this, which gives log-sum-exp."""
        if (number := self._number(node)) is not None:
            return number > 0
        if exponent := self._exponent(node):
            return exponent.convex
        if node.kind in ("sum", "product") or node.text == "max":
            return all(map(self._is_log_convex, node.parts))
        if node.kind == "quotient":
            return self._is_log_convex(node.parts[0]) and self._is_log_concave(node.parts[1])
        if raised := self._as_power(node):
            return raised[1] > 0 and self._is_log_convex(raised[0])
        return node.kind == "call" and node.text == "cosh" and all(self.shape(node.parts[0]))

    def _is_log_concave(self, node: Node) -> bool:
        return (self._number(node) or 0) > 0 or (self._exponent(node) or _UNKNOWN).concave

    def _exponent(self, node: Node) -> Shape | None:
        """The shape of u, if the node is eᵘ."""
        if node.kind == "call" and node.text == "exp":
            return self.shape(node.parts[0])
        if node.kind == "power" and (base := self._number(node.parts[0])) and base > 0:
            return self.shape(node.parts[1]).times(base - 1)
        return None

    def _as_power(self, node: Node) -> tuple[Node, Fraction] | None:
        if node.kind == "call" and node.text == "sqrt":
            return node.parts[0], Fraction(1, 2)
        if node.kind == "power" and (power := self._number(node.parts[1])):
            return node.parts[0], power
        return None

    def _is_positive(self, node: Node) -> bool:
        return self._range(node).low > 0 or self._is_log_convex(node)

    def _number(self, node: Node) -> Fraction | None:
        quadratic = self._quadratic(node)
        return None if quadratic is None or any(quadratic) else quadratic.get((), Fraction(0))

    @_once_for_each_node
    def _quadratic(self, node: Node) -> Quadratic | None:
        return quadratic_of(node, [*map(self._quadratic, node.parts)], self.constants)

    @_once_for_each_node
    def _range(self, node: Node) -> Range:
        low, high = range_of(node, self.constants)
        quadratic = self._quadratic(node)
        return (
            Range(0, high) if low < 0 and quadratic is not None and is_never_negative(quadratic) else Range(low, high)
        )


def _outer(function: str, inputs: Range) -> _Outer:
    above, below = bool(inputs.low >= 0), bool(inputs.high <= 0)
    match function:
        case "exp":
            return _Outer(convex=True, rises=True)
        case "abs" | "cosh":
            return _Outer(True, function == "abs" and (above or below), rises=above, falls=below)
        case "sinh":
            return _Outer(convex=above, concave=below, rises=True)
        case "tanh" | "arctan":
            return _Outer(convex=below, concave=above, rises=True)
    return _Outer()
