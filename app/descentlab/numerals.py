"""Numbers as they are written in sentences and on axes."""

import math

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


def rounded(value: float, figures: int = 3) -> float:
    return float(f"{value:.{figures}g}")
