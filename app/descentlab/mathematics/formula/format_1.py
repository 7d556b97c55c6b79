"""Formulas stored in format 1, respelled so that they mean today what they meant then.

Then there were always two variables, in the order x, y whatever the title said, and x(2) was a product.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from descentlab.mathematics.formula.grammar import read, read_freely, read_plainly
from descentlab.mathematics.formula.plain_text import text_of
from descentlab.mathematics.formula.tree import Node, is_same
from descentlab.mathematics.formula.variables import pair_with
from descentlab.mathematics.formula.vocabulary import NUMBERED_VARIABLES, VARIABLES
from descentlab.problems import BadInput


def typed_formula_from_format_1(text: str) -> str:
    """For `Formula(text)`. It gains a title that names both variables, if it needs one."""
    try:
        meant = read_plainly(text.strip(), VARIABLES)
    except BadInput:  # it never gave a run
        return text
    pair = pair_with(min(meant.names.intersection(NUMBERED_VARIABLES), default="x"))

    def is_right(spelling: str) -> bool:
        tree, variables = read_freely(spelling, ())
        return variables == pair and is_same(tree, meant)

    title = f"f({', '.join(pair)}) = "
    bodies = ((each, title + each.rpartition("=")[2].strip()) for each in _spellings(text, meant, VARIABLES))
    return next((each for both in bodies for each in both if _holds(is_right, each)), title + text_of(meant))


def file_formula_from_format_1(text: str, names: Collection[str] = ()) -> str:
    """For a surface file, which is read with the variables x and y. `names` are its dials and definitions."""
    known = (*VARIABLES, *names)
    try:
        meant = read_plainly(text.strip(), known)
    except BadInput:
        return text
    return next((each for each in _spellings(text, meant, known) if _means(each, meant, known)), text_of(meant))


def _spellings(text: str, meant: Node, known: tuple[str, ...]) -> Iterator[str]:
    """As it was typed; then with the products written out in those terms that would be read otherwise; then in all."""
    yield text
    typed = text.strip()
    for term in reversed(meant.parts if meant.kind == "sum" else ()):
        if not _means(typed[term.start : term.end], term, known):
            typed = typed[: term.start] + text_of(term) + typed[term.end :]
    yield typed
    yield text_of(meant)


def _means(spelling: str, tree: Node, known: tuple[str, ...]) -> bool:
    return _holds(lambda text: is_same(read(text, known), tree), spelling)


def _holds(test: Callable[[str], bool], spelling: str) -> bool:
    with suppress(BadInput):
        return test(spelling)
    return False
