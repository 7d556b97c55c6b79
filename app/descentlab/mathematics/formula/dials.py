"""A preset's tree with the present numbers in place of its dials, for display."""

from collections.abc import Mapping
from dataclasses import replace
from math import prod

from descentlab.mathematics.formula.translation import number_of
from descentlab.mathematics.formula.tree import Node, joined
from descentlab.mathematics.formula.vocabulary import NUMBERS


def with_numbers(node: Node, constants: Mapping[str, float]) -> Node:
    """Whatever involves no dial stays as it was written."""

    def is_number(part: Node) -> bool:
        return all(name in constants or name in NUMBERS for name in part.names)

    def is_dialled(part: Node) -> bool:
        return not part.names.isdisjoint(constants)

    if not is_dialled(node):
        return node
    if is_number(node):
        return _number(number_of(node, constants))
    if node.kind == "product" and any(is_number(part) and is_dialled(part) for part in node.parts):
        coefficient = _number(prod(number_of(part, constants) for part in node.parts if is_number(part)))
        return _product([coefficient, *(with_numbers(part, constants) for part in node.parts if not is_number(part))])
    parts = [with_numbers(part, constants) for part in node.parts]
    match node.kind:
        case "product":
            return _product(parts)
        case "sum":
            return joined("sum", *([part for part in parts if part.text != "0"] or parts[:1]))
        case "negative":
            return _negated(parts[0])
        case "quotient" | "power" if parts[1].text == "1":
            return parts[0]
        case "power" if parts[0].kind == "negative" and parts[1].text == "2":
            parts[0] = _negated(parts[0])
    return replace(node, parts=tuple(parts))


def _number(value: float) -> Node:
    digits = f"{abs(value):.4g}"
    node = Node("number", text=f"{float(digits):g}")  # 12340 rather than 1.234e+04
    return _negated(node) if value < 0 else node


def _negated(node: Node) -> Node:
    if node.kind == "negative":
        return node.parts[0]
    return node if node.text == "0" else joined("negative", node)


def _product(factors: list[Node]) -> Node:
    unsigned = [_negated(factor) if factor.kind == "negative" else factor for factor in factors]
    if any(factor.text == "0" for factor in unsigned):
        return _number(0)
    product = joined("product", *([factor for factor in unsigned if factor.text != "1"] or unsigned[:1]))
    return _negated(product) if sum(factor.kind == "negative" for factor in factors) % 2 else product
