"""Which variables the tokens name, and in which order. Names that are more likely slips are refused."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from descentlab.mathematics.formula import indices
from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.tokens import Scanner, Token
from descentlab.mathematics.formula.variables import in_usual_order, letter_and_index, numbered
from descentlab.mathematics.formula.vocabulary import NUMBERED_VARIABLES, NUMBERS, VARIABLES
from descentlab.problems import quoted


def with_given_names(text: str, names: tuple[str, ...], *, is_plain: bool) -> list[Token]:
    scanner = Scanner(text, names, is_plain=is_plain)
    tokens = scanner.tokens()
    entries = _entries(tokens, text)
    if scanner.has_stand_ins:
        others = [token.text for token in tokens if token.text in (*VARIABLES, *NUMBERED_VARIABLES)]
        tokens = _renamed(tokens, entries, indices.as_first_and_second([*entries.values()], others))
        _check_one_pair(tokens)
    else:
        tokens = _renamed(tokens, entries, indices.as_numbered([*entries.values()], ()))
        for token in tokens:
            if token.kind == "NAME" and token.text not in (*names, *NUMBERS):
                raise refusal(f"There is no {token.text} here. Choose from {', '.join(names)}.", token.start)
    if len(names) > 1:
        indices.check_which_of_two([*entries.values()])
    if not is_plain:
        _check_lost_powers(tokens, text, names)
    return tokens


def with_any_letters(text: str, constants: tuple[str, ...]) -> tuple[list[Token], tuple[str, ...]]:
    """The tokens, and the variables in their order."""
    scanner = Scanner(text, constants, is_free=True)
    tokens, title = scanner.tokens(), scanner.title
    entries = _entries(tokens, text)
    vectors = {entry.vector for entry in entries.values()}

    def variables() -> list[Token]:
        return [token for token in tokens if token.kind == "NAME" and token.text not in (*constants, *NUMBERS)]

    others = {token.text for token in variables() if token not in entries}
    others |= {name for name in title if letter_and_index(name)[0] not in vectors}
    tokens = _renamed(tokens, entries, indices.as_numbered([*entries.values()], others))
    _check_lost_powers(tokens, text, title)
    used = in_usual_order({token.text for token in variables()})
    # f(θ, b) may be in θ₁, θ₂ and b, but f(x, y) is not in x₁ and x₂.
    has_vectors = {*title} <= {*used, *(letter_and_index(name)[0] for name in used)}
    for token in variables():
        letter = letter_and_index(token.text)[0]
        if token.text in title:
            continue
        if letter != token.text and letter in used:
            reason = f"{quoted(token.text)} is mixed with plain {letter}."
            raise refusal(f"{reason} Number every {letter}, or use another letter.", token.start)
        if title and not (has_vectors and letter in title):
            reason = f"{quoted(token.text)} is not among the variables named in front, {', '.join(title)}."
            raise refusal(f"{reason} Add it there, or write a number in its place.", token.start)

    def standing_for(name: str) -> list[str]:
        """The θ of J(θ) is the whole vector."""
        return [each for each in used if each not in title and letter_and_index(each)[0] == name] or [name]

    return tokens, tuple(each for name in title for each in standing_for(name)) or used


def _entries(tokens: list[Token], text: str) -> dict[Token, indices.Entry]:
    return {
        token: indices.Entry(token.text[0], int(token.text[2:-1]), text[token.start : token.end], token.start)
        for token in tokens
        if token.kind == "NAME" and "[" in token.text
    }


def _renamed(tokens: list[Token], entries: Collection[Token], names: list[str]) -> list[Token]:
    new = dict(zip(entries, names, strict=True))
    return [replace(token, text=new.get(token, token.text)) for token in tokens]


def _check_lost_powers(tokens: list[Token], text: str, declared: Collection[str]) -> None:
    """Without a w1, w2 is as likely to be a w² that lost its superscript."""
    present = {*declared, *(token.text for token in tokens)}
    for token, following in pairwise([*tokens, None]):
        assert token
        letter, index = letter_and_index(token.text)
        typed = re.fullmatch(r"([^_]*[^\d_])([0-9]+)", text[token.start : token.end])
        if not typed or index is None or index < 2 or (following and following.kind == "POWER"):
            continue
        if token.text not in declared and numbered(letter, index - 1) not in present:
            raise ambiguity(typed[0], f"{typed[1]}^{index}", f"{typed[1]}_{index}", token.start)


def _check_one_pair(tokens: list[Token]) -> None:
    """Where the variables are x and y, one numbered pair may stand in for both."""
    stand_ins = [token for token in tokens if token.text in NUMBERED_VARIABLES]
    for letter, index in pairwise(tokens if stand_ins else ()):
        if letter.text == "x" and index.kind == "NUMBER" and letter.end == index.start:
            raise refusal(f"There is no x{index.text[:9]}. The two numbered variables are x1 and x2.", letter.start)
    for token in stand_ins:
        if token.text[0] != stand_ins[0].text[0] or any(other.text in VARIABLES for other in tokens):
            power = " For a power, write x^2." if token.text == "x₂" else ""
            reason = f"{quoted(token.text)} is mixed with other names for the variables."
            raise refusal(f"{reason} Use x and y, or x1 and x2, or w1 and w2.{power}", token.start)
