"""The flat list of operations, kept short as it is written: constants fold, factors merge and repeats are shared."""

import math
import sys
from collections.abc import Container, Iterable
from typing import NamedTuple

import numpy as np

from descentlab.mathematics.formula.limits import MOST_OPERATIONS, too_much_work
from descentlab.mathematics.formula.operations import OPERATIONS

_TINY = sys.float_info.min
_LARGEST_MULTIPLIED_POWER = 64
_LEAST = {"abs": 0.0, "sqrt": 0.0, "arccos": 0.0, "exp": _TINY, "cosh": 1.0, "sin": -1.0, "cos": -1.0, "tanh": -1.0}


class Row(NamedTuple):
    """An operation on two earlier rows; or a variable, or a `number`."""

    operation: str
    a: int = 0
    b: int = 0
    number: float = 0.0


class Term(NamedTuple):
    """`factor` × a row, or the constant `factor` alone. The product gets a row only when something needs it."""

    factor: float
    row: int | None = None


ZERO, ONE = Term(0.0), Term(1.0)


class Undefined(ArithmeticError):
    """A constant has no value."""


def constant(number: float) -> Term:
    if math.isnan(number):
        raise Undefined
    if math.isinf(number):
        raise OverflowError
    return Term(number + 0.0)  # never −0.0


class Rows:
    """The first rows are the variables, of which there is at least one."""

    def __init__(self, variables: int) -> None:
        self.variables = variables
        self.rows = [Row("variable")] * variables
        self._least = [-math.inf] * variables
        self._places: dict[Row, int] = {}

    def add(self, a: Term, b: Term) -> Term:
        if not a.factor or not b.factor:
            return a if a.factor else b
        if a.row == b.row:
            factor = constant(a.factor + b.factor).factor
            return Term(factor, a.row) if factor else ZERO
        if a.row is not None and b.row is not None and abs(a.factor) == abs(b.factor):
            return Term(a.factor, self._write("add" if a.factor == b.factor else "subtract", a.row, b.row))
        if a.factor < 0 < b.factor:
            a, b = b, a
        if b.factor < 0 < a.factor:
            return Term(1.0, self._write("subtract", self.place(a), self.place(Term(-b.factor, b.row))))
        return Term(1.0, self._write("add", self.place(a), self.place(b)))

    def scale(self, factor: float, a: Term) -> Term:
        return self.multiply(Term(factor), a)

    def multiply(self, a: Term, b: Term, operation: str = "multiply") -> Term:
        if not a.factor or not b.factor:
            return ZERO
        factor = a.factor * b.factor
        if a.row is None and b.row is None:
            return constant(factor)
        if not _is_ordinary(factor):
            return Term(1.0, self._write(operation, self.place(a), self.place(b)))
        if a.row is None or b.row is None:
            return Term(factor, b.row if a.row is None else a.row)
        return Term(factor, self._write(operation, a.row, b.row))

    def divide(self, a: Term, b: Term) -> Term:
        if not b.factor:
            raise ZeroDivisionError
        factor = a.factor / b.factor
        if not a.factor or (a.row is None and b.row is None):
            return constant(factor)
        if not _is_ordinary(factor):
            return self.apply("divide", a, b)
        if b.row is None:
            return Term(factor, a.row)
        return Term(factor, self._write("divide", self.place(Term(1.0, a.row)), b.row))

    def power(self, base: Term, exponent: Term) -> Term:
        n = exponent.factor
        if exponent.row is not None or base.row is None:
            return self.apply("power", base, exponent)
        if n == 0.5:
            return self.apply("sqrt", base)
        if not n.is_integer() or abs(n) > _LARGEST_MULTIPLIED_POWER:
            return self.apply("power", base, exponent)
        if n < 0:
            return self.divide(ONE, self.power(base, Term(-n)))
        if n == 0:
            return ONE
        half = self.power(base, Term(n // 2))
        even = self.multiply(half, half)
        return self.multiply(even, base) if n % 2 else even

    def apply(self, operation: str, a: Term, b: Term | None = None) -> Term:
        b = b or a
        if a.row is None and b.row is None:
            return constant(_folded(operation, a.factor, b.factor))
        return Term(1.0, self._write(operation, self.place(a), self.place(b)))

    def place(self, term: Term) -> int:
        """The row that holds the term, factor and all."""
        if term.row is not None and term.factor == 1:
            return term.row
        number = self._kept(Row("number", number=term.factor))
        return number if term.row is None else self._write("multiply", number, term.row)

    def term(self, place: int) -> Term:
        """The inverse of `place`."""
        row = self.rows[place]
        if row.operation == "number":
            return Term(row.number)
        if row.operation == "multiply":
            for number, other in ((row.a, row.b), (row.b, row.a)):
                if self.rows[number].operation == "number":
                    return Term(self.rows[number].number, other)
        return Term(1.0, place)

    def least(self, term: Term) -> float:
        """A lower bound. It shows that ln(1 + x²) is defined everywhere, and so needs no checks."""
        if term.row is None:
            return term.factor
        return _least_product(term.factor, self._least[term.row]) if term.factor > 0 else -math.inf

    def needed_for(self, places: Iterable[int], known: Container[int] = ()) -> list[int]:
        """The rows that these depend on, themselves included, in order. Variables need no work."""
        needed, waiting = set(), list(places)
        while waiting:
            place = waiting.pop()
            if place >= self.variables and place not in needed and place not in known:
                needed.add(place)
                waiting += self.rows[place].a, self.rows[place].b
        return sorted(needed)

    def _write(self, operation: str, a: int, b: int) -> int:
        if operation in ("add", "multiply") and a > b:
            a, b = b, a
        return self._kept(Row(operation, a, b))

    def _kept(self, row: Row) -> int:
        place = self._places.setdefault(row, len(self.rows))
        if place == len(self.rows):
            if place > MOST_OPERATIONS:
                raise too_much_work()
            self.rows.append(row)
            self._least.append(self._bound(row))
        return place

    def _bound(self, row: Row) -> float:
        a, b = self._least[row.a], self._least[row.b]
        match row.operation:
            case "number":
                return row.number
            case "add":
                return a + b
            case "max":
                return max(a, b)
            case "multiply" if row.a == row.b and a < 0:
                return 0.0
            case "multiply" if b >= 0 <= a:
                return _least_product(a, b)
            case "sqrt" | "power" | "divide" if a >= 0 and (b >= 0 or row.operation == "power"):
                return min(a, _TINY)
        return _LEAST.get(row.operation, -math.inf)


def _least_product(a: float, b: float) -> float:
    return max(a * b, _TINY) if a > 0 < b else a * b if a and b else 0.0


def _is_ordinary(factor: float) -> bool:
    """Merging factors must not overflow or vanish where multiplying one at a time would not."""
    return 1e-150 < abs(factor) < 1e150


def _folded(operation: str, a: float, b: float) -> float:
    if operation == "power" and a == 0 and b < 0:
        raise ZeroDivisionError
    if operation == "tan" and _folded("cos", a, a) == 0:
        raise Undefined
    with np.errstate(all="ignore"):
        number = OPERATIONS[operation].on_floats(a, b)
    # cos(π/2) is 0; the 6e-17 is only what rounding π left behind.
    if operation in ("sin", "cos", "tan") and abs(number) < min(4 * math.ulp(a), 1e-12):
        return 0.0
    return number
