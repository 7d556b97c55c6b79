"""A user's rows in a picture that leaves the page. It gives away neither their last digits nor their order."""

from dataclasses import replace

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.pictures.charts.chart import Chart, Dots, Flipbook, Mark

PLACES_ON_AN_AXIS = 500  # about one for each pixel


def coarse(places: Array) -> tuple[Array, Array]:
    """`places` are shares of the two axes. They are rounded to what the eye gets, and sorted from left to right."""
    x, y = np.round(places * PLACES_ON_AN_AXIS) / PLACES_ON_AN_AXIS
    order = np.lexsort((y, x))
    return np.take_along_axis(x, order, -1), np.take_along_axis(y, order, -1)


def with_coarse_rows(fit: Chart) -> Chart:
    return replace(fit, marks=[*map(_coarse_dots, fit.marks)])


def _coarse_dots(mark: Mark) -> Mark:
    if not (isinstance(mark, Dots | Flipbook) and mark.radius):
        return mark
    x, y = coarse(np.array(np.broadcast_arrays(mark.x, mark.y)))
    return replace(mark, x=x, y=y)
