import pytest
from playwright.sync_api import expect

from descentlab.numerals import numeral

CUT_OFF = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"


def test_the_readout_names_its_variables_and_its_run(visit):
    tab = visit("?formula=J(w,b)=(w-1)^2%2B(b%2B2)^2&start=3,-1&vs=adam&run=2")
    expect(tab.readout).to_contain_text("at (w, b) = (3.00, −1.00)")
    expect(tab.readout).to_contain_text("loss J = 5.000 |∇J| = 4.47")
    expect(tab.readout.locator(".whose")).to_have_text("Adam")
    expect(visit("?formula=t^2&start=-3").readout).to_contain_text("slope f′ = −6.00 at t = −3.00")


@pytest.mark.parametrize("width", [390, 1024])
def test_large_numbers_fit_and_read_as_in_python(visit, width):
    tab = visit("?surface=ellipse&eta=5&at=500", viewport={"width": width, "height": 768})
    expect(tab.readout).to_contain_text(f"f = {numeral(tab.evaluate('lab.parts.run.loss.at(-1)'), 4)}")
    assert tab.page.locator(".readout, .readout > span").evaluate_all(CUT_OFF) == []


def test_adams_rule_and_settings_are_shown_whole(visit):
    page = visit("?formula=w^2%2Bb^2&method=adam&eta=0.0012345&beta=0.98765&vs=cg").page
    assert page.locator(".equation.rule, .runs button").evaluate_all(CUT_OFF) == []


def test_a_run_is_given_a_label_and_its_own_start(visit):
    tab = visit("?start=2,2").press("+ Another η").type("Label", "<b>slow</b>").press("Give it its own")
    tab.page.mouse.click(*tab.pixel(0, 0))
    expect(tab.readout.locator(".whose")).to_have_text("<b>slow</b>")
    expect(tab.readout).to_contain_text("at (x, y) = (0.00, 0.00)")
    assert tab.settings["start"] == "2,2"
    assert tab.settings["vs"][0].endswith("label=<b>slow</b>,start=0,0")
