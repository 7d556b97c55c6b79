"""Spellings that careful people read in different ways. Each is refused with both readings written out."""

from itertools import pairwise

from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.vocabulary import NUMBERS
from descentlab.problems import quoted


def check_neighbours(text: str, left: Node, right: Node) -> None:
    """Two factors with no sign between them."""
    both, first, second = text[left.start : right.end], text[left.start : left.end], text[right.start : right.end]
    touching = left.end == right.start
    if is_bare(base_of(right), "number"):
        if is_bare(left, "number"):
            reason = f"{quoted(both)} is two numbers in a row. Join them, or put a sign such as * between them."
            raise refusal(reason, right.start)
        if touching:
            raise ambiguity(both, f"{first}^{second}", f"{first}*{second}", right.start)
    if is_bare(left, "power") and touching and _exponent_may_go_on(left, right):
        exponent = left.parts[1].start
        raise ambiguity(
            both, f"{text[left.start : exponent]}({text[exponent : right.end]})", f"{first}*{second}", exponent
        )
    call = base_of(left)
    if is_bare(call, "call") and not is_named_call(right) and (touching or call.text != "sqrt"):
        inside = call.parts[0].start
        name = text[left.start : inside].rstrip()
        raise ambiguity(
            both, f"{name}({text[inside : right.end]})", f"{name}({text[inside : left.end]})*{second}", inside
        )


def check_argument(text: str, name: str, factors: list[Node]) -> None:
    """The input of a function without brackets: sin 2x and sin xy are clear, sin x y is not."""
    for left, right in pairwise(factors):
        check_neighbours(text, left, right)
        if (left.end < right.start or left.enclosed) and not left.names <= NUMBERS.keys():
            first, rest = text[factors[0].start : left.end], text[right.start : factors[-1].end]
            raise ambiguity(f"{name} {first} {rest}", f"{name}({first} {rest})", f"{name}({first})*{rest}", right.start)


def check_division(text: str, top: Node, below: list[Node], *, is_formula: bool) -> None:
    """`top` is the factor before the slash, and `below` the factors side by side after it."""
    first, last = below[0], below[-1]
    typed, divisor = text[top.start : last.end], text[first.start : last.end]
    if is_bare(top, "power") and is_bare(top.parts[1], "number") and top.parts[1].text == "1":
        exponent = top.parts[1].start
        as_root = f"{text[top.start : exponent]}({text[exponent : first.end]})"
        as_quotient = f"({text[top.start : top.end]})/{text[first.start : first.end]}"
        raise ambiguity(text[top.start : first.end], as_root, as_quotient, exponent)
    if len(below) == 1:
        return
    # A formula's 1/2 x^2 is half a square, but a step size's 1/2 L may well be 1/(2L).
    is_fraction = is_formula and is_bare(unsigned(top), "number") and is_bare(unsigned(first), "number")
    if not (is_fraction and (first.end < below[1].start or text[below[1].start] in "([{")):
        apart = f"({text[top.start : first.end]})*{text[below[1].start : last.end]}"
        raise ambiguity(typed, f"{text[top.start : top.end]}/({divisor})", apart, first.start)


def check_power_of_function(name: str, exponent: Node) -> None:
    if exponent.kind == "negative":
        inverse = f"arc{name}(x) for the inverse, or " if name in ("sin", "cos", "tan") else ""
        raise refusal(f"A negative power of {name} is unclear. Write {inverse}1/{name}(x) to divide.", exponent.start)


def _exponent_may_go_on(power: Node, following: Node) -> bool:
    """x^2y and e^xsin(y) are products to everyone; e^2x and e^xy are not."""
    base, exponent = power.parts[0], unsigned(power.parts[1])
    if power.parts[1].enclosed or exponent.enclosed:
        return False
    if exponent.kind == "number":
        return base.kind == "number" or base.text == "e"
    return is_bare(base_of(following), "name")


def is_bare(node: Node, kind: str) -> bool:
    return node.kind == kind and not node.enclosed


def is_named_call(node: Node) -> bool:
    return base_of(node).kind == "call" and base_of(node).text != "abs"


def base_of(node: Node) -> Node:
    return node.parts[0] if is_bare(node, "power") else node


def unsigned(node: Node) -> Node:
    return unsigned(node.parts[0]) if is_bare(node, "negative") else node
