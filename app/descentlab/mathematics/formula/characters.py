"""Pasted mathematical characters as their keyboard spellings."""

import unicodedata

from descentlab.mathematics.formula.limits import ambiguity

_KEYBOARD = str.maketrans(
    dict.fromkeys("−–—‐", "-") | dict.fromkeys("·×⋅∙•∗", "*") | dict.fromkeys("÷⁄∕", "/") | {"∣": "|", "ˆ": "^"}
)


def keyboard_spelling(text: str) -> tuple[str, list[int]]:
    """The respelled text, and for each of its characters the index in `text` that it came from."""
    pieces = []
    for index, character in enumerate(text):
        before, after = text[index - 1 : index], text[index + 1 : index + 2]
        piece = unicodedata.normalize("NFKC", character).translate(_KEYBOARD)
        if unicodedata.category(character) == "Cf":  # invisible marks that come along from web pages
            piece = " "
        elif _is("<super>", character):
            if not _is("<super>", before):
                piece = "^(" + piece
            elif before.isalpha() and piece.isdigit():  # there is no second storey of superscripts for e^(x²)
                piece = "^" + piece
            if not _is("<super>", after):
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
