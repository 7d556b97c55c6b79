"""A loss given by a formula in x and y."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from types import MappingProxyType
from typing import Any

from descentlab.mathematics.arrays import Array, PerPoint
from descentlab.mathematics.formula.derivatives import Derivative
from descentlab.mathematics.formula.dials import with_numbers
from descentlab.mathematics.formula.grammar import read
from descentlab.mathematics.formula.limits import refusal
from descentlab.mathematics.formula.plain_text import text_of
from descentlab.mathematics.formula.program import Program
from descentlab.mathematics.formula.rows import Term
from descentlab.mathematics.formula.translation import TOO_LARGE, Translation
from descentlab.mathematics.formula.tree import Node, substituted
from descentlab.mathematics.formula.typesetting import tex_of
from descentlab.mathematics.formula.vocabulary import VARIABLES


@dataclass(frozen=True)
class Formula:
    """A `Function` with exact derivatives.

    `constants` are a preset's dials. `definitions` are named sub-formulas, which may use x, y, the constants and
    earlier definitions. Evaluation never raises; set `np.errstate` to silence NumPy's warnings.
    """

    text: str
    constants: Mapping[str, float] = field(default_factory=dict, hash=False)
    definitions: Mapping[str, str] = field(default_factory=dict, hash=False)
    has_kinks: bool = field(init=False, compare=False, repr=False)
    is_quadratic: bool = field(init=False, compare=False, repr=False)
    tree: Node = field(init=False, compare=False, repr=False)
    _value: Program = field(init=False, compare=False, repr=False)
    _grad: Program = field(init=False, compare=False, repr=False)
    _hess: Program = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        tree = _whole_tree(self.text, tuple(self.constants), tuple(self.definitions.items()))
        translation = Translation(self.constants)
        rows, hazards, f = translation.rows, translation.hazards, translation.term(tree)
        has_kinks = any(row.operation in ("abs", "min", "max") for row in rows.rows)
        d_dx, d_dy = Derivative(rows, 0), Derivative(rows, 1)
        try:
            fx, fy = d_dx(f), d_dy(f)
            fxx, fxy, fyy = d_dx(fx), d_dy(fx), d_dy(fy)
        except OverflowError:
            raise refusal(TOO_LARGE) from None

        # Simplifying and differentiating both forget the domain: 0·ln x is 0, and 1/x is a number at x = −1.
        value = reduce(lambda term, hazard: rows.apply("guard", term, hazard), hazards, f)

        def program(*outputs: Term) -> Program:
            return Program(rows, [rows.apply("guard", output, value) if hazards else output for output in outputs])

        vars(self).update(
            constants=MappingProxyType(dict(self.constants)),
            definitions=MappingProxyType(dict(self.definitions)),
            has_kinks=has_kinks,
            is_quadratic=not has_kinks and not hazards and all(term.row is None for term in (fxx, fxy, fyy)),
            tree=tree,
            _value=Program(rows, [value]),
            _grad=program(fx, fy),
            _hess=program(fxx, fxy, fxy, fyy),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text, dict(self.constants), dict(self.definitions))

    @cached_property
    def tex(self) -> str:
        return tex_of(with_numbers(self.tree, self.constants))

    @cached_property
    def understood(self) -> str:
        """As plain text, with every product and bracket written out."""
        return text_of(with_numbers(self.tree, self.constants))

    @property
    def cost(self) -> int:
        return len(self._grad)

    def value(self, x: Array) -> PerPoint:
        return self._value.run(x)[0]

    def grad(self, x: Array) -> Array:
        return self._grad.run(x)

    def hess(self, x: Array) -> Array:
        return self._hess.run(x).reshape(2, *x.shape)


@lru_cache(maxsize=64)
def _whole_tree(text: str, constants: tuple[str, ...], definitions: tuple[tuple[str, str], ...]) -> Node:
    trees: dict[str, Node] = {}

    def expanded(part: str) -> Node:
        return substituted(read(part, (*VARIABLES, *constants, *trees)), trees)

    for name, definition in definitions:
        trees[name] = expanded(definition)
    return expanded(text)
