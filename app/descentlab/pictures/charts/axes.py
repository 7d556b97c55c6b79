"""An axis: its range, its scale and its ticks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from descentlab.mathematics.arrays import Array
from descentlab.numerals import numeral, power_of_ten

Tick = tuple[float, str]


@dataclass(frozen=True)
class Axis:
    """`low`, `high` and the ticks are positions: a value as `place` puts it, such as its logarithm.

    So everything that draws works on plain linear axes, and a chart can change scale without being rebuilt.
    """

    label: str
    low: float
    high: float
    ticks: tuple[Tick, ...]
    scale: Literal["linear", "log", "signed-log"] = "linear"
    zero: float | None = None  # on a log axis, the position given to an exact zero

    def place(self, values: ArrayLike) -> Array:
        array = np.asarray(values, dtype=float)
        if self.scale == "linear":
            return array
        if self.scale == "signed-log":
            return np.asarray(np.copysign(np.log10(1 + abs(array)), array))
        nowhere = self.low - 1e3 if self.zero is None else self.zero
        with np.errstate(all="ignore"):
            return np.asarray(np.where(array <= 0, nowhere, np.log10(array)))

    def value_at(self, position: float) -> float:
        if self.scale == "linear":
            return position
        position = min(max(position, -323 if self.scale == "log" else -308), 308)  # an axis may outreach the floats
        return float(10**position if self.scale == "log" else math.copysign(10 ** abs(position) - 1, position))


def _round_step(span: float, most: int) -> float:
    """The smallest of 1, 2, 5, 10, … that cuts `span` into at most `most` parts."""
    unit = 10.0 ** math.floor(math.log10(span / most))
    return next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= most * (1 + 1e-9))


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def linear_axis(label: str, low: float, high: float, *, whole: bool = False, snug: bool = False) -> Axis:
    """Rounded outwards unless `snug`, so that the axis seldom moves during a drag."""
    low, high = (min(max(end, -1e306), 1e306) for end in (low, high))  # so that rounding them cannot overflow
    if high - low <= max(1e-12 * abs(high), 1e-306):
        pad = abs(high) / 10 if abs(high) > 1e-305 else 1
        low, high = low - pad * (not whole), high + pad
    step = max(_round_step(high - low, 5), whole)
    if not snug:
        low, high = (math.floor(2 * low / step + 1e-9) * step / 2, math.ceil(2 * high / step - 1e-9) * step / 2)
    figures = 2 + math.ceil(math.log10(max(abs(low), abs(high), step) / step))
    return Axis(label, low, high, tuple((at, numeral(at, figures)) for at in _multiples(low, high, step)))


def log_axis(label: str, low: float, high: float, *, with_zero: bool = False, snug: bool = False) -> Axis:
    """From positive `low` to `high`. `with_zero` adds a row below the rest, labelled 0, for exact zeros."""
    bottom, top = math.log10(low), math.log10(high)
    if not snug or top - bottom < 1e-9:
        bottom, top = math.floor(bottom + 1e-9), math.ceil(top - 1e-9)
        bottom -= top == bottom
    step = max(1.0, 3.0 if 12 < top - bottom <= 18 else _round_step(top - bottom, 6))
    plain = bottom >= -3 and top <= 4
    ticks = [
        (at, numeral(10**at) if plain or not at else power_of_ten(round(at))) for at in _multiples(bottom, top, step)
    ]
    if not with_zero:
        return Axis(label, bottom, top, tuple(ticks), "log")
    zero = bottom - (top - bottom) / 7
    return Axis(label, zero - (top - bottom) / 30, top, ((zero, "0"), *ticks), "log", zero)


def signed_axis(label: str, low: float, high: float) -> Axis:
    """For values of either sign: linear while that shows them, else logarithmic away from zero both ways."""
    if max(abs(low), abs(high)) < 1e4 or (low * high > 0 and 0.01 < low / high < 100):
        return linear_axis(label, low, high)
    bottom, top = (math.copysign(math.log10(1 + abs(value)), value) for value in (min(low, 0), max(high, 0)))
    step = max(1.0, _round_step(top - bottom, 6))
    ticks = [
        (math.copysign(math.log10(1 + 10 ** abs(at)), at), "−" * (at < 0) + power_of_ten(round(abs(at))))
        for at in _multiples(bottom, top, step)
        if at
    ]
    pad = (top - bottom) / 25
    return Axis(label, bottom - pad, top + pad, ((0.0, "0"), *ticks), "signed-log")


def finite_range(series: Iterable[ArrayLike], *, positive: bool = False) -> tuple[float, float] | None:
    values = np.concatenate([np.ravel(each) for each in series])
    values = values[np.isfinite(values) & ((values > 1e-300) | (not positive))]
    return (float(values.min()), float(values.max())) if values.size else None
