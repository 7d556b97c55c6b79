"""Differentiation, row by row: the derivative of each row is more rows."""

import math

from descentlab.mathematics.formula.rows import ONE, ZERO, Rows, Term


class Derivative:
    """By the variable in row `axis`. It remembers its rows, so the Hessian reuses the gradient's work."""

    def __init__(self, rows: Rows, axis: int) -> None:
        self._rows = rows
        self._known = dict.fromkeys(range(rows.variables), ZERO) | {axis: ONE}

    def __call__(self, term: Term) -> Term:
        if term.row is None:
            return ZERO
        for place in self._rows.needed_for([term.row], known=self._known):
            self._known[place] = self._of_row(place)
        return self._rows.scale(term.factor, self._known[term.row])

    def _of_row(self, place: int) -> Term:
        rows = self._rows
        row = rows.rows[place]
        if row.operation in ("number", "sign", "exceeds"):
            return ZERO
        da, db = self._known[row.a], self._known[row.b]
        if not da.factor and not db.factor:
            return ZERO
        a, b, result = rows.term(row.a), rows.term(row.b), Term(1.0, place)
        match row.operation:
            case "add":
                return rows.add(da, db)
            case "subtract":
                return rows.add(da, rows.scale(-1.0, db))
            case "multiply" | "damp":
                return rows.add(rows.multiply(da, b, row.operation), rows.multiply(a, db, row.operation))
            case "divide":
                return rows.divide(rows.add(da, rows.scale(-1.0, self._damp(result, db))), b)
            case "nonzero":
                return da
            case "min" | "max":
                # Half of each at a tie, so that a smooth function built from pieces has its true gradient there.
                a_wins, b_wins = rows.apply("exceeds", a, b), rows.apply("exceeds", b, a)
                if row.operation == "min":
                    a_wins, b_wins = b_wins, a_wins
                return rows.add(self._damp(a_wins, da), self._damp(b_wins, db))
            case "power":
                by_base = self._damp(b, rows.power(a, rows.add(b, Term(-1.0)))) if da.factor else ZERO
                by_exponent = self._damp(result, rows.apply("ln", a)) if db.factor else ZERO
                return rows.add(self._damp(by_base, da), self._damp(by_exponent, db))
            case "sqrt" | "arcsin" | "arccos":
                return self._damp(self._slope(row.operation, a, result), da)
            case "ln" | "log2" | "log10":
                ln_of_base = {"ln": 1.0, "log2": math.log(2), "log10": math.log(10)}[row.operation]
                return rows.divide(da, rows.scale(ln_of_base, a))
        return rows.multiply(self._slope(row.operation, a, result), da)

    def _slope(self, function: str, u: Term, result: Term) -> Term:
        rows = self._rows
        match function:
            case "abs":
                return rows.apply("sign", u)
            case "sqrt":
                return rows.divide(Term(0.5), result)
            case "exp":
                return result
            case "sin":
                return rows.apply("cos", u)
            case "cos":
                return rows.scale(-1.0, rows.apply("sin", u))
            case "tan":
                return rows.add(ONE, rows.multiply(result, result))
            case "sinh":
                return rows.apply("cosh", u)
            case "cosh":
                return rows.apply("sinh", u)
            case "tanh":
                return rows.add(ONE, rows.scale(-1.0, rows.multiply(result, result)))
            case "arctan":
                return rows.divide(ONE, rows.add(ONE, rows.multiply(u, u)))
        root = rows.apply("sqrt", rows.add(ONE, rows.scale(-1.0, rows.multiply(u, u))))
        return rows.divide(Term({"arcsin": 1.0, "arccos": -1.0}[function]), root)

    def _damp(self, a: Term, b: Term) -> Term:
        """For slopes that can be infinite where f is finite: √(x² + y²) gets slope 0 at its tip, as |x| does."""
        return self._rows.multiply(a, b, "damp")
