"""What comes along with a formula that is pasted from a program, a paper or a word processor."""

import re
from collections.abc import Collection

from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.vocabulary import NO_NORM, WRITTEN_OUT

_INPUTS = r"\((?:\w|[, ])*\)"
_HEADS = (
    rf"(?:@|function) ?{_INPUTS}",  # MATLAB, R
    r"lambda [\w, ]+:",
    rf"def \w+{_INPUTS}:\s*return\b",
    r"return\b",
    rf"(?:\w+|{_INPUTS}) ?[-=]>",  # Julia, JavaScript
    r"\w+\[\w+_(?:, ?\w+_)*\] ?:?=",  # Mathematica
)
# No replacement is longer than what it replaces.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"^\s*(?:\w+ ?(?:=|<-)\s*)?(?:{'|'.join(_HEADS)})", ""),
        (r"(?m)(?:;\s*%|(?<!\S)#).*$", ""),  # a comment; elsewhere % may be a remainder
        (r"(?:(?<![\\.])[;,.]|\\\\)(?=[\s$]*$)", ""),  # the end of a statement, a sentence or a row
        (r"(?<!\.)\.([-+*/^])", r"\1"),  # element by element
        (r"(?<=[0-9])\*\^(?=-?[0-9])", "e"),  # Mathematica's 1.5*^-3
        (r"\b(?:sp|sympy|tf|tf\.math|jax\.numpy)\.(?=[A-Za-z])(?!math\.)|\bstd::|\bp(?=m(?:ax|in)\()", ""),
        (r"([xw])(\^(?:[0-9]|[{(][^{}()]*[})]))(_(?:[0-9]|\{[0-9]\}))", r"\1\3\2"),  # x^2_1
    )
]
_LOOK_ALIKES = str.maketrans("〖〗хуХУ", "()xyxy")  # Word's unseen brackets, and Cyrillic letters
_CALL = re.compile(r"(?<![A-Za-z])([A-Za-z][A-Za-z0-9]*)\s*(?:\\left)?[(\[]")
_RAISED_INDEX = re.compile(r"([xw])\^[{(]\(1\)[})]")
_OTHER_NOTATION = {
    r"‖|\\\||\\[lr]?Vert": NO_NORM,
    r"(?<=[\w)])\\(?=[xy](?![A-Za-z]))": "A backslash does not divide here. Write b/a for a\\b.",
    "//": "// makes a fraction in Julia and rounds down in Python. To divide, write one slash.",
    r"exp\s*\^(?![{(]?[0-9])": "exp takes an input, not a power. Write exp(x) or e^x.",
    r"[Ll]og_(?![{(]?(?:2|10)(?![0-9]))": "Only log2 and log10 have a base. For base 3, write ln(x)/ln(3).",
}


def unwrapped(text: str, origins: list[int], names: Collection[str]) -> tuple[str, list[int]]:
    """The bare formula. `origins` gives each character's index in the text as typed, before and after."""
    text, origins = text.translate(_LOOK_ALIKES), [*origins]
    for pattern, replacement in _RESPELLINGS:
        for match in reversed([*pattern.finditer(text)]):
            new, (start, end) = match.expand(replacement), match.span()
            text = text[:start] + new + text[end:]
            del origins[start : end - len(new)]
    _check_notation(text, origins, names)
    return text, origins


def _check_notation(text: str, origins: list[int], names: Collection[str]) -> None:
    for call in _CALL.finditer(text):  # the nearest known name would be bad advice: asinh is not sinh
        if call[1] not in names and (advice := WRITTEN_OUT.get(call[1].lower())):
            raise refusal(f"There is no {call[1]} here. {advice}.", origins[call.start()])
    if match := _RAISED_INDEX.search(text):
        raise ambiguity(match[0], f"{match[1]}_1", f"{match[1]}^1", origins[match.start()])
    for pattern, reason in _OTHER_NOTATION.items():
        if match := re.search(pattern, text):
            raise refusal(reason, origins[match.start()])
