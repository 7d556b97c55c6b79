"""Text as tokens, each knowing where it was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse

from descentlab.mathematics.formula.characters import keyboard_spelling
from descentlab.mathematics.formula.indices import INDEX
from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.pasted import unwrapped
from descentlab.mathematics.formula.variables import GREEK_LETTERS, letter_and_index, letter_of, numbered
from descentlab.mathematics.formula.vocabulary import FUNCTIONS, NUMBERED_VARIABLES, NUMBERS, SYNONYMS, VARIABLES
from descentlab.problems import BadInput, nearest_name, quoted, suggestion


@dataclass(frozen=True)
class Token:
    kind: str  # a terminal of the grammar
    text: str  # in its standard spelling; x(1) and x[0] are both spelled as the latter until all are seen
    start: int
    end: int


_LEFT_SIDE = re.compile(r"[\s$]*\\?([^\W\d_]\w*(?:(?<=_)\{[^{}=]*\})?)\s*(?:(?:\\left)?\(([^()=]*)\)\s*)?:?=")
_DERIVATIVE = re.compile(r"\s*[^\W\d_]['’′](?:\([^()]*\))?\s*=")  # f'(x) = or y' =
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
_SUBSCRIPT = re.compile(r"_?([0-9]+)|_[{(] ?([0-9]+) ?[})]")
_INPUT = re.compile(rf"(?:\\[,;: ]|\s)*\\?([^\W\d_]+)(?:{_SUBSCRIPT.pattern})?_?\s*(?:\\right)?")
_BRACKET = re.compile(r"\s*\\left\(|\(")
_EQUATION = "This is an equation. Type only the expression, without “=”."


def letter_in_front(typed: str, names: tuple[str, ...]) -> str | None:
    """The J of J(w, b) = …, if the formula is named so."""
    left_side = _LEFT_SIDE.match(unwrapped(*keyboard_spelling(typed), names)[0])
    return letter_of(left_side[1]) if left_side and left_side[2] else None


class Scanner:
    """`names` may occur besides π, e and the functions. Plain text has no other system's notation.

    Where `is_free`, so may any letter that stands by itself or in the title, and x and y.
    """

    def __init__(self, typed: str, names: tuple[str, ...], *, is_plain: bool = False, is_free: bool = False) -> None:
        self.typed, self.names, self.is_free = typed, names, is_free
        self.text, self.origins = keyboard_spelling(typed)
        inputs = ""
        if not is_plain:
            self.text, self.origins, inputs = unwrapped(self.text, self.origins, names)
        self.body = 0
        self.left_sides: list[re.Match[str]] = []
        while left_side := _LEFT_SIDE.match(self.text, self.body):
            self.left_sides.append(left_side)
            self.body, inputs = left_side.end(), left_side[2] or inputs

        self._learn(names)
        self.has_stand_ins = all(name in names for name in VARIABLES)  # x₁ and x₂ for x and y
        self.vectors = {name[0] for name in filterfalse(str.isalpha, names) if letter_and_index(name)[1] is not None}
        self.title = self._variables_in(inputs) if is_free else ()
        self.alone: set[str] = {*self.title}
        if is_free:
            self._find_letters()
            self._learn((*names, *VARIABLES, *sorted(self.alone)))
        if (is_free or self.has_stand_ins) and not is_plain:
            self.vectors |= {*VARIABLES} if "w" in names or "W" in names else {*VARIABLES, "w"}

    def tokens(self) -> list[Token]:
        tokens = list(self._scan())
        used = {token.text for token in tokens if token.kind == "NAME"} - NUMBERS.keys()
        for left_side in self.left_sides:
            if not self._is_a_title(left_side, used):
                raise refusal(_EQUATION, self.origins[left_side.end() - 1])
        return tokens

    def _learn(self, names: tuple[str, ...]) -> None:
        self.known = (*names, *NUMBERS, *FUNCTIONS)
        exact = {name: name for name in self.known}
        self.standard = {other: name for other, name in (SYNONYMS | GREEK_LETTERS).items() if name in exact}
        self.standard.update(zip(map(str.lower, self.known), self.known, strict=True))
        self.standard |= exact

    def _variables_in(self, inputs: str) -> tuple[str, ...]:
        """Those of a title such as E(v, u). There are none in f(params) or f(1, 2)."""
        found = []
        for item in re.split(r"(?<!\\)[,;]", inputs):
            match = _INPUT.fullmatch(item)
            if not match or not (letter := letter_of(match[1])):
                return ()
            if letter == "e":
                raise refusal("e is the constant 2.718…, so it cannot be a variable. Use another letter.", 0)
            if not self._plain(match[1]):
                found.append(self._numbered_name(letter, digits) if (digits := match[2] or match[3]) else letter)
        return tuple(dict.fromkeys(found))

    def _find_letters(self) -> None:
        """A letter before a bracket does not stand by itself: the f of f(x) is no variable."""
        at = self.body
        while match := _TOKEN.search(self.text, at):
            at = match.end()
            if match.lastgroup != "WORD" or not (run := _LETTERS.match(self.text, at)):
                continue
            at = run.end()
            if self._plain(run[0]) or not (letter := letter_of(run[0])):
                continue
            if INDEX.match(self.text, at):
                self.vectors.add(letter)
            elif index := _SUBSCRIPT.match(self.text, at):
                self.alone.add(self._numbered_name(letter, index[1] or index[2]))
            elif not _BRACKET.match(self.text, at):
                self.alone.add(letter)

    def _scan(self) -> Iterator[Token]:
        at = self.body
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

    def _is_a_title(self, left_side: re.Match[str], used: set[str]) -> bool:
        """f(x, y) =, z = and the y = of a curve only name the formula, while xy = and sin(x) = begin an equation."""
        name, inputs = left_side[1], left_side[2] or ""
        try:
            words, _ = self._words(left_side.start(1))
        except BadInput:
            return True
        if "," in inputs or name.lower() == "cost":  # which is not cos t
            return self.standard.get(name) not in FUNCTIONS
        is_one_name = len(words) == 1 and words[0].kind == "NAME" and (not inputs or bool(_INPUT.fullmatch(inputs)))
        return is_one_name and bool(used) and words[0].text not in used

    def _words(self, start: int) -> tuple[list[Token], int]:
        """A run of letters as known names, longest first, so that xsiny is x sin y; and where the run ends."""
        letters = _LETTERS.match(self.text, start)
        assert letters
        words, at = [], start
        longest = max(map(len, (*self.standard, *GREEK_LETTERS))) if len(letters[0]) > 1 else 1
        while at < letters.end():
            for end in range(min(letters.end(), at + longest), at, -1):
                if found := self._entry(at, end) or self._numbered(at, end):
                    break
                if name := self._plain(self.text[at:end]):
                    found = name, end
                    break
            else:
                raise self._unknown(letters)
            words.append(self._word(found[0], at, found[1]))
            at = found[1]
        variables = {word.text for word in words if word.kind == "NAME" and "[" not in word.text}
        variables = {name for name in variables if name not in NUMBERS and name not in self.names}
        if self.is_free and not (variables <= self.alone or variables <= set(VARIABLES)):
            raise self._unknown(letters)
        if self.text.startswith(r"\sqrt[", start - 1):
            raise refusal("Write this root as a power, such as x^(1/3).", self.origins[start])
        if words[-1].text in VARIABLES and re.match(r"\[[0-9]\]", self.text[at:]):
            raise refusal("Write the variables as x and y, or as x1 and x2, without [ ].", self.origins[at])
        return words, at

    def _entry(self, start: int, end: int) -> tuple[str, int] | None:
        letter = letter_of(self.text[start:end]) or ""
        vector = next((each for each in (letter, letter.lower()) if each in self.vectors), None)
        index = INDEX.match(self.text, end) if vector else None
        return (f"{vector}[{index[index.lastindex or 0]}]", index.end()) if index else None

    def _plain(self, spelling: str) -> str | None:
        return self.standard.get(spelling) or self.standard.get(spelling.lower())

    def _numbered(self, start: int, end: int) -> tuple[str, int] | None:
        """x1, x_1, x_{1} and log_2."""
        if not (index := _SUBSCRIPT.match(self.text, end)):
            return None
        spelling, digits = self.text[start:end], index[1] or index[2]
        if (name := spelling.lower() + digits) in FUNCTIONS:
            if index[0] == digits and (rest := _LETTERS.match(self.text, index.end())):
                typed, apart = self.text[start : rest.end()], f"{spelling.lower()}({digits}{rest[0]})"
                raise ambiguity(typed, f"{name}({rest[0]})", apart, self.origins[start])
            return name, index.end()
        if not (letter := letter_of(spelling)):
            return None
        name = self._numbered_name(letter, digits)
        is_known = name in self.known or (self.has_stand_ins and name in NUMBERED_VARIABLES)
        return (name, index.end()) if is_known else None

    def _numbered_name(self, letter: str, digits: str) -> str:
        name = numbered(letter, int(digits))
        return name.lower() if letter == "W" and name not in self.names else name

    def _word(self, name: str, start: int, end: int) -> Token:
        is_function = name in FUNCTIONS and not (name == "square" and name in self.names)  # a likely name for a part
        return self._token("FUNCTION" if is_function else "NAME", name, start, end)

    def _token(self, kind: str, text: str, start: int, end: int) -> Token:
        return Token(kind, text, self.origins[start], self.origins[end - 1] + 1)

    def _unknown(self, letters: re.Match[str]) -> BadInput:
        run, is_called = letters[0], bool(_BRACKET.match(self.text, letters.end()))
        what, mend = "name", suggestion(run, self.known)
        if self.has_stand_ins and len(run) == 1:
            mend = "The variables are x and y; write any other letter as a number."
        elif self.is_free and letter_of(run):
            what, mend = "function", f"For a product, write {quoted(f'{run}*(…)')}."
        elif self.is_free:
            is_called |= self.text.endswith("\\", 0, letters.start())  # a LaTeX command
            spelled_out = [] if is_called or len(run) < 4 else [name for name in GREEK_LETTERS if name.islower()]
            candidates = (*NUMBERS, *FUNCTIONS, *spelled_out)
            mend, is_near = suggestion(run, candidates), nearest_name(run, candidates) is not None
            if len(run) <= 3 and not is_called and all(each == "π" or letter_of(each) for each in run):
                is_near &= not (len(run) == 2 and run[1] == "x")  # the mx of y = mx + b is no mistyped max
                mend = f"{mend} " * is_near + f"For a product, write {quoted('*'.join(run))}."
            elif not is_near or (run[0].isupper() and not is_called):  # such as Vmax
                mend = f"A variable is one Latin or Greek letter, and the functions are {', '.join(FUNCTIONS)}."
        return refusal(f"{quoted(run)} is not a {what} I know. {mend}", self.origins[letters.start()])

    def _stray(self, at: int) -> BadInput:
        index = self.origins[at]
        if self.text[at] == "=":
            return refusal(_EQUATION, index)
        if self.text[at] == "_" and self.has_stand_ins:
            return refusal("The only numbered variables are x_1 and x_2, or w_1 and w_2.", index)
        if self.text[at] == "_" and self.is_free:
            return refusal("Only a variable has a subscript, and it is a number, as in x_1 or θ_0.", index)
        character = self.typed[index]
        if self.is_free and _DERIVATIVE.match(self.typed):
            return refusal("Type the loss itself, as in f(x) = x^2. Its derivative is worked out for you.", index)
        shown = quoted(character) if character.isprintable() else "An invisible character"
        return refusal(f"{shown} has no meaning here. Remove it, or use one of + - * / ^.", index)
