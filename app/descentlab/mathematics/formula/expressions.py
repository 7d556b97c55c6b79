"""Settings typed as expressions in a surface's constants, such as η = 2/(L + μ), or in the step: 1/(k + 1)."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.formula.grammar import read_plainly
from descentlab.mathematics.formula.program import Program
from descentlab.mathematics.formula.translation import Translation, number_of
from descentlab.problems import BadInput

STEP = "k"


def evaluate(text: str, constants: Mapping[str, float], setting: str) -> float:
    """Always a finite number."""
    with _blaming(setting):
        return number_of(read_plainly(text, tuple(constants)), constants)


def names_used(text: str, known: Collection[str], setting: str) -> frozenset[str]:
    with _blaming(setting):
        return read_plainly(text, tuple(known)).names.intersection(known)


def uses_step(text: str, known: Collection[str], setting: str) -> bool:
    """`known` are the other names that may occur."""
    return STEP in names_used(text, (*known, STEP), setting)


@dataclass(frozen=True)
class StepExpression:
    """A setting as a function of the step k. It is NaN where it has no value, as 1/k is at 0."""

    text: str
    constants: tuple[tuple[str, float], ...]
    _program: Program = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        constants = dict(self.constants)
        translation = Translation(constants, (STEP,))
        value = translation.guarded(translation.term(read_plainly(self.text, (*constants, STEP))))
        object.__setattr__(self, "_program", Program(translation.rows, [value]))

    def __reduce__(self) -> tuple[Any, ...]:
        return StepExpression, (self.text, self.constants)

    def __call__(self, k: int) -> float:
        return float(self._program.run(np.array([k], float))[0])

    def over(self, steps: Array) -> Array:
        """At many steps at once, such as to check them all before a run. The bits are those of one at a time."""
        with np.errstate(all="ignore"):
            values: Array = self._program.run(steps[np.newaxis])[0]
        return values


def in_step(text: str, constants: Mapping[str, float], setting: str) -> StepExpression:
    """Two are equal if their text is, and the constants that it uses."""
    used = names_used(text, (*constants, STEP), setting) - {STEP}
    with _blaming(setting):
        return StepExpression(text.strip(), tuple((name, float(constants[name])) for name in sorted(used)))


@contextmanager
def _blaming(setting: str) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        raise BadInput(setting, problem.reason, problem.column) from None
