"""More methods and surfaces, typed formulas, comparisons and long runs."""

import re

import pytest
from playwright.sync_api import expect

import descentlab
from descentlab.numerals import numeral


def test_more_surfaces_and_methods(visit):
    tab = visit().choose("More surfaces", "himmelblau").choose("More methods", "newton")
    expect(tab.verdict).to_contain_text("Newton stops on a maximum")
    tab.choose("More methods", "armijo").page.get_by_text("More settings").click()
    expect(tab.box("Noise σ")).to_be_disabled()
    expect(tab.page.get_by_text("takes no noise")).to_be_visible()
    tab.choose("Stop on", "step").type("Tolerance", "0.5")
    expect(tab.verdict).to_contain_text("does not show that it has arrived")


def test_a_dial_reshapes_the_ellipse_live(visit):
    tab = visit("?surface=ellipse")
    tab.page.get_by_text("Shape:").click()
    tab.page.get_by_role("slider", name="Condition κ").fill("0.5")
    assert tab.settings["kappa"] == "1000"
    expect(tab.page.locator(".equation").first).to_contain_text("0.009")


def test_a_typed_formula_and_a_slip_in_it(visit):
    tab = visit().press("Type a formula").type("Formula f(x, y)", "z = (x² − 1)² + y^2")
    expect(tab.verdict).to_contain_text("reaches a minimum")
    rings = "lab.plots.landscape.chart.shapes.filter(it => it.brushes[0].dash.length).map(it => [...it.x])"
    assert sorted(tab.evaluate(rings)[0]) == pytest.approx([-1, 1])
    good = tab.settings["formula"]
    tab.type("Formula f(x, y)", "x^2 + sinn(y)")
    expect(tab.problem).to_contain_text("column 7")
    expect(tab.problem.locator("mark")).to_have_text("s")
    expect(tab.box("Formula f(x, y)")).to_have_value("x^2 + sinn(y)")
    assert tab.settings["formula"] == good


def test_a_plus_typed_into_the_address_is_a_plus(visit):
    expect(visit("?formula=x^2+y^2&start=1,2").readout).to_contain_text("f = 5.000")


def test_compare_tune_continue_and_remove(visit):
    tab = visit("?surface=ellipse").press("+ Compare another").press("GD").type("Learning rate η", "0.1")
    rows = tab.page.locator(".results tbody tr")
    expect(rows).to_have_text(
        [re.compile(r"GD \(η = 0.2\)\s+181\s+181\s+0\s+minimum"), re.compile(r"GD \(η = 0.1\)")], use_inner_text=True
    )
    tab.press("Momentum").press("Tune")
    assert tab.settings["eta"] != "0.2"
    gd, momentum = descentlab.compare(tab.page.url)
    assert momentum.steps < gd.steps / 3

    tab.press("Reset").press("Step").press("Continue from here")
    assert tuple(map(float, tab.settings["start"].split(","))) == tuple(momentum.path[1])
    tab.page.get_by_role("button", name=re.compile("^Remove GD")).click()
    expect(rows).to_have_count(0)
    assert tab.settings["method"] == "momentum"


def test_the_readout_of_a_long_run_is_exact_though_its_drawing_is_thinned(visit):
    link = "?method=sgd&steps=100000&stop=budget"
    tab = visit(link)
    tab.page.get_by_role("slider", name="Playhead").fill("77777")
    expect(tab.readout).to_contain_text(f"f = {numeral(descentlab.run(link).loss[77_777], 4)}")
    assert tab.evaluate("lab.plots.landscape.chart.shapes.at(-1).x.length") < 4000
