"""Settings typed as expressions in a surface's constants, such as η = 2/(L + μ)."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from descentlab.mathematics.formula.grammar import read
from descentlab.mathematics.formula.translation import number_of
from descentlab.problems import BadInput


def evaluate(text: str, constants: Mapping[str, float], setting: str) -> float:
    """Always a finite number."""
    with _blaming(setting):
        return number_of(read(text, tuple(constants)), constants)


def names_used(text: str, known: Collection[str], setting: str) -> frozenset[str]:
    with _blaming(setting):
        return read(text, tuple(known)).names.intersection(known)


@contextmanager
def _blaming(setting: str) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        raise BadInput(setting, problem.reason, problem.column) from None
