"""The numbers and names of the axes are painted, so the tests of the page's text cannot see them."""

import pytest

PHONE = {"width": 390, "height": 844}
# How many pixels of a plot's own canvas have paint on them within a rectangle.
PAINTED = """(canvas, [left, top, width, height]) =>
    canvas.getContext("2d").getImageData(left, top, width, height).data
        .filter((value, i) => i % 4 === 3 && value).length"""


def test_a_curve_keeps_out_of_the_margins_that_hold_its_labels(visit):
    tab = visit("?formula=1000x^4-3000x^2&window=-1.9,1.9,-1500,1000&theory=false", viewport=PHONE)
    curve, box = tab.landscape.locator("> canvas").first, tab.landscape.bounding_box()
    width, height = int(box["width"]), int(box["height"])
    assert curve.evaluate(PAINTED, [0, 0, width, height]) > 1000
    for margin in ([0, 0, 48, height], [0, 0, width, 26], [0, height - 20, width, 20], [width - 28, 0, 28, height]):
        assert curve.evaluate(PAINTED, margin) == 0, margin


def test_clicks_and_the_wheel_allow_for_a_curves_margins(visit):
    tab = visit("?formula=x^2&window=-4,4,-2,20")
    tab.page.mouse.click(*tab.pixel(1.5, 5))
    assert tab.settle().evaluate("lab.parts.start[0]") == pytest.approx(1.5, abs=0.03)
    tab.page.mouse.click(tab.landscape.bounding_box()["x"] + 3, tab.pixel(0, 5)[1])
    assert tab.settle().evaluate("lab.parts.start[0]") == pytest.approx(-4, abs=0.03)
    pointer = tab.pixel(2, 10)
    tab.page.mouse.move(*pointer)
    tab.page.mouse.wheel(0, -100)
    tab.page.wait_for_function("document.querySelector('.lab').lab.plots.landscape.frame.box[1] < 3.9")
    assert tab.settle().pixel(2, 10) == pytest.approx(pointer, abs=2)


def test_a_charts_long_numbers_are_whole(visit):
    """Cut off at the edge, 800,000 read as 300,000."""
    tab = visit("?surface=line-fit&data=penguins&theory=false", viewport=PHONE)
    assert "800,000" in tab.evaluate("lab.plots.first.chart.y.ticks.map(([, text]) => text)")
    ticks = tab.page.locator("[data-slot=first] > canvas").first
    assert ticks.evaluate(PAINTED, [0, 0, 1, 300]) == 0 < ticks.evaluate(PAINTED, [0, 0, 8, 300])
