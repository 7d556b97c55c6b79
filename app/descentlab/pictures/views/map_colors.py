"""A map as pixels, with its key.

Only cells that reach a minimum have colour, and brighter is sooner. The rest are grey or patterned, so no
distinction rests on hue alone.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from descentlab.mathematics.arrays import Array, Integers, Mask
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.theory.studies.maps import SIDE, Map
from descentlab.pictures.charts.chart import Raster
from descentlab.pictures.charts.palette import THEMES
from descentlab.pictures.viridis import VIRIDIS
from descentlab.tasks.pausable import Task

Colors = NDArray[np.uint8]  # (n, 4), RGBA

_SHADES = 64
_HUES = ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#f0e442", "#d55e00"]  # Okabe and Ito's, the lighter ones
_ROW, _COLUMN = np.indices((SIDE, SIDE), dtype=np.int16)
_PATTERNS = {
    "rising": (_ROW - _COLUMN) % 8 == 0,
    "falling": (_ROW + _COLUMN) % 8 == 0,
    "upright": _COLUMN % 6 == 0,
    "level": _ROW % 4 == 0,
    "dots": (_ROW % 6 < 2) & (_COLUMN % 6 < 2),
    "checks": (_ROW // 2 + _COLUMN // 2) % 2 == 0,
}
_LOOKS = {  # the words, the pattern, and the roles of its two colours
    Outcome.SADDLE: ("stalls on a saddle", "checks", "paper", "ink"),
    Outcome.MAXIMUM: ("stalls on a maximum", "checks", "paper", "bad"),
    Outcome.LEVEL_SPOT: ("stops on a level spot", "checks", "paper", "muted"),
    Outcome.HELD_BY_DECAY: ("held by weight decay", "dots", "paper", "good"),
    Outcome.STOPPED_EARLY: ("stopped early", "upright", "paper", "good"),
    Outcome.CYCLING: ("cycles", "level", "paper", "ink"),
    Outcome.DIVERGED: ("diverges", "rising", "bad-wash", "bad"),
    Outcome.UNBOUNDED: ("falls without limit", "falling", "paper", "run6"),
    Outcome.UNDEFINED: ("leaves the domain", "upright", "paper", "muted"),
}


class Swatch(NamedTuple):
    words: str
    share: float  # of the cells
    colors: tuple[str, ...]  # a ramp, or a pattern's background and line
    pattern: str = "ramp"


class Key(NamedTuple):
    steps: tuple[int, int] | None  # at the two ends of the ramp
    ramps: tuple[tuple[str, ...], ...]  # one for each hue in use
    basins: tuple[Swatch, ...]  # for each of the map's minima
    others: tuple[Swatch, ...]


def _rgba(*colors: str) -> Colors:
    return np.frombuffer(bytes.fromhex("".join(color[1:] + "ff" for color in colors)), np.uint8).reshape(-1, 4)


def _css(colors: Colors) -> tuple[str, ...]:
    return tuple("#" + color[:3].tobytes().hex() for color in colors)


def _ramp(first: str, last: str, reach: float = 1.0) -> Colors:
    start, end = _rgba(first, last).astype(float)
    return np.linspace(start, start + reach * (end - start), _SHADES).astype(np.uint8)


_HUE_RAMPS = [_ramp(_css(_ramp(hue, "#ffffff", 0.55))[-1], _css(_ramp(hue, "#000000", 0.3))[-1]) for hue in _HUES]


def _shades(values: Array) -> Integers:
    """Evenly from the least to the greatest."""
    if not values.size or not (spread := np.ptp(values)):
        return np.zeros(values.shape, dtype=np.int64)
    return np.asarray((values - values.min()) * ((_SHADES - 1) / spread), dtype=np.int64)


def _hues_of(cells: Map) -> Task[list[int]]:
    """Once the hues run out, a minimum takes the one whose nearest user is farthest away."""
    points, hues = np.array([points[0] for points in cells.minima]), list[int]()
    for index, point in enumerate(points):
        nearest = np.full(len(_HUES), np.inf)
        np.minimum.at(nearest, hues, np.linalg.norm(points[:index] - point, axis=1))
        hues.append(int(nearest.argmax()))
        yield 1.0
    return hues


def _borders(basins: Integers) -> Mask:
    """Where two solid basins meet, for eyes that cannot tell their hues apart. A fractal border is left as it is."""
    borders = np.zeros(basins.shape, dtype=bool)
    for cells, into in ((basins, borders), (basins.T, borders.T)):
        a, b, c, d = cells[:-3], cells[1:-2], cells[2:-1], cells[3:]
        into[2:-1] |= (a == b) & (b != c) & (c == d) & (b >= 0) & (c >= 0)
    return borders


def paint(cells: Map, theme: str) -> Task[tuple[Raster, Key]]:
    roles, arrived = THEMES[theme], cells.ended(Outcome.MINIMUM)
    by_basin = "x" in cells.axes and len(cells.minima) > 1
    hues = (yield from _hues_of(cells)) if by_basin else [0] * len(cells.minima)
    ramps = _HUE_RAMPS[: len(cells.minima)] if by_basin else [VIRIDIS]
    colors = np.zeros(cells.steps.shape, dtype=np.uint32)

    steps, basins = cells.steps[arrived], cells.basins[arrived]
    # A lucky start beside the minimum must not use up the ramp.
    least = int(np.quantile(steps[::7], 0.002)) if steps.size and "x" in cells.axes else 0
    steps = np.maximum(steps, least)
    entries = np.array(hues, dtype=np.int64)[basins] * _SHADES + _shades(np.log(np.maximum(steps, 0.5)))
    colors[arrived] = np.concatenate(ramps).view(np.uint32).ravel()[entries]
    shares = np.bincount(basins, minlength=len(hues)) / colors.size
    minima = tuple(
        Swatch("", share, _css(ramps[hue][::21])) for hue, share in zip(hues, shares.tolist(), strict=True) if by_basin
    )
    yield 1.0
    if by_basin and cells.stride == 1:
        colors[_borders(cells.basins)] = _rgba(THEMES["light"]["contour"]).view(np.uint32).item()

    greys = _ramp(roles["muted"], roles["wash"]) if theme == "light" else _ramp(roles["wash"], roles["muted"])
    greys = greys[np.arange(_SHADES) // 2 + (_SHADES // 2 if theme == "light" else 0)]
    unfinished, floored = cells.ended(Outcome.UNFINISHED), cells.ended(Outcome.NOISE_FLOOR)
    if (grey := unfinished | floored).any():
        above = cells.loss[grey] / 2 - cells.loss[grey].min() / 2
        scale = np.median(above[::7]) or 1.0
        with np.errstate(over="ignore"):
            heights = np.log(np.clip(above / scale, 1e-2, 1e3))
        colors[grey] = greys.view(np.uint32).ravel()[_shades(heights)]
    yield 1.0

    rows, columns = SIDE // len(colors), cells.stride
    pixels = colors.repeat(rows, axis=0).repeat(columns, axis=1)
    others = [Swatch("unfinished", float(unfinished.mean()), _css(greys[[0, -1]]))] if unfinished.any() else []
    if floored.any():
        dots = floored.repeat(rows, axis=0).repeat(columns, axis=1) & _PATTERNS["dots"]
        pixels[dots] = _rgba(roles["ink"]).view(np.uint32).item()
        others.append(Swatch("noise floor", float(floored.mean()), (*_css(greys[[32]]), roles["ink"]), "dots"))
    for outcome, (words, pattern, background, line) in _LOOKS.items():
        if (ended := cells.ended(outcome)).any():
            pair = _ramp(roles[background], roles[line], 1.0 if pattern == "checks" else 0.4)[[0, -1]]
            plain, drawn = pair.view(np.uint32).ravel()
            area = ended.repeat(rows, axis=0).repeat(columns, axis=1)
            np.copyto(pixels, np.where(_PATTERNS[pattern], drawn, plain), where=area)
            others.append(Swatch(words, float(ended.mean()), _css(pair), pattern))
    across, up = cells.spans[0], cells.spans[-1]
    raster = Raster(pixels.view(np.uint8).reshape(SIDE, SIDE, 4), Window(across.low, across.high, up.low, up.high))
    extent = (int(steps.min()), int(steps.max())) if steps.size else None
    return raster, Key(extent, tuple(_css(ramp[::9]) for ramp in ramps), minima, tuple(others))
