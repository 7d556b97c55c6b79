"""How large a formula may be, and how one is refused."""

from descentlab.problems import BadInput, quoted

LONGEST_TEXT = 500
DEEPEST_NESTING = 50
MOST_VARIABLES = 20
MOST_OPERATIONS = 2000  # for the value, the gradient and the Hessian together


def refusal(reason: str, index: int | None = None) -> BadInput:
    """`index` counts from 0 in the text as typed."""
    return BadInput("formula", reason, None if index is None else index + 1)


def ambiguity(typed: str, one: str, other: str, index: int) -> BadInput:
    return refusal(f"{quoted(typed)} can be read in two ways. Write {quoted(one)} or {quoted(other)}.", index)


def too_much_work() -> BadInput:
    return refusal(f"This formula and its derivatives take more than {MOST_OPERATIONS:,} operations. Use fewer terms.")
