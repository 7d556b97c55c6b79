from playwright.sync_api import expect

import descentlab


def test_a_click_on_the_map_runs_that_cell(visit):
    tab = visit("?surface=ellipse&method=momentum&view=maps")
    tab.page.mouse.click(*tab.pixel(0.2, 0.5, "first"))
    expect(tab.box("Momentum β")).not_to_have_value("0.9")
    eta, beta = (float(tab.settings[name]) for name in ("eta", "beta"))
    assert abs(eta - 0.2) < 0.005
    assert abs(beta - 0.5) < 0.01
    cells = descentlab.view("maps", surface="ellipse", method="momentum").findings.map
    steps = cells.steps[cells.axes["beta"] == beta, cells.axes["eta"] == eta].item()
    expect(tab.verdict).to_contain_text(f"in {steps} steps")


def test_a_click_on_the_map_of_starts_moves_the_start(visit):
    tab = visit("?surface=himmelblau&view=maps").press("starts")
    expect(tab.page.locator(".map-notes")).to_contain_text("4 minima")
    tab.page.mouse.click(*tab.pixel(-3, 2, "first"))
    expect(tab.readout).to_contain_text("2.81, 3.13)")
    x, y = map(float, tab.settings["start"].split(","))
    assert (round(x), round(y)) == (-3, 2)


def test_scaling_shows_fitted_slopes(visit):
    tab = visit().press("Scaling")
    expect(tab.page.locator(".slopes tbody tr").first).to_contain_text("1.00")
    expect(tab.page.locator("[data-slot=first]")).to_be_visible()
