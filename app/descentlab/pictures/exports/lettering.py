"""Text in a figure: measured, wrapped, and never read as mathematics or markup."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path


def write(axes: Axes, x: float, y: float, text: str, size: float, color: str, **look: Any) -> Text:
    return axes.text(x, y, printable(text), size=size, color=color, parse_math=False, va="center_baseline", **look)


def printable(text: str) -> str:
    """XML cannot hold control characters at all."""
    return "".join(character if character.isprintable() else " " for character in text)


def width_of(text: str, size: float, weight: str = "normal") -> float:
    return _width_in(tuple(rcParams["font.family"]), text, size, weight)


@lru_cache(maxsize=4096)
def _width_in(families: tuple[str, ...], text: str, size: float, weight: str) -> float:
    font = FontProperties(family=list(families), size=size, weight=weight)
    return float(text_to_path.get_text_width_height_descent(printable(text), font, ismath=False)[0])


def shortened(text: str, width: float, size: float, weight: str = "normal") -> str:
    while len(text) > 1 and (excess := width_of(text, size, weight) / width) > 1:
        text = text[: min(len(text) - 2, int(len(text) / excess))].rstrip() + "…"
    return text


def wrapped(text: str, width: float, size: float, weight: str = "normal") -> Iterator[str]:
    line = ""
    for word in text.split():
        if line and width_of(f"{line} {word}", size, weight) > width:
            yield line
            line = ""
        line = f"{line} {shortened(word, width, size, weight)}".lstrip()
    if line:
        yield line
