import sys

import pytest
from harness import free_port, panel_serve, serving
from playwright.sync_api import expect

ETA, FORMULA = "Learning rate η", "Formula f(x, y)"


def key(tab, keys):
    tab.page.keyboard.press(keys)
    return tab.settle()


def drag(tab, *pixels):
    mouse = tab.page.mouse
    mouse.move(*pixels[0])
    mouse.down()
    for pixel in pixels[1:]:
        mouse.move(*pixel, steps=3)
        tab.settle()
    mouse.up()
    return tab.settings


def test_a_whole_drag_is_undone_at_once_by_button_or_key(visit):
    tab = visit()
    expect(tab.button("Undo")).to_be_disabled()
    seen = [tab.settings, drag(tab, tab.pixel(-2, 1.8), tab.pixel(-1, 1), tab.pixel(1, 1))]
    track = tab.page.get_by_role("slider", name=ETA).bounding_box()
    for shares in ((0.2, 0.3, 0.45), (0.45, 0.5, 0.55)):
        seen.append(drag(tab, *((track["x"] + share * track["width"], track["y"] + 10) for share in shares)))
    tab.page.mouse.click(*tab.pixel(1, -1))
    seen.append(tab.settings)
    assert len({str(each) for each in seen}) == 5

    back = [key(tab, keys).settings for keys in ("Control+z", "Meta+z", "Control+z")] + [tab.press("Undo").settings]
    assert back == seen[-2::-1]
    assert tab.evaluate("lab.gestures.start") == [-2, 1.8]
    expect(tab.button("Undo")).to_be_disabled()
    on = [key(tab, keys).settings for keys in ("Control+Shift+Z", "Control+y", "Meta+Shift+z")]
    assert [*on, tab.press("Redo").settings] == seen[1:]


def test_a_box_has_its_own_undo_until_its_text_is_entered(visit):
    tab = visit().press("Ellipse")
    tab.box(ETA).click()
    key(tab, "End").page.keyboard.type("1")
    expect(key(tab, "Control+z").box(ETA)).to_have_value("0.2")
    assert tab.settings["surface"] == "ellipse"
    assert tab.type(ETA, "0.1").settings["eta"] == "0.1"
    expect(key(tab, "Control+z").box(ETA)).to_have_value("0.2")
    assert tab.settings.items() >= {"surface": "ellipse", "eta": "0.2"}.items()


def test_undo_in_an_embedded_page(visit, tmp_path):
    (script := tmp_path / "embedded.py").write_text("import descentlab\ndescentlab.show(eta=0.3).servable()\n")
    with serving(panel_serve(port := free_port(), script), port, stderr=sys.stderr):
        tab = visit(url=f"http://localhost:{port}/embedded").type(ETA, "0.5")
        tab.verdict.click()
        expect(key(tab, "Control+z").box(ETA)).to_have_value("0.3")
        expect(tab.press("Redo").box(ETA)).to_have_value("0.5")


def test_a_typo_stays_in_its_box_until_mended_or_given_up(visit):
    tab = visit("?formula=x^4+y^2").type(FORMULA, "x^4 + sinn(y)").press("Dismiss").press("Momentum")
    expect(tab.problem).to_have_count(0)
    expect(tab.box(FORMULA)).to_have_value("x^4 + sinn(y)")
    tab.box(FORMULA).press("Enter")
    expect(tab.problem).to_contain_text("sinn")
    expect(key(tab, "Escape").box(FORMULA)).to_have_value("x^4+y^2")

    tab.box(FORMULA).fill("x^4 + (y")
    tab.page.mouse.click(*tab.pixel(1, 1))
    expect(tab.settle().box(FORMULA)).to_have_value("x^4 + (y")
    expect(tab.box(FORMULA)).to_have_attribute("aria-invalid", "true")
    tab.box(FORMULA).fill("x^4 + (y-1)^2")
    expect(tab.press("Saddle").press("Type a formula").box(FORMULA)).to_have_value("x^4 + (y-1)^2")

    tab.type("Start y", "1.2.3").press("Dismiss").press("SGD")
    expect(tab.box("Start y")).to_have_value("1.2.3")


@pytest.mark.parametrize("text", ["0.77", "oops"])
def test_unentered_text_stays_behind_in_its_lesson_part(visit, text):
    tab = visit("?lesson=step-size&part=2").press("Reveal")
    tab.box(ETA).fill(text)
    expect(key(tab, "PageDown").box(ETA)).to_have_value("1.9")
    tab.box(ETA).blur()
    assert tab.settings.items() >= {"part": "3", "eta": "1.9"}.items()


def test_a_double_click_reveals_and_a_reload_keeps_the_answer_at_its_step(visit):
    tab = visit("?lesson=zig-zag&part=2")
    tab.button("Reveal").dblclick(delay=60)
    expect(tab.settle().page.locator(".lesson .said")).to_contain_text("102 steps")
    tab.page.get_by_role("slider", name="Playhead").fill("17")
    tab.page.wait_for_url("**&at=17&**")
    tab.page.reload()
    expect(tab.settle().page.locator(".lesson .said")).to_contain_text("102 steps")
    expect(tab.readout).to_contain_text("step 17")


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768), (390, 844)])
def test_only_other_crosses_lie_above_or_below_a_runs_cross(visit, size):
    tab = visit("?" + "&".join(["vs=gd"] * 4), viewport=dict(zip(("width", "height"), size, strict=True)))
    cross = tab.page.locator(".runs [aria-label^=Remove]").first
    column = cross.bounding_box()["x"]
    for _ in range(4):
        cross.click()
        for link in tab.settle().page.locator("[data-region=runs] .link").all():
            box = link.bounding_box()
            assert box["x"] + box["width"] <= column


def test_a_pasted_comment_ends_with_its_line(visit):
    tab = visit("?formula=x^2&start=0,1")
    box = tab.page.locator("[data-setting=formula]")
    box.fill("")
    box.evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        "(1 - x)**2  # valley\n + 100*(y - x**2)**2\n",
    )
    box.press("Enter")
    expect(tab.settle().readout).to_contain_text("f = 101.0")
