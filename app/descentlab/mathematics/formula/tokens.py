"""Text as tokens, each knowing where it was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from descentlab.mathematics.formula.characters import keyboard_spelling
from descentlab.mathematics.formula.indices import INDEX, Entry, variables_for
from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.pasted import unwrapped
from descentlab.mathematics.formula.vocabulary import FUNCTIONS, NUMBERED_VARIABLES, NUMBERS, SYNONYMS, VARIABLES
from descentlab.problems import BadInput, quoted, suggestion


@dataclass(frozen=True)
class Token:
    kind: str  # a terminal of the grammar
    text: str  # in its standard spelling
    start: int
    end: int


_LEFT_SIDE = re.compile(r"[\s$]*\\?([^\W\d_]\w*)\s*(?:(?:\\left)?\([^()=]*\)\s*)?:?=")
_PATTERNS = {
    "SPACE": r"[\s$~]+|\\[,;:! ()\[\]]|\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![a-z])",
    "NUMBER": r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    "POWER": r"\^|\*\*",
    "TIMES": r"\*|\\(?:cdot|times)",
    "DIVIDE": r"/|\\div",
    "SIGN": r"[-+]",
    "OPEN": r"[(\[]|\\?\{",
    "CLOSE": r"[)\]]|\\?\}",
    "BAR": r"\||\\[lr]?vert",
    "COMMA": r",",
    "ROOT": r"√",
    "FRAC": r"\\[dt]?frac",
    # Only what leads up to the letters: a module's name, a LaTeX wrapper, a backslash, or nothing.
    "WORD": r"(?:np|numpy|[mM]ath|torch|jnp)\.(?=[A-Za-z])|"
    r"\\(?:mathrm|operatorname|text)\{(?=[A-Za-z]+\})|\\?(?=[^\W\d_])",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items()))
_LETTERS = re.compile(r"[^\W\d_]+")
_SUBSCRIPT = re.compile(r"_?([0-9]+)|_[{(]([0-9]+)[})]")


def tokens_of(text: str, names: tuple[str, ...], *, is_plain: bool) -> list[Token]:
    """`names` are those that may occur besides π, e and the functions. Plain text has no other system's notation."""
    scanner = _Scanner(text, names, is_plain)
    tokens = list(scanner.scan())
    if not is_plain:
        tokens = _with_entries_numbered(tokens, text)
    _check_one_pair_of_variables(tokens)
    return tokens


class _Scanner:
    def __init__(self, typed: str, names: tuple[str, ...], is_plain: bool) -> None:
        self.typed = typed
        self.text, self.origins = keyboard_spelling(typed)
        if not is_plain:
            self.text, self.origins = unwrapped(self.text, self.origins, names)
        self.vectors = [] if is_plain else [*VARIABLES, *{"w"} - {name.lower() for name in names}]
        self.has_variables = VARIABLES[0] in names
        self.known = (*names, *NUMBERS, *FUNCTIONS)
        self.standard = {other: name for other, name in SYNONYMS.items() if name in self.known}
        self.standard |= {name.lower(): name for name in self.known} | {name: name for name in self.known}

    def scan(self) -> Iterator[Token]:
        at = 0
        while (left_side := _LEFT_SIDE.match(self.text, at)) and self._is_a_title(left_side):
            at = left_side.end()
        while at < len(self.text):
            match = _TOKEN.match(self.text, at)
            if not match:
                raise self._stray(at)
            kind, at = str(match.lastgroup), match.end()
            if kind == "WORD":
                words, at = self._words(at)
                at += match[0].endswith("{")
                words[0] = replace(words[0], start=self.origins[match.start()])
                words[-1] = replace(words[-1], end=self.origins[at - 1] + 1)
                yield from words
            elif kind != "SPACE":
                yield self._token(kind, match[0].lstrip("\\"), *match.span())

    def _is_a_title(self, left_side: re.Match[str]) -> bool:
        """f(x, y) = and z = only name the formula, while xy = and sin(x) = begin an equation."""
        try:
            self._words(left_side.start(1))
        except BadInput:
            return True
        return "," in left_side[0] and self.standard.get(left_side[1]) not in FUNCTIONS

    def _words(self, start: int) -> tuple[list[Token], int]:
        """A run of letters as known names, longest first, so that xsiny is x sin y; and where the run ends."""
        letters = _LETTERS.match(self.text, start)
        assert letters
        words, at = [], start
        longest = max(map(len, self.standard))
        while at < letters.end():
            for end in range(min(letters.end(), at + longest), at, -1):
                spelling = self.text[at:end]
                stem = spelling.lower()
                if found := self._entry(stem, end) or self._numbered(stem, at, end) or self._plain(spelling, end):
                    break
            else:
                is_variable = self.has_variables and len(letters[0]) == 1
                mend = "The variables are x and y; write any other letter as a number."
                reason = f"{quoted(letters[0])} is not a name I know. "
                reason += mend if is_variable else suggestion(letters[0], self.known)
                raise refusal(reason, self.origins[start])
            words.append(self._word(found[0], at, found[1]))
            at = found[1]
        if self.text.startswith(r"\sqrt[", start - 1):
            raise refusal("Write this root as a power, such as x^(1/3).", self.origins[start])
        if words[-1].text in VARIABLES and re.match(r"\[[0-9]\]", self.text[at:]):
            raise refusal("Write the variables as x and y, or as x1 and x2, without [ ].", self.origins[at])
        return words, at

    def _entry(self, stem: str, end: int) -> tuple[str, int] | None:
        """x(1) and x[0], both spelled as the latter until all are seen."""
        index = INDEX.match(self.text, end) if stem in self.vectors else None
        return (f"{stem}[{index[index.lastindex or 0]}]", index.end()) if index else None

    def _plain(self, spelling: str, end: int) -> tuple[str, int] | None:
        name = self.standard.get(spelling) or self.standard.get(spelling.lower())
        return (name, end) if name else None

    def _numbered(self, stem: str, start: int, end: int) -> tuple[str, int] | None:
        """x1, x_1, x_{1} and log_2."""
        if not (index := _SUBSCRIPT.match(self.text, end)):
            return None
        digits = index[1] or index[2]
        name = stem + digits
        if name in FUNCTIONS:
            if index[0] == digits and (rest := _LETTERS.match(self.text, index.end())):
                typed = self.text[start : rest.end()]
                raise ambiguity(typed, f"{name}({rest[0]})", f"{stem}({digits}{rest[0]})", self.origins[start])
            return name, index.end()
        return (name, index.end()) if self.has_variables and name in NUMBERED_VARIABLES else None

    def _word(self, name: str, start: int, end: int) -> Token:
        return self._token("FUNCTION" if name in FUNCTIONS else "NAME", name, start, end)

    def _token(self, kind: str, text: str, start: int, end: int) -> Token:
        return Token(kind, text, self.origins[start], self.origins[end - 1] + 1)

    def _stray(self, at: int) -> BadInput:
        index = self.origins[at]
        if self.text[at] == "=":
            return refusal("This is an equation. Type only the expression, without “=”.", index)
        if self.text[at] == "_" and self.has_variables:
            return refusal("The only numbered variables are x_1 and x_2, or w_1 and w_2.", index)
        character = self.typed[index]
        shown = quoted(character) if character.isprintable() else "An invisible character"
        return refusal(f"{shown} has no meaning here. Remove it, or use one of + - * / ^.", index)


def _with_entries_numbered(tokens: list[Token], text: str) -> list[Token]:
    entries = {
        token: Entry(token.text[0], int(token.text[2:-1]), text[token.start : token.end], token.start)
        for token in tokens
        if token.kind == "NAME" and "[" in token.text
    }
    others = [token for token in tokens if token.text in (*VARIABLES, *NUMBERED_VARIABLES)]
    names = dict(zip(entries, variables_for([*entries.values()], beside_others=bool(others)), strict=True))
    return [replace(token, text=names.get(token, token.text)) for token in tokens]


def _check_one_pair_of_variables(tokens: list[Token]) -> None:
    """Beside x or y, x2 is as likely to be an x² that lost its superscript as the second variable."""
    numbered = [token for token in tokens if token.text in NUMBERED_VARIABLES]
    for letter, index in pairwise(tokens if numbered else ()):
        if letter.text == "x" and index.kind == "NUMBER" and letter.end == index.start:
            raise refusal(f"There is no x{index.text[:9]}. The two numbered variables are x1 and x2.", letter.start)
    for token in numbered:
        if token.text[0] != numbered[0].text[0] or any(other.text in VARIABLES for other in tokens):
            power = " For a power, write x^2." if token.text == "x2" else ""
            reason = f"{quoted(token.text)} is mixed with other names for the variables."
            raise refusal(f"{reason} Use x and y, or x1 and x2, or w1 and w2.{power}", token.start)
