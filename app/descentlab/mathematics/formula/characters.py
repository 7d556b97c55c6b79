"""Pasted mathematical characters as their keyboard spellings."""

import unicodedata

from descentlab.mathematics.formula.limits import ambiguity

_KEYBOARD = str.maketrans(
    dict.fromkeys("−–—‐", "-") | dict.fromkeys("·×⋅∙•∗", "*") | dict.fromkeys("÷⁄∕", "/") | {"∣": "|", "ˆ": "^"}
)
_WITHIN_SUPERSCRIPTS = dict.fromkeys(".·˙", ".") | dict.fromkeys("/⁄ᐟ", "/")  # neither has a raised form of its own


def keyboard_spelling(text: str) -> tuple[str, list[int]]:
    """The respelled text, and for each of its characters the index in `text` that it came from."""
    pieces: list[str] = []
    raised = [_is("<super>", character) for character in f" {text} "]
    for index, character in enumerate(text, 1):
        raised[index] |= character in _WITHIN_SUPERSCRIPTS and raised[index - 1] and raised[index + 1]
    for index, character in enumerate(text):
        before = text[index - 1 : index]
        piece = unicodedata.normalize("NFKC", character).translate(_KEYBOARD)
        if unicodedata.category(character) == "Cf":  # invisible marks that come along from web pages
            piece = " "
        elif raised[index + 1]:
            piece = _WITHIN_SUPERSCRIPTS.get(character, piece)
            if not raised[index]:
                piece = "^(" + piece
            elif pieces[-1][-1].isalpha() and piece.isdigit():  # there is no second storey of superscripts for e^(x²)
                piece = "^" + piece
            if not raised[index + 2]:
                piece += ")"
        elif _is("<sub>", character) and not _is("<sub>", before):
            piece = "_" + piece
        elif _is("<fraction>", character):
            if before.isdecimal():
                raise ambiguity(before + character, f"({before} + {piece})", f"{before}*{piece}", index)
            piece = f"({piece})"
        pieces.append(piece)
    return "".join(pieces), [index for index, piece in enumerate(pieces) for _ in piece]


def _is(form: str, character: str) -> bool:
    return bool(character) and unicodedata.decomposition(character).startswith(form)
