"""From the tree to rows, noting where the formula may be undefined."""

from collections.abc import Mapping, Sequence
from functools import reduce

from descentlab.mathematics.formula.limits import refusal
from descentlab.mathematics.formula.rows import ZERO, Rows, Term, Undefined, constant
from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.vocabulary import NUMBERS

TOO_LARGE = "This gives a number too large to compute with (above 10^308). Use smaller numbers."


def number_of(node: Node, constants: Mapping[str, float]) -> float:
    """The value of a tree without variables."""
    return Translation(constants).term(node).factor


class Translation:
    def __init__(self, constants: Mapping[str, float], variables: Sequence[str] = ()) -> None:
        self.rows = Rows(len(variables) or 1)
        self._variables = {name: Term(1.0, row) for row, name in enumerate(variables)}
        self.hazards: list[Term] = []  # the formula is undefined wherever one of these is NaN
        self._constants = {**NUMBERS, **constants}

    def term(self, node: Node) -> Term:
        parts = [self.term(part) for part in node.parts]
        try:
            return self._combined(node, parts)
        except OverflowError:
            raise refusal(TOO_LARGE, node.start) from None
        except ZeroDivisionError:
            raise refusal("This divides by zero. Change what it divides by.", node.parts[-1].start) from None
        except Undefined:
            numbers = [f"{part.factor:.4g}" for part in parts]
            what = "({})^{}".format(*numbers) if node.kind == "power" else f"{node.text}({', '.join(numbers)})"
            raise refusal(f"{what if parts else node.text} is not a real number. Change it.", node.start) from None

    def guarded(self, term: Term) -> Term:
        """Simplifying forgets the domain: 0·ln x is 0."""
        return reduce(lambda kept, hazard: self.rows.apply("guard", kept, hazard), self.hazards, term)

    def _combined(self, node: Node, parts: list[Term]) -> Term:
        match node.kind:
            case "number":
                return constant(float(node.text))
            case "name" if node.text in self._constants:
                return constant(float(self._constants[node.text]))
            case "name":
                return self._variables[node.text]
            case "negative":
                return self.rows.scale(-1.0, parts[0])
            case "sum":
                return reduce(self.rows.add, parts)
            case "product":
                return reduce(self.rows.multiply, parts)
            case "quotient":
                return self.rows.divide(parts[0], self._nonzero(parts[1]))
            case "power" if node.parts[0].text == "e":
                return self.rows.apply("exp", parts[1])
            case "power" if parts[0].row is None and parts[0].factor <= 0 and parts[1].row is not None:
                raise refusal("Only a positive number can be raised to a power that varies. Change it.", node.start)
            case "power":
                return self._power(*parts)
            case "call":
                return self._call(node.text, parts)

    def _power(self, base: Term, exponent: Term) -> Term:
        if exponent.row is None and exponent.factor < 0:
            base = self._nonzero(base)
        power = self.rows.power(base, exponent)
        least = self.rows.least(base)
        if exponent.row is None:
            return power if exponent.factor.is_integer() or least >= 0 else self._hazard(power)
        if least > 0:
            return power
        sign = self.rows.apply("sign", base)
        # Zero only where 0 is raised to a negative power.
        self._nonzero(self.rows.add(self.rows.multiply(sign, sign), self.rows.apply("exceeds", exponent, ZERO)))
        return self._hazard(power)

    def _call(self, name: str, inputs: list[Term]) -> Term:
        if name in ("min", "max"):
            return reduce(lambda a, b: self.rows.apply(name, a, b), inputs)
        (u,) = inputs
        if name in ("ln", "log2", "log10") and self.rows.least(u) <= 0:
            if not u.factor:
                raise Undefined
            return self._hazard(self.rows.apply(name, self._nonzero(u)))
        result = self.rows.apply(name, u)
        is_partial = name in ("arcsin", "arccos") or (name == "sqrt" and self.rows.least(u) < 0)
        return self._hazard(result) if is_partial else result

    def _nonzero(self, term: Term) -> Term:
        """At a pole the formula is undefined, which is not the same as having overflowed to ∞."""
        row = Term(1.0, term.row)
        if self.rows.least(row) > 0:
            return term
        return Term(term.factor, self._hazard(self.rows.apply("nonzero", row)).row)

    def _hazard(self, term: Term) -> Term:
        if term.row is not None and term not in self.hazards:
            self.hazards.append(term)
        return term
