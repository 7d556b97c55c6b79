"""Formulas that parse, but probably lost a superscript, a bar or a bracket on their way here.

Each is refused with both readings written out. The checks look at the finished tree and the text that it came from.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from descentlab.mathematics.formula.ambiguities import is_bare, is_named_call, unsigned
from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.tree import Node
from descentlab.mathematics.formula.vocabulary import NO_NORM, NUMBERS
from descentlab.problems import BadInput

_ONLY_SPACE = re.compile(r"(?:[\s~\u200b-\u200f\u2060-\u2064]|\\[,;:! ]|\\left)*")
_IN_BRACES_ALONE = re.compile(r"\\(?!sqrt)[a-z]+\s*\{(?!\s*(?:\\left|[(\[|]))[^,]*\}")


def doubts(text: str, tree: Node) -> Iterator[BadInput]:
    checks, pending = _Doubts(text), [tree]
    while pending:
        node = pending.pop()
        pending += reversed(node.parts)
        yield from checks.about(node)


class _Doubts:
    def __init__(self, text: str) -> None:
        self.text = text

    def about(self, node: Node) -> Iterator[BadInput]:
        match node.kind, node.parts:
            case "product", factors:
                for left, right in pairwise(factors):
                    yield from self._factors(_last_factor(left), right)
            case "quotient", (top, bottom) if "frac" not in self._between(node.start, top.start):
                yield from self._quotient(_last_factor(top), bottom)
            case "power", (base, exponent) if node.text != "pow" and base.end <= exponent.start:
                yield from self._power(base, exponent)
            case "sum", terms:
                for left, right in pairwise(terms):
                    yield from self._terms(_last_factor(left), right)
            case "call", (inside,):
                yield from self._call(node, inside)

    def _factors(self, left: Node, right: Node) -> Iterator[BadInput]:
        both, first, second = self._of(left, right), self._of(left), self._of(right)
        gap, following = self._between(left.end, right.start), _first_factor(right)
        if not _ONLY_SPACE.fullmatch(gap):  # a sign stands between them
            if is_bare(left, "call") and left.text != "sqrt" and not is_named_call(following):
                yield self._reach_of(left, right)
        elif "\n" in gap:
            yield refusal("A new line begins here. Join the lines with a sign such as + or *.", right.start)
        elif gap and re.fullmatch(r"\(\d+(\.\d+)*\)[\s.,;]*", self.text[right.start :]):
            yield refusal(f"{second} looks like an equation's number. Delete it, or write * before it.", right.start)
        elif gap and first.endswith("x") and re.match(r"10\s*[\^⁻⁰-⁹¹²³]", second):
            yield ambiguity(both, f"*{second}", f"{first}*{second}", left.start)
        elif is_bare(following, "number"):
            yield ambiguity(both, f"{first}^{second}", f"{first}*{second}", right.start)
        elif is_bare(left, "number") and re.fullmatch(r"\\[dt]?frac ?(\{[0-9]+\}|[0-9]){2}", second):
            yield ambiguity(both, f"({first} + {second})", f"{first}*{second}", right.start)
        elif is_bare(left, "name") and left.text == "e" and not gap and second.startswith("("):
            yield ambiguity(both, f"e^{second}", f"e*{second}", left.start)
        elif self._has_unseen_brackets(left) and not is_named_call(following):
            yield self._reach_of(left, right)

    def _quotient(self, top: Node, bottom: Node) -> Iterator[BadInput]:
        if is_bare(top, "call") and top.text != "sqrt" and is_bare(bottom, "number"):
            yield self._reach_of(top, bottom)
        if is_bare(top, "power") and not top.parts[1].enclosed and unsigned(top.parts[1]).text == "1":
            base, root = self._between(top.start, top.parts[1].start), self._of(top.parts[1], bottom)
            yield ambiguity(base + root, f"{base}({root})", f"({self._of(top)})/{self._of(bottom)}", top.parts[1].start)

    def _power(self, base: Node, exponent: Node) -> Iterator[BadInput]:
        if self._has_unseen_brackets(base):
            yield self._reach_of(base, exponent)
        if is_bare(upper := unsigned(exponent), "power") and not exponent.enclosed:
            # MATLAB and spreadsheets work from the left, and everyone else from the right.
            middle, top = upper.parts
            is_dotted = "." in self._between(base.end, exponent.start)
            if is_dotted or (base.names - NUMBERS.keys() and is_bare(middle, "number")):
                from_the_left = f"({self._of(base, middle)})^{self._of(top)}"
                from_the_right = f"{self._of(base)}^({self._of(exponent)})"
                yield ambiguity(self._of(base, exponent), from_the_right, from_the_left, exponent.start)

    def _terms(self, left: Node, right: Node) -> Iterator[BadInput]:
        """Nobody takes the root of a square alone, so in √x² + y² the bar once went further."""
        if is_bare(left, "call") and left.text == "sqrt" and is_bare(left.parts[0], "power"):
            yield self._reach_of(left, right)
        if is_bare(left, "call") and left.text == "exp" and is_bare(left.parts[0], "negative"):
            yield self._reach_of(left, right)

    def _call(self, call: Node, inside: Node) -> Iterator[BadInput]:
        if call.text == "sqrt" and is_bare(inside, "product") and not call.enclosed:  # LaTeX's \sqrt2x is √2·x
            first, rest = self._of(inside.parts[0]), self._of(inside.parts[1], inside)
            yield ambiguity(self._of(call), f"sqrt({self._of(inside)})", f"sqrt({first})*{rest}", inside.start)
        if call.text == inside.text == "abs" and "|" in self._of(call)[:1] and "|" in self._of(inside)[:1]:
            yield refusal(NO_NORM, call.start)

    def _has_unseen_brackets(self, node: Node) -> bool:
        """LaTeX does not print the braces of \\sin{2}x, so its author saw sin 2x."""
        return node.kind == "call" and bool(_IN_BRACES_ALONE.fullmatch(self._of(node)))

    def _reach_of(self, call: Node, last: Node) -> BadInput:
        """Whether a function's input goes on as far as `last`."""
        name, inside, rest = call.text, self._of(call.parts[0]), self._between(call.end, last.end)
        whole = f"({inside})" if call.parts[0].kind == "sum" and not call.parts[0].enclosed else inside
        return ambiguity(self._of(call, last), f"{name}({whole}{rest})", f"{name}({inside}){rest}", call.parts[0].start)

    def _of(self, first: Node, last: Node | None = None) -> str:
        return self._between(first.start, (last or first).end)

    def _between(self, start: int, end: int) -> str:
        return self.text[start:end]


def _last_factor(node: Node) -> Node:
    return _last_factor(node.parts[-1]) if node.kind in ("product", "negative") and not node.enclosed else node


def _first_factor(node: Node) -> Node:
    return _first_factor(node.parts[0]) if node.kind in ("product", "quotient") and not node.enclosed else node
