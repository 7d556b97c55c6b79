import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from descentlab.experiment.settings.viewing import VIEWING

RACE = "?surface=ellipse&vs=momentum,eta=0.05,beta=0.75"


def overflow(tab):
    return tab.page.evaluate(
        "[document.documentElement.scrollWidth - innerWidth, document.documentElement.scrollHeight - innerHeight]"
    )


def test_a_lecture_is_given_from_the_keyboard(visit):
    tab = visit("?surface=bowl")
    usual = tab.evaluate("lab.style.zoom")
    tab.press("Present")
    controls = tab.page.locator(".controls")
    expect(controls).to_be_hidden()
    assert tab.evaluate("lab.style.zoom") > 1.3 * usual

    tab.press_keys("PageDown", "PageDown", "ArrowRight", "PageUp")
    expect(tab.readout).to_contain_text("step 2")
    tab.press_keys("r", "Space")  # Space must not press "Present" again
    expect(tab.button("Pause")).to_be_visible()
    tab.press_keys("ArrowUp", "ArrowUp")
    expect(tab.page.locator(".now-showing")).to_contain_text("η = 0.3")
    tab.press_keys("s", "s", "m", "t", "Shift+V")
    wanted = {"surface": "saddle", "method": "momentum", "theme": "dark", "view": "table", "present": "true"}
    assert wanted.items() <= tab.settings.items()

    tab.press_keys("c", "?")
    expect(controls).to_be_visible()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Page Down")
    tab.press_keys("Escape")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    tab.press_keys("Escape")
    expect(controls).to_be_hidden()
    assert "present" not in tab.press_keys("Escape").settings


def test_a_lesson_takes_the_clicker(visit):
    tab = visit("?present=true")
    button = """<button data-key="PageDown" onclick="this.textContent='Taken'">Next</button>"""
    tab.page.locator("[data-region=lesson]").evaluate("(region, html) => region.innerHTML = html", button)
    tab.press_keys("PageDown")
    expect(tab.button("Taken")).to_be_visible()
    assert tab.evaluate("lab.player.step") == 0


def test_the_3d_view_follows_the_playhead_and_turns(visit):
    tab = visit(RACE).press("3D")
    view = tab.page.locator(".relief")
    expect(view).to_have_accessible_name(re.compile("three dimensions"))

    def canvases():
        tab.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return view.evaluate("view => [...view.querySelectorAll('canvas')].map(canvas => canvas.toDataURL())")

    mesh, runs, _ = canvases()
    tab.press("Step")
    assert [now == then for now, then in zip(canvases(), (mesh, runs), strict=False)] == [True, False]

    start, box = tab.settings["start"], view.bounding_box()
    tab.page.mouse.move(box["x"] + 200, box["y"] + 200)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 300, box["y"] + 230)
    tab.page.mouse.up()
    dragged = canvases()[0]
    view.press("ArrowLeft")
    assert len({mesh, dragged, canvases()[0]}) == 3
    assert tab.settings["start"] == start
    expect(tab.press("3D").landscape).to_be_visible()


def test_the_table_and_the_playhead_move_each_other(visit):
    tab = visit("?surface=bowl&eta=0.5&start=3,4&view=table").press("Step")
    expect(tab.page.locator("tr[aria-current=step] > *")).to_have_text(["1", "1.5", "2", "3.125", "2.5", "0.5"])
    tab.press("7")
    expect(tab.readout).to_contain_text("step 7")


def test_an_exercise_fits_a_small_frame(visit):
    tab = visit("?hide=all,-eta,-verdict,-playback", viewport={"width": 700, "height": 450})
    expect(tab.page.get_by_role("slider")).to_have_count(2)
    expect(tab.page.get_by_role("button")).to_have_text(["Animate", "Step", "Reset"])
    for part in (tab.landscape, tab.verdict, tab.button("Step"), tab.box("Learning rate η")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert overflow(tab) == [0, 0]


def test_the_page_fits_a_laptop_a_projector_and_a_phone(visit):
    tab = visit(RACE)
    assert overflow(tab) == overflow(tab.press_keys("p")) == [0, 0]
    tab.page.set_viewport_size({"width": 1024, "height": 768})
    assert overflow(tab) == [0, 0]
    tab.press_keys("p").page.set_viewport_size({"width": 390, "height": 844})
    expect(tab.landscape).to_be_in_viewport(ratio=1)
    assert tab.page.locator(".masthead").bounding_box()["height"] < 60
    assert overflow(tab)[0] == 0


def test_a_drag_is_announced_once(visit):
    tab = visit("?surface=bowl")
    announcer = tab.page.locator(".announcer")
    tab.page.evaluate("window.said = 0")
    announcer.evaluate("node => new MutationObserver(() => said++).observe(node, {childList: true})")
    box, verdicts = tab.page.locator("[data-slide=eta]").bounding_box(), set()
    tab.page.mouse.move(box["x"] + 20, box["y"] + 10)
    tab.page.mouse.down()
    for share in (0.3, 0.4, 0.5, 0.6, 0.95):
        tab.page.mouse.move(box["x"] + share * box["width"], box["y"] + 10)
        verdicts.add(tab.settle().verdict.inner_text())
    tab.page.mouse.up()
    expect(announcer).to_contain_text("diverges")
    assert (len(verdicts), tab.page.evaluate("said")) == (5, 1)


def test_a_click_does_not_animate_for_those_who_ask_for_less_motion(visit):
    tab = visit("?surface=bowl", reduced_motion="reduce")
    tab.page.mouse.click(*tab.pixel(1, 1))
    assert tab.settle().evaluate("[lab.player.playing, lab.player.step > 0]") == [False, True]


def serious_faults(tab):
    tab.page.locator(".lab details:not(.masthead *)").evaluate_all("all => all.forEach(each => each.open = true)")
    return [
        f"{fault['id']}: {node['html'][:150]}"
        for fault in Axe().run(tab.page).response["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


@pytest.mark.parametrize("theme", VIEWING["theme"].options())
@pytest.mark.parametrize("view", VIEWING["view"].options())
def test_axe_finds_nothing_serious_in_any_tab(visit, view, theme):
    assert serious_faults(visit(f"{RACE}&sigma=0.1&steps=60&view={view}&theme={theme}")) == []


@pytest.mark.parametrize("theme", VIEWING["theme"].options())
def test_axe_finds_nothing_serious_while_presenting(visit, theme):
    tab = visit(f"{RACE}&present=true&relief=true&theme={theme}&seed=oops")
    assert serious_faults(tab) == []
    assert serious_faults(tab.press_keys("?")) == []


def test_axe_sees_inside_the_page(visit):
    tab = visit()
    tab.button("Step").evaluate("button => button.textContent = ''")
    assert [fault.partition(":")[0] for fault in serious_faults(tab)] == ["button-name"]
