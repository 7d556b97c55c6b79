"""A tree as text with every product and bracket written out. It reads back as the same tree."""

from descentlab.mathematics.formula.tree import Node

_WHOLE = ("number", "name", "call")  # these never need brackets


def text_of(node: Node) -> str:
    match node.kind, node.parts:
        case "number", _:
            return "0" * node.text.startswith(".") + node.text.removesuffix(".")
        case "name", _:
            return node.text
        case "negative", (only,):
            return "-" + _term(only)
        case "sum", (first, *rest):
            later = (f" - {_term(each.parts[0])}" if each.kind == "negative" else f" + {_term(each)}" for each in rest)
            return (text_of(first) if first.kind == "negative" else _term(first)) + "".join(later)
        case "product", factors:
            return "*".join(_bracketed_unless(factor, *_WHOLE, "power") for factor in factors)
        case "quotient" | "power", parts:
            return ("/" if node.kind == "quotient" else "^").join(_bracketed_unless(part, *_WHOLE) for part in parts)
    return f"{node.text}({', '.join(map(text_of, node.parts))})"


def _term(node: Node) -> str:
    return _bracketed_unless(node, *_WHOLE, "power", "product", "quotient")


def _bracketed_unless(node: Node, *kinds: str) -> str:
    has_inner_sign = node.kind == "number" and not set(node.text).isdisjoint("+-")  # x^2e-1 looks like a difference
    return (
        text_of(node)
        if node.kind in kinds and not (has_inner_sign and "product" not in kinds)
        else f"({text_of(node)})"
    )
