"""Points of many variables as short text: whole numbers of a few base-64 digits each, times one power of two.

`~2~-10~gAgB…` has two digits for each number, and the unit 2⁻¹⁰. It reads back bit for bit on every machine, which
the recipe for such a point (a click on a slice of earlier runs) would not.
"""

import re
import string

import numpy as np

from descentlab.mathematics.arrays import Array, Point

MOST_SPELLED_OUT = 20  # variables: a point with more is rounded when it is picked, and written packed
TOO_LONG = "too-long"  # in a link, in place of a start that it has no room for
_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_WIDTHS = (2, 4)
_PACKED = re.compile(r"~([24])~(-?[0-9]{1,3})~([A-Za-z0-9_-]+)")


def packable(point: Array, finely: bool = False) -> Point:
    """The nearest point that can be packed: to a part in 1,000 of its largest number or, `finely`, in 4 million."""
    if len(point) > MOST_SPELLED_OUT and np.isfinite(point).all():
        unit = 2.0 ** _exponent(point, _WIDTHS[finely])
        most = 64 ** _WIDTHS[finely] // 2 - 1
        point = np.clip(np.rint(point / unit), -most, most) * unit + 0.0
    return tuple(point.tolist())


def packed(point: Point) -> str | None:
    """None for a point that is short, or that would lose a bit."""
    for width in _WIDTHS if len(point) > MOST_SPELLED_OUT else ():
        exponent = _exponent(values := np.array(point), width)
        if ((wholes := values / 2.0**exponent) == np.rint(wholes)).all() and ((wholes == 0) == (values == 0)).all():
            digits = (wholes.astype(np.int64)[:, None] + 64**width // 2) // 64 ** np.arange(width)[::-1] % 64
            return f"~{width}~{exponent}~" + "".join(_DIGITS[digit] for digit in digits.ravel().tolist())
    return None


def unpacked(text: str) -> list[float] | None:
    """None for any other text."""
    if not (found := _PACKED.fullmatch(text)) or len(found[3]) % (width := int(found[1])):
        return None
    digits = np.reshape([_DIGITS.index(digit) for digit in found[3]], (-1, width))
    return [float(whole) * 2.0 ** int(found[2]) for whole in digits @ 64 ** np.arange(width)[::-1] - 64**width // 2]


def _exponent(point: Array, width: int) -> int:
    return max(int(np.frexp(abs(point).max())[1]) - (6 * width - 1), -999)
