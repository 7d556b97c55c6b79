"""A loss given by a formula in any number of variables."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from types import MappingProxyType
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, FloatLimit, Mask, PerPoint
from descentlab.mathematics.formula.convexity import Convexity
from descentlab.mathematics.formula.derivatives import Derivative
from descentlab.mathematics.formula.dials import with_numbers
from descentlab.mathematics.formula.grammar import read, read_freely
from descentlab.mathematics.formula.limits import MOST_VARIABLES, refusal
from descentlab.mathematics.formula.plain_text import text_of
from descentlab.mathematics.formula.program import Program
from descentlab.mathematics.formula.rows import Term
from descentlab.mathematics.formula.tokens import letter_in_front
from descentlab.mathematics.formula.translation import TOO_LARGE, Translation
from descentlab.mathematics.formula.tree import Node, substituted
from descentlab.mathematics.formula.typesetting import tex_of
from descentlab.mathematics.formula.variables import in_usual_order, pair_with, tex_of_name
from descentlab.mathematics.formula.vocabulary import NUMBERED_VARIABLES, NUMBERS, VARIABLES


@dataclass(frozen=True)
class Formula:
    """A `Function` with exact derivatives.

    `constants` are a preset's dials. `definitions` are named sub-formulas, which may use the variables, the
    constants and earlier definitions. `variables` are found in the text unless they are given, as they are shown: w,
    θ₀. Where they are given as x and y, the text may write x1 and x2, or w1 and w2.

    Evaluation never raises; set `np.errstate` to silence NumPy's warnings.
    """

    text: str
    constants: Mapping[str, float] = field(default_factory=dict, hash=False)
    definitions: Mapping[str, str] = field(default_factory=dict, hash=False)
    variables: tuple[str, ...] = ()
    has_kinks: bool = field(init=False, compare=False, repr=False)
    is_quadratic: bool = field(init=False, compare=False, repr=False)
    tree: Node = field(init=False, compare=False, repr=False)
    _given: tuple[str, ...] = field(init=False, compare=False, repr=False)
    _value: Program = field(init=False, compare=False, repr=False)
    _grad: Program = field(init=False, compare=False, repr=False)
    _hess: Program = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        given = tuple(self.variables)
        tree, variables = _whole_tree(self.text, tuple(self.constants), tuple(self.definitions.items()), given)
        if len(variables) > MOST_VARIABLES:
            found = f"This has {len(variables)} variables, and a formula may have {MOST_VARIABLES}."
            raise refusal(f"{found} Write numbers in place of the others.")
        translation = Translation(self.constants, variables)
        rows, hazards, f = translation.rows, translation.hazards, translation.term(tree)
        has_kinks = any(row.operation in ("abs", "min", "max") for row in rows.rows)
        axes = range(len(variables))
        by = [Derivative(rows, axis) for axis in axes]
        try:
            first = [derivative(f) for derivative in by]
            second = {(i, j): by[j](first[i]) for i, j in combinations_with_replacement(axes, 2)}
        except OverflowError:
            raise refusal(TOO_LARGE) from None

        value = translation.guarded(f)

        # Differentiating forgets the domain too: 1/x is a number at x = −1.
        def program(*outputs: Term) -> Program:
            return Program(rows, [rows.apply("guard", output, value) if hazards else output for output in outputs])

        vars(self).update(
            constants=MappingProxyType(dict(self.constants)),
            definitions=MappingProxyType(dict(self.definitions)),
            variables=variables,
            _given=given,
            has_kinks=has_kinks,
            is_quadratic=not has_kinks and not hazards and all(term.row is None for term in second.values()),
            tree=tree,
            _value=Program(rows, [value]),
            _grad=program(*first),
            _hess=program(*(second[min(i, j), max(i, j)] for i, j in product(axes, axes))),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.text, dict(self.constants), dict(self.definitions), self._given)

    def as_surface(self) -> "Formula":
        """A formula in one letter, with a second variable that it does not depend on. Any other stays as it is."""
        if len(self.variables) > 1:
            return self
        return replace(self, variables=pair_with(self.variables[0], (*self.constants, *self.definitions)))

    @property
    def variables_tex(self) -> tuple[str, ...]:
        return tuple(map(tex_of_name, self.variables))

    @cached_property
    def letter(self) -> str:
        """The one that it was given, as in J(w, b) = …, or else f."""
        letter = letter_in_front(self.text, (*self.variables, *self.constants, *self.definitions))
        return letter if letter and letter not in self.variables else "f"

    @cached_property
    def is_convex(self) -> bool:
        """Proved to be defined and convex on the whole space. False means only that there is no such proof."""
        return self.is_convex_on_domain and Convexity(self.constants).is_defined_everywhere(self.tree)

    @cached_property
    def is_convex_on_domain(self) -> bool:
        """Proved to be convex where it is defined, and that to be a convex set, as for x ln x."""
        return Convexity(self.constants).shape(self.tree).convex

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

    def passes_limit(self, x: Array, limit: FloatLimit) -> Mask:
        """In working out the slope or, for an overflow, the value."""
        programs = (self._value, self._grad) if limit == "over" else (self._grad,)
        return np.asarray(np.any([program.passes_limit(x, limit) for program in programs], axis=0))

    def hess(self, x: Array) -> Array:
        return self._hess.run(x).reshape(len(x), *x.shape)


@lru_cache(maxsize=64)
def _whole_tree(
    text: str, constants: tuple[str, ...], definitions: tuple[tuple[str, str], ...], given: tuple[str, ...]
) -> tuple[Node, tuple[str, ...]]:
    """With the variables in their order."""
    trees: dict[str, Node] = {}
    if set(VARIABLES) <= set(given):
        stand_ins = {name: Node("name", text=axis) for name, axis in NUMBERED_VARIABLES.items() if name not in given}
    else:
        stand_ins = {}

    def expanded(part: str) -> tuple[Node, tuple[str, ...]]:
        known = (*constants, *trees)
        tree, variables = (read(part, (*given, *known)), given) if given else read_freely(part, known)
        return substituted(tree, trees | stand_ins), variables

    for name, definition in definitions:
        trees[name] = expanded(definition)[0]
    tree, variables = expanded(text)
    if from_definitions := tree.names - {*variables, *constants, *NUMBERS}:
        variables = in_usual_order({*variables, *from_definitions})
    return tree, variables or VARIABLES[:1]
