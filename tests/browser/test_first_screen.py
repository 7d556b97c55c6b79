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
