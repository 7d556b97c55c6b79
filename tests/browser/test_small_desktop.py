"""A laptop and an old projector show the runs and their chart with no scrolling."""

import pytest
from playwright.sync_api import expect

PROJECTOR = {"width": 1024, "height": 768}


@pytest.mark.parametrize(
    "query",
    [
        "?surface=neural-net&theory=false",
        "?surface=line-fit&theory=false",
        "?surface=ellipse&theory=true",
        "?lesson=linear-regression&revealed=true",
        "?lesson=problem-set&part=4&student=a",
    ],
)
def test_a_projector_shows_eta_with_the_whole_loss_chart(visit, query):
    page = visit(query, viewport=PROJECTOR).page
    for selector in (".landscape", "[data-slide=eta]", "[data-slot=first]"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_the_ticks_of_a_low_slice_have_room(visit):
    tab = visit("?lesson=overfitting&revealed=true&present=true", viewport=PROJECTOR)
    gaps = """() => {
        const plot = document.querySelector(".lab").lab.plots.landscape, axis = plot.backdrop.named.get("y-axis");
        const ticks = axis.ticker.get_ticks_no_defaults(...axis.bounds, 0, axis.ticker.desired_num_ticks).major;
        return Math.abs(plot.frame.toPixels(0, ticks[1])[1] - plot.frame.toPixels(0, ticks[0])[1]);
    }"""
    assert tab.page.evaluate(gaps) >= 15


@pytest.mark.parametrize("surface", ["line-fit", "neural-net"])
def test_three_runs_on_data_fit_a_laptops_column_and_their_list_holds_still(visit, surface):
    tab = visit(f"?surface={surface}&steps=50&vs=momentum&vs=adam&theory=false")
    runs = tab.page.locator(".runs")
    before = runs.bounding_box()
    runs.locator("li:nth-child(2) button").first.click()
    expect(tab.page.locator("[data-region=method] h2")).to_have_text("Method of run 2")
    assert runs.bounding_box() == pytest.approx(before, abs=1)
    assert tab.page.locator(".controls").evaluate("column => column.scrollHeight - column.clientHeight") == 0


@pytest.mark.parametrize("query", ["logistic&method=adam&vs=momentum&vs=gd", "line-fit&method=sgd&sigma=0.5"])
def test_the_longest_rules_fit_a_laptops_column_beside_data(visit, query):
    column = visit(f"?surface={query}&steps=50&theory=true").page.locator(".controls")
    assert column.evaluate("column => column.scrollHeight - column.clientHeight") == 0
