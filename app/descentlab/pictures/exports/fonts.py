"""Fonts for a figure's text: matplotlib's own, and then installed ones for the characters that it lacks."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

from matplotlib.font_manager import FontProperties, findSystemFonts, fontManager, get_font

USUAL_FAMILY = "DejaVu Sans"


class Fonts(NamedTuple):
    families: tuple[str, ...]  # to try in turn
    lacking: str  # the characters that none of them has


@contextmanager
def any_weight() -> Iterator[None]:
    """Many fonts have no bold. matplotlib then takes the nearest weight, which is right, and need not say so."""

    def is_worth_saying(record: logging.LogRecord) -> bool:
        return "font weight" not in str(record.msg)

    log = logging.getLogger("matplotlib.font_manager")
    log.addFilter(is_worth_saying)
    try:
        yield
    finally:
        log.removeFilter(is_worth_saying)


@lru_cache(maxsize=16)
@any_weight()
def fonts_for(text: str) -> Fonts:
    families = [USUAL_FAMILY]
    lacking = _lacking(USUAL_FAMILY, "".join(filter(str.isprintable, dict.fromkeys(text))))
    for family in _installed_families() if lacking else ():
        if (left := _lacking(family, lacking)) != lacking:
            families.append(family)
        if not (lacking := left):
            break
    return Fonts(tuple(families), lacking)


def _lacking(family: str, characters: str) -> str:
    font = get_font(fontManager.findfont(FontProperties(family=[family])))
    return "".join(character for character in characters if not font.get_char_index(ord(character)))


def _installed_families() -> Iterator[str]:
    """Those without serifs first, to match the rest of the text."""
    installed = set(findSystemFonts())
    for path in installed - {font.fname for font in fontManager.ttflist}:  # matplotlib's list is made only once
        with suppress(OSError, RuntimeError):  # such as a font of coloured bitmaps
            fontManager.addfont(path)
    # macOS and matplotlib each bring a font of last resort, whose every character is a box.
    names = {font.name for font in fontManager.ttflist if font.fname in installed and "Resort" not in font.name}
    yield from sorted(names, key=lambda name: ("Serif" in name or "Mono" in name, name))
