"""The grammar, and the tree that it gives."""

import sys
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import lark

from descentlab.mathematics.formula import ambiguities
from descentlab.mathematics.formula.brackets import paired
from descentlab.mathematics.formula.limits import LONGEST_TEXT, refusal
from descentlab.mathematics.formula.lost_layout import doubts
from descentlab.mathematics.formula.naming import with_any_letters, with_given_names
from descentlab.mathematics.formula.tokens import Token
from descentlab.mathematics.formula.tree import Node, joined
from descentlab.mathematics.formula.vocabulary import TAKE_SEVERAL
from descentlab.problems import BadInput, quoted

# Where a rule could either stop or go on, Lark goes on: that is what gives sin 2x its whole input.
_GRAMMAR = """
sum:       term (SIGN term)*
?term:     product | SIGN term -> signed
product:   factors ((TIMES | DIVIDE) operand)*
?operand:  factors | SIGN operand -> signed_factors
factors:   factor+
?factor:   atom | atom POWER exponent -> power | bare_call | ROOT exponent -> root
?exponent: factor | SIGN exponent -> signed
?atom:     leaf | group | bars | fraction | call
leaf:      NUMBER | NAME
group:     OPEN sum CLOSE
bars:      OPEN_BAR sum CLOSE_BAR
fraction:  FRAC group group
call:      head OPEN sum (COMMA sum)* CLOSE
head:      FUNCTION (POWER order)?
?order:    leaf | group | SIGN order -> signed
bare_call: head argument
?argument: simples | call | bare_call | SIGN argument -> signed_argument
simples:   simple+
?simple:   plain | plain POWER exponent -> power | ROOT exponent -> root
?plain:    leaf | bars | fraction

%declare NUMBER NAME FUNCTION SIGN TIMES DIVIDE POWER ROOT FRAC COMMA OPEN CLOSE OPEN_BAR CLOSE_BAR
"""
PARSER_TABLES = Path(__file__).parent / "__pycache__" / f"grammar.{sys.implementation.cache_tag}.lark"


@cache
def _parser() -> lark.Lark:
    """Its tables take a fifth of a short command's time, so Lark keeps them beside this file's bytecode, if it can."""
    return lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", cache=str(PARSER_TABLES))


@lru_cache(maxsize=256)
def read(text: str, names: tuple[str, ...]) -> Node:
    """A formula in which `names` may occur besides π, e and the functions."""
    text = _checked(text).replace("⏎", "\n")  # as the page's box shows a pasted line break
    return _without_doubts(text, with_given_names(text, names, is_plain=False))


@lru_cache(maxsize=256)
def read_freely(text: str, constants: tuple[str, ...]) -> tuple[Node, tuple[str, ...]]:
    """A formula in any letters, and its variables in their order."""
    text = _checked(text).replace("⏎", "\n")
    tokens, variables = with_any_letters(text, constants)
    return _without_doubts(text, tokens), variables


@lru_cache(maxsize=256)
def read_plainly(text: str, names: tuple[str, ...]) -> Node:
    """With no thought for where the text came from: x(2) is a product, and so is x 2."""
    return _parsed(text, with_given_names(_checked(text), names, is_plain=True), is_formula="x" in names)


def _checked(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise refusal(f"This has {len(text):,} characters, and the limit is {LONGEST_TEXT}. Shorten it.", LONGEST_TEXT)
    return text


def _without_doubts(text: str, tokens: list[Token]) -> Node:
    tree = _parsed(text, tokens, is_formula=True)
    for doubt in doubts(text, tree):
        raise doubt
    return tree


def _parsed(text: str, tokens: list[Token], *, is_formula: bool) -> Node:
    tokens = paired(tokens)
    if not tokens:
        raise refusal(f"There is nothing to work out. Type something like {'x^2 + y^2' if is_formula else '0.1'}.", 0)
    parser = _parser().parse_interactive("")
    previous = None
    for token in tokens:
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken:
            raise _gap(text, previous, token) from None
        previous = token
    try:
        return _TreeBuilder(text, is_formula=is_formula).transform(parser.feed_token(lark.Token("$END", "")))
    except lark.UnexpectedToken:
        raise _gap(text, previous, None) from None
    except lark.exceptions.VisitError as wrapped:
        raise wrapped.orig_exc from None


def _gap(text: str, before: Token | None, after: Token | None) -> BadInput:
    token = before or after
    assert token
    if any(near and near.kind == "FRAC" for near in (before, after)) or token.kind == "CLOSE":
        return refusal("Something is missing here. A fraction is a/b, or \\frac{a}{b} in LaTeX.", token.start)
    if token.kind == "FUNCTION":
        return refusal(f"{token.text} needs an input. Write it in brackets: {token.text}(…).", token.start)
    reason = f"Something is missing {'after' if before else 'before'} {quoted(text[token.start : token.end])}."
    return refusal(f"{reason} Add a number or a name there.", (after or token).start)


_Head = tuple[Token, Node | None]  # a function, and the 2 of sin²


@lark.v_args(inline=True)
class _TreeBuilder(lark.Transformer_NonRecursive[lark.Token, Node]):
    """One method for each rule of the grammar."""

    def __init__(self, text: str, *, is_formula: bool) -> None:
        super().__init__()
        self.text = text
        self.is_formula = is_formula

    def __default_token__(self, token: lark.Token) -> Any:
        return token.value

    def sum(self, first: Node, *rest: Any) -> Node:
        return joined("sum", first, *map(self.signed, rest[::2], rest[1::2]))

    def signed(self, sign: Token, node: Node) -> Node:
        if sign.text == "+":
            return node
        return Node("negative", (node,), start=sign.start, end=node.end)

    def product(self, factors: list[Node], *rest: Any) -> Node:
        last = factors[-1]
        for operator, following in zip(rest[::2], rest[1::2], strict=True):
            if operator.kind == "TIMES":
                factors = factors + following
            else:
                ambiguities.check_division(self.text, last, following, is_formula=self.is_formula)
                factors = [joined("quotient", joined("product", *factors), following[0]), *following[1:]]
            last = following[-1]
        return joined("product", *factors)

    def signed_factors(self, sign: Token, factors: list[Node]) -> list[Node]:
        return [self.signed(sign, factors[0]), *factors[1:]]

    def factors(self, *factors: Node) -> list[Node]:
        for left, right in pairwise(factors):
            ambiguities.check_neighbours(self.text, left, right)
        return list(factors)

    def power(self, base: Node, _: Token, exponent: Node) -> Node:
        return joined("power", base, exponent)

    def root(self, sign: Token, node: Node) -> Node:
        return Node("call", (node,), "sqrt", sign.start, node.end, enclosed=node.enclosed)

    def leaf(self, token: Token) -> Node:
        return Node("number" if token.kind == "NUMBER" else "name", (), token.text, token.start, token.end)

    def group(self, opening: Token, node: Node, closing: Token) -> Node:
        return replace(node, start=opening.start, end=closing.end, enclosed=True)

    def bars(self, opening: Token, node: Node, closing: Token) -> Node:
        return Node("call", (node,), "abs", opening.start, closing.end, enclosed=True)

    def fraction(self, command: Token, top: Node, bottom: Node) -> Node:
        return Node("quotient", (top, bottom), start=command.start, end=bottom.end, enclosed=True)

    def head(self, function: Token, _: Token | None = None, exponent: Node | None = None) -> _Head:
        if exponent:
            ambiguities.check_power_of_function(function.text, exponent)
        return function, exponent

    def call(self, head: _Head, *rest: Any) -> Node:
        return _applied(head, rest[1::2], rest[-1].end, enclosed=True)

    def bare_call(self, head: _Head, argument: Node | list[Node]) -> Node:
        if isinstance(argument, list):
            ambiguities.check_argument(self.text, head[0].text, argument)
            argument = joined("product", *argument)
        return _applied(head, (argument,), argument.end, enclosed=argument.enclosed)

    def signed_argument(self, sign: Token, argument: Node | list[Node]) -> list[Node]:
        return self.signed_factors(sign, argument if isinstance(argument, list) else [argument])

    def simples(self, *factors: Node) -> list[Node]:
        return list(factors)


def _applied(head: _Head, inputs: tuple[Node, ...], end: int, *, enclosed: bool) -> Node:
    function, exponent = head
    name, start = function.text, function.start
    if name in TAKE_SEVERAL and (len(inputs) < 2 or (name == "pow" and len(inputs) > 2)):
        raise refusal(f"{name} needs two inputs, with a comma between them: {name}(a, b).", start)
    if name == "square":
        if not enclosed:
            raise refusal("square needs its input in brackets: square(…).", start)
        name, inputs = "pow", (*inputs, Node("number", (), "2", end, end))
    node = Node("power" if name == "pow" else "call", inputs, name, start, end, enclosed)
    return Node("power", (node, exponent), "", start, end, enclosed) if exponent else node
