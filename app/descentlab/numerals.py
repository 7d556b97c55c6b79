"""Numbers as they are written in sentences and on axes."""

import math
from collections.abc import Iterable
from decimal import ROUND_CEILING, Context
from itertools import islice

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def numeral(value: float, figures: int = 3) -> str:
    """`0.111`, `1,375`, `−2` or `9.5·10⁸`."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    sign, size = "−" if value < 0 else "", abs(value)
    if 1e-4 <= size < 1e6:
        rounded = float(f"{size:.{figures}g}")
        return sign + (f"{size:,.0f}" if rounded >= 10**figures else f"{rounded:,.{figures}g}")
    mantissa, exponent = f"{size:.{figures - 1}e}".split("e")
    mantissa = f"{float(mantissa):.{figures}g}"
    return sign + ("" if mantissa == "1" else mantissa + "·") + power_of_ten(int(exponent))


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Both numbers, with the figures it takes never to write “2 is above 2”."""
    figures = next((n for n in range(3, 17) if numeral(a, n) != numeral(b, n)), 3)
    return numeral(a, figures), numeral(b, figures)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_a_sentence(items: Iterable[str], joint: str = "and", most: int | None = None, comma: str = ", ") -> str:
    """`a, b and c`, or `a, b and 5 more` if there are more than `most`."""
    shown = list(items)
    if most and len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    *others, last = shown
    return f"{comma.join(others)} {joint} {last}" if others else last


def rounded(value: float, figures: int = 3) -> float:
    return float(f"{value:.{figures}g}")


def rounded_at(value: float, scale: float, figures: int = 2) -> float:
    """To the decimal place at which `scale` has so many figures. Finer digits cannot be seen, and lengthen links."""
    return round(value, figures - 1 - math.floor(math.log10(scale))) + 0.0


def rounded_up(value: float, figures: int = 3) -> float:
    """The nearest number of so many figures that is not below `value`, so that an upper bound stays true as shown."""
    if not math.isfinite(value):
        return value
    figures = max(figures, len(str(int(abs(value))))) if abs(value) < 1e6 else figures  # `numeral` shows these whole
    # From the shortest decimal, since the float 0.1 lies just above a tenth and would become 0.101.
    return float(Context(figures, ROUND_CEILING).create_decimal(repr(float(value))))


def rounded_down(value: float, figures: int = 3) -> float:
    """Likewise for a lower bound."""
    return -rounded_up(-value, figures)


def at_most(value: float) -> str:
    """An upper bound as it is shown. Rounding errors in its last digits must not make 2 into 2.01."""
    return numeral(rounded_up(rounded(value, 12)))


def at_least(value: float) -> str:
    return numeral(rounded_down(rounded(value, 12)))


def with_error(value: float, error: float) -> str:
    """`1,000.512 ± 0.001`: the value has as many figures as it takes to reach its error."""
    is_plain = not 0 < error < abs(value) < math.inf
    figures = 3 if is_plain else math.floor(math.log10(abs(value))) - math.floor(math.log10(rounded(error, 1))) + 1
    return f"{numeral(value, min(max(figures, 3), 15))} ± {numeral(error, 1)}"


def coordinates(point: Iterable[float], figures: int = 3) -> str:
    """`(1, −2)`; of a long point, the first few."""
    shown = [numeral(each, figures) for each in islice(point, 5)]
    return shown[0] if len(shown) == 1 else f"({', '.join(shown if len(shown) < 5 else [*shown[:3], '…'])})"
