import re

from playwright.sync_api import expect


def test_one_switch_brings_the_theory_and_takes_it_away(visit):
    tab = visit(as_typed=True)
    switch, tabs = tab.page.get_by_role("switch", name="Theory"), tab.page.locator(".tabs button:not(.enlarge)")
    expect(tab.verdict).to_have_text("GD reaches the minimum in 67 steps.")
    expect(tabs).to_have_text(["Loss", "Table"])
    assert "/L" not in tab.page.locator(".lab").inner_text()
    switch.click()
    expect(tab.verdict).to_contain_text("Certificate")
    tab.press("Maps").page.keyboard.press("h")
    expect(switch).not_to_be_checked()
    expect(tab.button("Loss")).to_have_attribute("aria-pressed", "true")
    assert tab.settings["theory"] == "false"


def test_the_help_says_what_this_is_before_the_keys(visit):
    page = visit(as_typed=True).page
    page.keyboard.press("?")
    words = page.get_by_role("dialog").inner_text()
    assert words.index("one step downhill") < words.index("Press Animate") < words.index("Step forward")


def test_terms_explain_themselves_to_the_pointer_and_the_keyboard(visit):
    page = visit().page
    tip = page.get_by_role("tooltip")
    page.locator("label[for=set-eta]").hover()
    expect(tip).to_have_text("η The learning rate, or step size: the larger it is, the further each step goes.")
    page.locator(".guarantee msup", has_text="f").first.hover()
    expect(tip).to_contain_text("f* The lowest value")
    page.locator("[data-slot=first]").hover(position={"x": 15, "y": 8})
    expect(tip).to_contain_text("PL rate The bound")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()

    page.locator(".verdict").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".verdict")).to_have_accessible_description(re.compile("GD Gradient descent: .* 1/L The"))
    page.get_by_role("button", name="Bowl").focus()
    page.keyboard.press("Tab")
    expect(tip).to_have_text(page.get_by_role("button", name="Ellipse").get_attribute("title"))
    page.keyboard.press("?")
    expect(page.locator(".terms")).to_contain_text("κ The condition number")


def test_a_tap_explains_a_term_but_not_the_users_own_letter(visit):
    tab = visit("?formula=β^2+w^2&theory=false", viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    tip = tab.page.get_by_role("tooltip")
    tab.page.locator("label[for=set-eta]").tap()
    expect(tip).to_be_in_viewport(ratio=1)
    expect(tab.box("Learning rate η")).not_to_be_focused()
    tab.page.locator("[data-region=start]").get_by_text("β", exact=True).tap()
    expect(tip).to_be_hidden()
