"""What must be on the screen together, and what must be legible there."""

import sys

import pytest
from playwright.sync_api import expect

from descentlab.numerals import numeral

EIGHT = "?surface=ellipse&vs=momentum&vs=nesterov&vs=adam&vs=armijo&vs=gd,eta=0.23&vs=sgd&vs=newton&at=14"


def expect_on_screen(tab, *selectors):
    for selector in selectors:
        expect(tab.page.locator(selector)).to_be_in_viewport(ratio=0.99)


def is_cut_off(locator):
    return locator.evaluate("each => each.scrollWidth > each.clientWidth")


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (390, 844)])
def test_a_small_screen_shows_the_data_and_the_verdict_with_the_landscape(visit, width, height):
    tab = visit("?surface=line-fit", viewport={"width": width, "height": height})
    expect_on_screen(tab, ".landscape", "[data-slot=fit]", ".verdict b")
    assert tab.page.locator(".scrubber").bounding_box()["width"] > 200


@pytest.mark.parametrize(("width", "height"), [(390, 844), (844, 390)])
def test_a_phone_keeps_eta_in_reach_beside_the_loss_chart(visit, width, height):
    tab = visit("?lesson=learning-rate&part=5&revealed=true", viewport={"width": width, "height": height})
    tab.page.locator("[data-slot=first]").scroll_into_view_if_needed()
    expect_on_screen(tab, "[data-slide=eta]", "[data-slot=first]")


def test_a_phone_shows_a_lesson_on_data_with_its_data(visit):
    tab = visit("?lesson=linear-regression", viewport={"width": 390, "height": 844})
    expect_on_screen(tab, ".lesson", ".landscape", "[data-slot=fit]", "[data-slide=eta]")


def test_the_key_gives_way_to_a_minimum_under_it(visit):
    tab = visit("?formula=(w-1)^2%2B(b%2B2)^2", viewport={"width": 390, "height": 844})
    expect(tab.page.locator(".loss-key")).to_have_css("opacity", "0")
    expect(tab.press("Bowl").page.locator(".loss-key")).to_have_css("opacity", "1")


def test_a_label_that_stands_off_has_a_line_to_its_mark(visit):
    lines_drawn = """async isCrowded => {
        const { Labels } = await import("descentlab/drawing/labels.js");
        const lines = [], context = { measureText: () => ({ width: 40 }) };
        const painter = { frame: { holds: () => true }, style: { zoom: 1 }, context, text() {} };
        Object.assign(painter, { font: () => painter, use: () => painter, line: (points) => lines.push(points) });
        const labels = new Labels(painter);
        if (isCrowded) labels.reserve([70, 130, 70, 130]);
        labels.add("start", "ink", [[100, 100]], 10);
        labels.draw(painter);
        return lines;
    }"""
    page = visit().page
    assert page.evaluate(lines_drawn, False) == []
    assert page.evaluate(lines_drawn, True) == [[[138, 100], [pytest.approx(110), 100]]]


def test_an_old_projector_shows_the_loss_chart_on_the_first_screen(visit):
    tab = visit("?theory=false", viewport={"width": 1024, "height": 768})
    expect_on_screen(tab, ".landscape", "[data-slide=eta]", ".verdict", "[data-region=method]", "[data-slot=first]")


@pytest.mark.skipif(sys.platform != "linux", reason="only there does fontconfig decide")
def test_these_tests_run_with_the_dejavu_fonts_alone(visit):
    width = "font => Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), {font}).measureText('Rosenbrock').width"
    page = visit().page
    families = ("system-ui", "DejaVu Sans", "Inter, system-ui", "Liberation Sans, system-ui")
    assert len({page.evaluate(width, f"100px {family}") for family in families}) == 1


@pytest.mark.parametrize("font", ["system-ui", "serif"])
def test_a_race_of_eight_fits_a_laptop(visit, font):
    tab = visit(EIGHT)
    tab.page.add_style_tag(content=f".lab {{ font-family: {font} !important }}")
    expect_on_screen(tab, ".runs", ".links", ".results", ".verdict")
    assert tab.page.locator("[data-slot=first]").bounding_box()["height"] > 240


@pytest.mark.parametrize("width", [1100, 1280])
def test_the_tabs_fit_a_narrow_laptop(visit, width):
    expect_on_screen(visit(viewport={"width": width, "height": 720}), ".enlarge")


@pytest.mark.parametrize(
    ("lesson", "notes"), [("noise-floor&part=2", ".floors"), ("conditioning&part=3", ".guarantee")]
)
def test_presenting_shows_the_numbers_that_a_lesson_cites(visit, lesson, notes):
    tab = visit(f"?lesson={lesson}&present=true").press("Reveal")
    expect_on_screen(tab, notes, ".results", ".verdict")


def test_one_button_finds_a_run_that_settles_out_of_view(visit):
    tab = visit("?formula=(x-10)^2+(y-20)^2&vs=gd,eta=1.5").press("Show the run")
    assert tab.evaluate("lab.plots.landscape.frame.holds(lab.plots.landscape.frame.toPixels(10, 20))")
    assert tab.evaluate("lab.plots.landscape.frame.box[3]") < 30  # the second run diverges, and is left out
    expect_on_screen(tab, ".start-handle")
    expect(tab.button("Show the run")).to_be_hidden()


def test_a_far_start_in_a_link_is_framed_unless_the_link_has_a_window(visit):
    expect_on_screen(visit("?start=10,10"), ".start-handle")
    tab = visit("?start=10,10&window=-1,1,-1,1")
    expect(tab.button("Show the run")).to_be_visible()
    expect(tab.page.locator(".start-handle")).to_be_hidden()


def test_a_typed_start_is_framed_unless_the_window_was_chosen(visit):
    tab = visit()
    for far in ("10", "-500"):
        expect_on_screen(tab.type("Start x", far), ".start-handle")
    tab.landscape.press("+")
    chosen = tab.settings["window"]
    assert tab.type("Start x", "9000").settings["window"] == chosen


@pytest.mark.parametrize("kappa", ["25", "1e6"])
def test_long_numbers_and_formulas_are_shown_whole(visit, kappa):
    tab = visit(f"?surface=ellipse&kappa={kappa}&angle=30&start=-18350000,1")
    tab.page.locator(".dials summary").click()
    formula = tab.page.get_by_role("group", name="The loss")
    assert formula.bounding_box()["height"] > 20
    assert not any(map(is_cut_off, (formula, tab.box("Condition κ"), tab.box("Start x"))))


def test_the_browser_writes_numbers_as_python_does(visit):
    values = [0, 1e7, *(sign * 1.83649 * 10.0**power for sign in (1, -1) for power in range(-12, 13))]
    script = "all => import('descentlab/drawing/numerals.js').then(m => all.map(value => m.numeral(value, 4)))"
    assert visit().page.evaluate(script, values) == [numeral(value, 4) for value in values]
