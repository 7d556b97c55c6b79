import pytest
from playwright.sync_api import expect

FRAME = "lab.plots.landscape.frame.box"


def test_a_click_on_the_slice_moves_the_start_and_the_link_gives_the_picture_back(visit):
    tab = visit("?surface=worst-case&dim=200&steps=60&theory=false")
    expect(tab.page.locator("[data-region=slice]")).to_contain_text("A slice of 200 variables")
    frame = tab.evaluate(FRAME)
    tab.page.mouse.click(*tab.pixel(-0.5, 0.25))
    assert tab.settings["slice_from"] == "usual"
    assert tab.evaluate("[lab.parts.run.x[0], lab.parts.run.y[0]]") == pytest.approx([-0.5, 0.25], abs=0.01)
    assert tab.evaluate(FRAME) == visit(tab.evaluate("lab.parts.link")).evaluate(FRAME) == frame
    assert tab.press("Fit it again").evaluate(FRAME) != frame
    tab.press("two variables").type("Variable up, from 1 to 200", "7")
    expect(tab.readout).to_contain_text("(x₁, x₇)")


def test_the_slice_waits_for_the_slider_to_be_let_go(visit):
    tab = visit("?surface=spectrum&steps=40&theory=false")
    frame, slider = tab.evaluate(FRAME), tab.page.locator("[data-slide=eta]").bounding_box()
    tab.page.mouse.move(slider["x"] + slider["width"] / 2, slider["y"] + slider["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(slider["x"] + slider["width"] / 4, slider["y"] + slider["height"] / 2, steps=4)
    assert float(tab.settings["eta"]) < 0.2
    assert tab.evaluate(FRAME) == frame
    tab.page.mouse.up()
    assert tab.settle().evaluate(FRAME) != frame


def test_a_playing_page_keeps_playing_while_the_steps_arrive(visit):
    tab = visit("?surface=neural-net&hidden=24,24&steps=5&stop=budget&theory=false")
    tab.evaluate("""{
        lab.seen = [];
        lab.player.speed = 4;
        const note = () => lab.parts.growing && lab.seen.push([lab.parts.steps, lab.player.playing]);
        lab.root.addEventListener("drawn", note);
        lab.send({do: "change", values: {steps: 3000}, cue: "play"});
    }""")
    expect(tab.readout).to_contain_text("step 3000", timeout=90_000)
    steps, playing = zip(*tab.settle().evaluate("lab.seen"), strict=True)
    assert steps[0] < 3000
    assert all(playing)
    expect(tab.verdict).to_contain_text("3,000 steps")
    assert visit(tab.evaluate("lab.parts.link") + "&at=2345").evaluate("lab.player.step") == 2345
