"""The keyboard and a clicker, wherever the focus was left."""

import pytest
from playwright.sync_api import expect

BETA = "Momentum β"
LECTURE = "?surface=ellipse&method=momentum&present=true"


def count_plays(tab):
    """A run may have ended before a test looks, so the requests to play are counted in its place."""
    tab.evaluate("{ lab.plays = 0; lab.player.toggle = () => lab.plays++; }")
    return tab


@pytest.mark.parametrize("embedded", [False, True])
def test_space_plays_after_a_click_and_presses_after_tab(visit, address, notebook_address, embedded):
    tab = count_plays(visit(url=notebook_address if embedded else address))
    for plays, name in enumerate(("Step", "Dark theme"), 1):
        assert tab.press(name).press_keys("Space").evaluate("[lab.plays, lab.player.step]") == [plays, 1]
    assert tab.press_keys("Space").evaluate("[lab.plays, lab.root.dataset.theme]") == [3, "dark"]

    tab.press("Reset").press_keys("Shift+Tab")
    expect(tab.button("Step")).to_be_focused()
    assert tab.press_keys("Space").evaluate("[lab.plays, lab.player.step]") == [3, 1]


def test_space_reveals_a_lesson_that_was_chosen_with_the_mouse(visit):
    tab = visit().press("Lessons ▾")
    tab.page.get_by_role("button", name="Step size and curvature").click()
    expect(tab.page.locator(".lesson .said")).to_contain_text("Predict")
    expect(tab.press_keys("Space").page.locator(".lesson .said")).to_contain_text("Notice")
    expect(tab.page.get_by_role("navigation", name="Lessons")).to_be_hidden()


def test_space_does_not_reopen_the_help_that_a_click_opened(visit):
    tab = count_plays(visit()).press("Help")
    assert tab.press_keys("Escape", "Space").evaluate("lab.plays") == 1
    expect(tab.page.get_by_role("dialog")).to_be_hidden()


def test_beta_is_three_tabs_from_c_and_enter_gives_the_keys_back(visit):
    tab = count_plays(visit(LECTURE)).press_keys("c", "Tab", "Tab", "Tab")
    expect(tab.box(BETA)).to_be_focused()
    tab.press_keys(".", "5", "Enter", "b", "Space")
    assert (tab.settings["beta"], tab.evaluate("lab.plays")) == ("0.5", 2)


@pytest.mark.parametrize("key", ["b", ".", "PageDown", "PageUp"])
def test_a_clicker_enters_what_was_typed_and_types_nothing(visit, key):
    tab = count_plays(visit(LECTURE)).press_keys("c", "Tab", "Tab", "Tab", *"0.25", key)
    assert (tab.settings["beta"], tab.evaluate("lab.plays")) == ("0.25", int(key == "b"))
    expect(tab.box(BETA)).to_have_value("0.25")
    expect(tab.box(BETA)).not_to_be_focused()


def test_a_presenter_can_type_b_and_periods_in_a_formula(visit):
    tab = count_plays(visit("?formula=x^2+y^2&present=true")).press_keys("c")
    box = tab.page.locator("[data-setting=formula]")
    box.select_text()
    expect(tab.press_keys(*"b^2+0.5*w.^2").page.locator("[data-setting=formula]")).to_have_value("b^2+0.5*w.^2")
    assert tab.evaluate("[lab.plays, lab.player.step]") == [0, 0]


def test_a_clickers_arrow_steps_after_a_slider_was_dragged(visit):
    tab = visit(LECTURE).press_keys("c")
    tab.page.locator("[data-slide=beta]").click()
    beta = tab.settings["beta"]
    assert tab.press_keys("r", "ArrowRight").settings["beta"] == beta
    assert tab.evaluate("lab.player.step") == 1


def test_a_copied_link_leaves_out_the_theme_and_present_mode(visit):
    tab = visit(f"{LECTURE}&theme=dark", permissions=["clipboard-read", "clipboard-write"]).press_keys("c")
    expect(tab.press("Copy link").page.locator(".notice")).to_contain_text("Link copied")
    student = visit(url=tab.page.evaluate("navigator.clipboard.readText()"))
    assert tab.settings == student.settings | {"theme": "dark", "present": "true"}
    assert not {"theme", "present"} & student.settings.keys()
