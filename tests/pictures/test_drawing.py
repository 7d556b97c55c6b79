import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

import descentlab
from descentlab.experiment.course.surfaces import presets
from descentlab.mathematics.losses.from_formula import typed_surface
from descentlab.mathematics.losses.plane import Plane
from descentlab.numerals import numeral, told_apart
from descentlab.pictures.charts.axes import linear_axis, log_axis, signed_axis
from descentlab.pictures.charts.chart import Track
from descentlab.pictures.charts.thinning import thinned
from descentlab.pictures.contours import contours
from descentlab.tasks.pausable import finish


def drawn(surface):
    return finish(contours(surface, Plane.of(surface), surface.scale.window, surface.scale.window))


@pytest.mark.parametrize("name", [name for name, each in presets().items() if each.objective().dimension == 2])
def test_contours_follow_levels_and_darken_towards_the_minimum(name):
    surface = presets()[name].objective()
    background, window = drawn(surface), surface.scale.window
    inner = window.resized(0.99 * window.width, 0.99 * window.height)
    on_outlines = [surface.function.value(region[:, inner.contains(region)]) for region in background.regions[1:]]
    levels = [np.median(values) for values in on_outlines if values.size]
    assert len(levels) >= 11
    assert (np.diff(levels) < 0).all()
    assert (np.diff(background.heights) < 0).all()
    assert np.ptp(on_outlines[6]) < 0.1 * (levels[5] - levels[7])


def test_the_picture_is_blank_where_the_formula_is_undefined():
    everywhere = drawn(typed_surface("sqrt(x - 1) + y^2")).regions[0]
    assert Path(everywhere.T).contains_points([(2, 0), (0.9, 0)]).tolist() == [True, False]
    assert drawn(typed_surface("f(x, y) = ln(-1 - x^2)")).regions == ()
    assert len(drawn(typed_surface("f(x, y) = 3")).regions) == 1


@given(st.integers(3000, 100_001), st.integers(2, 64), st.floats(0.1, 1))
def test_thinning_keeps_ends_spikes_and_any_oscillation(count, period, where):
    wave = np.cos(2 * np.pi * np.arange(count) / period)
    wave[spike := int(where * (count - 1))] = 5
    kept = thinned(wave)
    assert {0, spike, count - 1} <= set(kept)
    assert len(kept) < 3200
    assert all(np.ptp(wave[stretch]) > 1.4 for stretch in np.array_split(kept, 8))


def loss_track(**settings):
    (chart, *_) = descentlab.view("loss", **settings).charts
    return chart.y, chart.y.place(next(mark for mark in chart.marks if isinstance(mark, Track)).y)


def test_an_exact_zero_gets_a_row_of_its_own():
    axis, heights = loss_track(eta=1)
    assert dict(axis.ticks)[heights[-1]] == "0"
    assert axis.low < heights[-1] < heights[0] <= axis.high


@pytest.mark.parametrize("settings", [{"eta": 2.1}, {"eta": 1e6}, {"surface": "saddle"}, {"formula": "sin(x) - y^2"}])
def test_a_rising_or_negative_loss_stays_on_the_chart(settings):
    axis, heights = loss_track(**settings)
    assert axis.low <= heights.min() < heights.max() <= axis.high


@given(st.floats(1e-200, 1e200), st.floats(1e-200, 1e200), st.sampled_from([-1, 1]))
def test_axes_hold_their_data_and_label_it_distinctly(a, b, sign):
    low, high = sorted([a, b])
    for axis, ends in [
        (log_axis("", low, high), [low, high]),
        (linear_axis("", sign * low, high), [sign * low, high]),
        (signed_axis("", sign * low, high), [sign * low, high]),
    ]:
        slack = 1e-8 * (axis.high - axis.low)
        assert axis.low - slack <= axis.place(ends).min() <= axis.place(ends).max() <= axis.high + slack
        assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 9


def test_numerals():
    written = [numeral(value) for value in (0, -2, 1 / 9, 1375, 999.7, 9.5e8, 1e-6, 99999.9, np.nan)]
    assert written == ["0", "−2", "0.111", "1,375", "1,000", "9.5·10⁸", "10⁻⁶", "100,000", "undefined"]
    assert told_apart(2.0001, 2) == ("2.0001", "2")
