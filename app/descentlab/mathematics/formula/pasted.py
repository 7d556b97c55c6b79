"""What comes along with a formula that is pasted from a program, a paper or a word processor."""

import re
from collections.abc import Collection

from descentlab.mathematics.formula.limits import ambiguity, refusal
from descentlab.mathematics.formula.vocabulary import NO_NORM, WRITTEN_OUT

_INPUTS = r"\(([\w, ]*)\)"
_HEADS = (
    rf"(?:@|function) ?{_INPUTS}",  # MATLAB, R
    r"lambda ([\w, ]+):",
    rf"def \w+{_INPUTS}:\s*return\b",
    r"return\b",
    rf"(?:(\w+)|{_INPUTS}) ?[-=]>",  # Julia, JavaScript
    r"\w+\[(\w+_(?:, ?\w+_)*)\] ?:?=",  # Mathematica
)
_LETTER = r"(?:[^\W\d_]|\\[A-Za-z]+)"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_RAISED = r"\^(?:[0-9]|[{(][^{}()]*[})])"
_BELOW = rf"(?:\\limits)?_({_BRACED}|{_LETTER})"
_MIN = r"(?:\\?arg\s*(?:\\,)?)?\\?min"
_GOALS = (
    rf"(?:\\(?:text|mathrm|operatorname)\{{\s*)?minimi[sz]e(?![a-z0-9])(?:\s*\}})?(?:{_BELOW})?:?",
    rf"{_MIN}{_BELOW}",
    rf"\\underset({_BRACED})\{{{_MIN}\}}",
    rf"{_MIN}(?:\s+|\\[,;: ]|\\quad)(?![\s(\[{{]|\\left|\\[bB]ig)",
    rf"{_MIN}\s(?=[^,]*$)",  # with a comma, min (x, y) is the function
)
_DISPLAY = (
    r"(?<!\\)\\[\[\]()]|\\(?:begin|end)\{(?:equation|align|gather|displaymath)\*?\}|\\(?:label|tag)\{[^{}]*\}"
    r"|\\(?:nonumber|notag|displaystyle)\b|&(?=\s*=)"
)
# A pattern is compiled only if the short one before it is found, since compiling all would slow a short command.
# What is in front of a formula may name its variables, in the one group that matches.
_FRONTS = (
    ("(?i)min", rf"(?i)^[\s$]*(?:{'|'.join(_GOALS)})(?:\s|\\[,;: ]|\\q?quad)*"),
    ("[@:>_]|function|return", rf"^\s*(?:\w+ ?(?:=|<-)\s*)?(?:{'|'.join(_HEADS)})"),
)
_BOLD = rf"\\(?:math(?:bf|it|cal|rm(?=\{{.\}}_))|boldsymbol|bm|vec)(?:\{{({_LETTER})\}}|\s*({_LETTER}))"
_RESPELLINGS = (
    ("\n", r"(?:(?<!\\)\\|\.\.\.)[ \t]*\r?\n", " "),  # a line that goes on, in Python or MATLAB
    (r"[\\&]", _DISPLAY, " "),
    (r"\\", _BOLD, r" \1\2"),
    ("frac", rf"(\\[dt]?frac)\s*([0-9]|{_LETTER})", r"\1{\2}"),  # \frac12
    ("frac", rf"(\\[dt]?frac\s*{_BRACED})\s*([0-9]|{_LETTER})", r"\1{\2}"),
    ("_", rf"\{{({_LETTER})\}}(?=(?:{_RAISED})?_)", r" \1"),  # {x}_{1}
    ("", r"(?m)(?:;\s*%|(?<!\S)#).*$", ""),  # a comment; elsewhere % may be a remainder
    ("", r"(?:(?<![\\.])[;,.]|\\\\)(?=(?:[\s$]|\\[,;: ])*$)", ""),  # the end of a statement, a sentence or a row
    ("", r"(?<!\.)\.([-+*/^])", r"\1"),  # element by element
    ("", r"(?<=[0-9])\*\^(?=-?[0-9])", "e"),  # Mathematica's 1.5*^-3
    ("", r"\b(?:sp|sympy|tf|tf\.math|jax\.numpy)\.(?=[A-Za-z])(?!math\.)|\bstd::|\bp(?=m(?:ax|in)\()", ""),
    ("_", rf"([^\W\d_])({_RAISED})(_(?:[0-9]+|\{{[0-9]+\}}))", r"\1\3\2"),  # x^2_1
)
_LOOK_ALIKES = str.maketrans("〖〗хуХУ", "()xyxy")  # Word's unseen brackets, and Cyrillic letters
_CALL = re.compile(r"(?<![A-Za-z])([A-Za-z][A-Za-z0-9]*)\s*(?:\\left)?[(\[]")
_RAISED_INDEX = re.compile(r"(?!(?<![A-Za-z])e\^)([^\W\d_]+)\^[{(]\(([01])\)[})]")
_TRANSPOSE = re.compile(r"(?<!(?<![A-Za-z])e)(?<![0-9])\^[{(]?(?:T(?![A-Za-z])|\\top|⊤)")
_OTHER_NOTATION = {
    r"‖|\\\||\\[lr]?Vert": NO_NORM,
    r"(?<=[\w)])\\(?=[A-Za-z](?![A-Za-z]))": "A backslash does not divide here. Write b/a for a\\b.",
    r"(?i)^[\s$]*(?:maximi[sz]e\b|(?:\\?arg\s*)?\\?max_)": "Descent finds minima. To maximise f, type -(f).",
    "//": "// makes a fraction in Julia and rounds down in Python. To divide, write one slash.",
    r"exp\s*\^(?![{(]?[0-9])": "exp takes an input, not a power. Write exp(x) or e^x.",
    r"[Ll]og_(?![{(]?(?:2|10)(?![0-9]))": "Only log2 and log10 have a base. For base 3, write ln(x)/ln(3).",
}


def unwrapped(text: str, origins: list[int], names: Collection[str]) -> tuple[str, list[int], str]:
    """The bare formula; each character's index in the text as typed, as in `origins`; and the inputs named in front."""
    text, origins, inputs = text.translate(_LOOK_ALIKES), [*origins], ""
    for sign, pattern, replacement in _RESPELLINGS:
        for match in reversed([*re.finditer(pattern, text)] if re.search(sign, text) else []):
            start, end = match.span()
            text = text[:start] + match.expand(replacement) + text[end:]
            origins[start:end] = _origins_of(replacement, match, origins)
    for sign, pattern in _FRONTS:
        if re.search(sign, text) and (front := re.match(pattern, text)):
            inputs = re.sub(r"^\{(.*)\}$", r"\1", front[front.lastindex]) if front.lastindex else inputs
            text, origins = text[front.end() :], origins[front.end() :]
    _check_notation(text, origins, names)
    return text, origins, inputs


def _origins_of(replacement: str, match: re.Match[str], origins: list[int]) -> list[int]:
    """A group keeps its own, and a new character shares that of the one before."""
    found: list[int] = []
    for group, _ in re.findall(r"\\([0-9])|(.)", replacement):
        found += origins[slice(*match.span(int(group)))] if group else found[-1:] or [origins[match.start()]]
    return sorted(found)


def _check_notation(text: str, origins: list[int], names: Collection[str]) -> None:
    for call in _CALL.finditer(text):  # the nearest known name would be bad advice: asinh is not sinh
        if call[1] not in names and (advice := WRITTEN_OUT.get(call[1].lower())):
            raise refusal(f"There is no {call[1]} here. {advice}.", origins[call.start()])
    if match := _RAISED_INDEX.search(text):
        raise ambiguity(match[0], f"{match[1]}_{match[2]}", f"{match[1]}^{match[2]}", origins[match.start()])
    if (match := _TRANSPOSE.search(text)) and "t" not in map(str.lower, names):
        raise refusal(f"There are no vectors to transpose. {WRITTEN_OUT['dot']}.", origins[match.start()])
    for pattern, reason in _OTHER_NOTATION.items():
        if match := re.search(pattern, text):
            raise refusal(reason, origins[match.start()])
