"""The page under a finger, in one narrow column."""

from playwright.sync_api import expect

CHART = "[data-slot=first]"
SIZES = """all => all.map(each => {
    const { width, height } = each.getBoundingClientRect();
    return [each.ariaLabel ?? each.textContent, Math.round(Math.min(width, height))];
})"""


def on_a_phone(visit, query, width=390, height=844):
    return visit(f"{query}&theory=false", viewport={"width": width, "height": height}, has_touch=True, is_mobile=True)


def top_of(tab, selector):
    return tab.page.locator(selector).bounding_box()["y"]


def test_a_network_shows_its_loss_chart_with_the_model(visit):
    tab = on_a_phone(visit, "?surface=neural-net&method=adam&steps=20")
    for selector in ("[data-slot=model]", "[data-slide=eta]", ".transport", CHART):
        expect(tab.page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_a_lesson_puts_its_chart_before_the_settings_and_leaves_no_gap_for_it(visit):
    tab = on_a_phone(visit, "?lesson=learning-rate")
    assert top_of(tab, "[data-region=surface]") - top_of(tab, ".readout") < 150
    tab.press("Reveal")
    expect(tab.page.locator(CHART)).to_be_visible()
    assert top_of(tab, ".verdict") < top_of(tab, CHART) < top_of(tab, "[data-region=surface]")


def test_a_new_rival_brings_the_landscape_back_into_view(visit):
    tab = on_a_phone(visit, "?surface=bowl")
    tab.page.locator(CHART).scroll_into_view_if_needed()
    expect(tab.landscape).not_to_be_in_viewport()
    expect(tab.press("+ Compare another").landscape).to_be_in_viewport(ratio=0.99)


def test_a_small_phone_has_one_top_bar_and_controls_that_a_finger_can_hit(visit):
    tab = on_a_phone(visit, "?surface=line-fit&vs=momentum", 360, 640)
    assert tab.page.locator(".masthead").bounding_box()["height"] < 50
    buttons = tab.page.locator(":is(.masthead, .controls, .options) :is(button, select, summary):not(p *):visible")
    sizes = dict(buttons.evaluate_all(SIZES))
    assert len(sizes) > 30
    assert {name: size for name, size in sizes.items() if size < 24} == {}
    fonts = tab.page.locator("input.box").evaluate_all("all => all.map(box => getComputedStyle(box).fontSize)")
    assert set(fonts) == {"16px"}  # below which Safari zooms in


def test_no_button_covers_a_networks_start_on_a_phone_on_its_side(visit):
    tab = on_a_phone(visit, "?surface=neural-net&vs=adam&steps=100&at=100", 844, 390)
    tab.page.locator(".start-handle").tap(trial=True, timeout=5000)
