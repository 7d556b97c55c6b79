"""A tree as LaTeX, with the brackets that its meaning needs."""

import re

from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.variables import GREEK_LETTERS, tex_of_name

_FUNCTION_NAME = re.compile(rf"\\(?!left|pi|sqrt|{'|'.join(GREEK_LETTERS)})")
_FUNCTIONS = {"log2": r"\log_{2}", "log10": r"\log_{10}"}


def tex_of(node: Node) -> str:
    return " ".join(_tex(node).split())


def _tex(node: Node) -> str:
    match node.kind:
        case "number":
            return _number(node.text)
        case "name":
            name = r"\pi" if node.text == "pi" else tex_of_name(node.text)
            return f"{name} " if re.fullmatch(r"\\\w+", name) else name  # a command ends at a space
        case "negative":
            return "-" + _bracketed_if(node.parts[0], "sum", "negative")
        case "sum":
            return _bracketed_if(node.parts[0], "sum") + "".join(map(_later_term, node.parts[1:]))
        case "product":
            return _product(node.parts)
        case "quotient":
            top, bottom = node.parts
            return rf"\{'frac' if _is_tall(node) else 'tfrac'}{{{_tex(top)}}}{{{_tex(bottom)}}}"
        case "power":
            return _power(*node.parts)
        case "call":
            return _call(node)


def _number(digits: str) -> str:
    mantissa, _, exponent = digits.lower().partition("e")
    mantissa = ("0" if mantissa.startswith(".") else "") + mantissa.removesuffix(".")
    if not exponent:
        return mantissa
    return ("" if mantissa == "1" else rf"{mantissa} \times ") + f"10^{{{int(exponent)}}}"


def _later_term(node: Node) -> str:
    if node.kind == "negative":
        return " - " + _bracketed_if(node.parts[0], "sum", "negative")
    return " + " + _bracketed_if(node, "sum")


def _product(factors: tuple[Node, ...]) -> str:
    text = ""
    for factor in factors:
        piece = _bracketed_if(factor, "sum", "negative")
        # Side by side, 2·3 would read as 23, and 2·½ as two and a half.
        if text and re.match(r"[0-9]|\\t?frac", piece):
            text += r" \cdot "
        elif text and _FUNCTION_NAME.match(piece):
            text += r"\,"
        text += piece
    return text


def _power(base: Node, exponent: Node) -> str:
    is_scientific = base.kind == "number" and "e" in base.text.lower()
    stands_alone = (base.kind in ("name", "number") and not is_scientific) or base.text == "abs"
    return f"{_tex(base) if stands_alone else _fenced('(', base, ')')}^{{{_tex(exponent)}}}"


def _call(node: Node) -> str:
    if node.text == "sqrt":
        return rf"\sqrt{{{_tex(node.parts[0])}}}"
    if node.text == "abs":
        return "{" + _fenced("|", node.parts[0], "|") + "}"  # the braces tell MathML which bars are a pair
    inputs = ", ".join(map(_inside, node.parts))
    name = _FUNCTIONS.get(node.text, "\\" + node.text)
    return name + _around("(", inputs, ")", tall=_is_tall(node))


def _bracketed_if(node: Node, *kinds: str) -> str:
    return _fenced("(", node, ")") if node.kind in kinds else _tex(node)


def _fenced(left: str, node: Node, right: str) -> str:
    return _around(left, _inside(node), right, tall=_is_tall(node))


def _inside(node: Node) -> str:
    """MathML spaces a minus as a subtraction unless it comes first in its group."""
    text = _tex(node)
    return f"{{{text}}}" if text.startswith("-") else text


def _around(left: str, inside: str, right: str, *, tall: bool) -> str:
    return rf"\left{left}{inside}\right{right}" if tall else left + inside + right


def _is_tall(node: Node) -> bool:
    if node.kind == "quotient":
        return any(part.kind != "number" for part in node.parts)
    return any(map(_is_tall, node.parts[:1] if node.kind == "power" else node.parts))
