"""The names of variables: a Latin or Greek letter, with or without a number below it, as in w, θ₀ and x₁."""

import string
from collections.abc import Collection, Iterable

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon phi chi psi omega"
    " Gamma Theta Lambda Phi Psi Omega"  # not Σ, Π and Δ, which are operators, nor those that look Latin
)
_TEX = dict(zip("αβγδεζηθικλμνξρστυφχψωΓΘΛΦΨΩ", _GREEK_NAMES.split(), strict=True))
GREEK_LETTERS = {name: letter for letter, name in _TEX.items()} | {"varepsilon": "ε", "vartheta": "θ", "varphi": "φ"}
_LETTERS = string.ascii_letters + "".join(_TEX)
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
_PARTNERS = {"w": "b", "W": "b", "θ": "φ", "z": "w", "Z": "W"}


def letter_of(spelling: str) -> str | None:
    """θ for theta. X and Y are x and y."""
    if len(spelling) == 1 and spelling in _LETTERS:
        return spelling.lower() if spelling in "XY" else spelling
    return GREEK_LETTERS.get(spelling)


def numbered(letter: str, index: int) -> str:
    return letter + str(index).translate(str.maketrans(string.digits, _LOWERED))


def numbered_variables(count: int) -> tuple[str, ...]:
    return tuple(numbered("x", index + 1) for index in range(count))


def letter_and_index(name: str) -> tuple[str, int | None]:
    letter = name.rstrip(_LOWERED)
    digits = name[len(letter) :].translate(str.maketrans(_LOWERED, string.digits))
    return letter, int(digits) if digits else None


def in_usual_order(names: Iterable[str]) -> tuple[str, ...]:
    """By alphabet and then by index, except that the bias b follows the weights w."""
    parts = {name: letter_and_index(name) for name in names}
    has_weights = any(letter in "wW" for letter, _ in parts.values())

    def place(name: str) -> tuple[str, bool, str, int]:
        letter, index = parts[name]
        is_bias = has_weights and letter in "bB"
        return "w" if is_bias else letter.lower(), is_bias, letter, -1 if index is None else index

    return tuple(sorted(parts, key=place))


def pair_with(name: str, taken: Collection[str] = ()) -> tuple[str, str]:
    """The two variables of a surface whose formula has only this one."""
    letter, index = letter_and_index(name)
    if name in ("x", "y"):
        return "x", "y"
    if index is not None:
        first = 1 if index == 2 and letter in "xw" else index
        return numbered(letter, first), numbered(letter, first + 1)
    candidates = _PARTNERS.get(name, "") + _LETTERS.partition(name)[2] + _LETTERS
    return name, next(each for each in candidates if each not in (name, *"eEXY", *taken))


def tex_of_name(name: str) -> str:
    letter, index = letter_and_index(name)
    return (rf"\{_TEX[letter]}" if letter in _TEX else letter) + ("" if index is None else f"_{{{index}}}")
