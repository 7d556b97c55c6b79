import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from descentlab.experiment.course.lessons import lessons


def click(tab, key="PageDown"):
    tab.page.keyboard.press(key)
    return tab.settle()


def test_a_clicker_walks_a_lesson_from_the_menu(visit):
    tab = visit("?theme=dark").press("Lessons ▾")
    tab.page.get_by_role("button", name="Step size and curvature").click()
    said, verdict, landscape = (tab.page.locator(name) for name in (".lesson .said", ".verdict", ".landscape"))
    expect(said).to_contain_text("What shape is the path")
    expect(tab.page.get_by_role("navigation", name="Lessons")).to_be_hidden()
    box = landscape.bounding_box()
    assert box["height"] > 440

    for ending in ("135 steps", "1 step", "66 steps", "cycles", "diverges"):
        expect(said).to_contain_text("Predict")
        expect(verdict).to_be_hidden()
        assert (tab.settle().evaluate("lab.player.last"), landscape.bounding_box()) == (0, box)
        click(tab)
        expect(said).to_contain_text("Notice")
        expect(verdict).to_be_visible()
        expect(verdict).to_contain_text(ending)
        assert landscape.bounding_box() == box
        click(tab)
    expect(said).to_contain_text("Task")
    click(tab)
    assert (tab.settings["lesson"], tab.settings["theme"]) == ("zig-zag", "dark")
    assert "lesson" not in tab.press("Close the lesson").settings


def test_step_reveals_and_a_reload_keeps_the_students_change(visit):
    tab = visit("?lesson=zig-zag&part=2").press("Step")
    expect(tab.page.locator(".readout")).to_contain_text("step 1")
    expect(tab.page.locator(".lesson .said")).to_contain_text("102 steps")
    assert tab.type("Momentum β", "0.5").settings["part"] == "2"
    tab.page.reload()
    expect(tab.settle().page.locator(".verdict")).to_contain_text("29 steps")
    expect(tab.press("Restore").box("Momentum β")).to_have_value("0.9")
    serious = [each for each in Axe().run(tab.page).response["violations"] if each["impact"] in ("serious", "critical")]
    assert not serious


@pytest.mark.parametrize("present", ["false", "true"])
def test_every_lesson_fits_a_laptop_screen(visit, present):
    tab = visit(f"?present={present}")
    for name in lessons():
        tab.evaluate(f"lab.send({{do: 'open_lesson', name: '{name}'}})")
        strip = tab.settle().page.locator("[data-region=lesson]")
        assert strip.evaluate("strip => strip.scrollHeight <= strip.clientHeight")
        assert tab.page.evaluate("document.documentElement.scrollHeight") == 768
        # Where a model leads, the landscape shares its room with that.
        pictures = [each.bounding_box() for each in tab.page.locator(".landscape, [data-slot=model]:visible").all()]
        room = max(box["y"] + box["height"] for box in pictures) - min(box["y"] for box in pictures)
        is_enlarged = "wide" in lessons()[name].settings_at(1)  # then the tab is the picture that matters
        assert room > (200 if is_enlarged else 2 * strip.bounding_box()["height"]), name
