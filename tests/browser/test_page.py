"""The main job: open, click, drag, play, share."""

import re

import pytest
from playwright.sync_api import expect

import descentlab

INK = """host => [...host.querySelectorAll(':scope > canvas')].map(canvas => {
    const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
    return pixels.reduce((sum, value, i) => sum + (i % 4 == 3 ? value : 0), 0) / 255;
})[0]"""


def start_of(tab):
    return tuple(map(float, tab.settings["start"].split(",")))


def step_of(tab):
    return int(re.search(r"step (\d+)", tab.readout.inner_text())[1])


def test_first_screen(visit):
    tab = visit()
    expect(tab.readout).to_contain_text(re.compile(r"step 0\s+loss f = 3\.620"))
    expect(tab.verdict).to_contain_text("GD reaches the minimum")
    expect(tab.problem).to_have_count(0)
    expect(tab.box("Momentum β")).to_be_disabled()
    expect(tab.page.locator(".controls math")).to_have_count(2)
    assert tab.landscape.evaluate(INK) > 100, "the path is already faintly there"
    assert tab.evaluate("lab.plots.landscape.frame.xScale / lab.plots.landscape.frame.yScale") == pytest.approx(1)
    assert tab.page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        1366,
        768,
    ]
    assert tab.page.locator(".controls, .insight").evaluate_all(
        "all => all.every(e => e.scrollHeight <= e.clientHeight)"
    )


def test_the_canvas_lines_up_with_bokehs_frame(visit):
    tab = visit("?surface=rosenbrock&eta=0.01")
    offset = """({lab}) => {
        const {frame, backdrop: {plot}} = lab.plots.landscape;
        const {x_scale, y_scale} = Bokeh.index.find_one(plot)?.frame ?? {};
        if (!x_scale) return Infinity;
        return Math.max(...[0, 1].map(i => {
            const [x, y] = [frame.box[i], frame.box[2 + i]], [u, v] = frame.toPixels(x, y);
            return Math.hypot(x_scale.compute(x) - u, y_scale.compute(y) - v);
        }));
    }"""
    tab.page.wait_for_function(f"root => ({offset})(root) < 1.5", arg=tab.page.locator(".lab").element_handle())


def test_a_click_sets_the_start_and_plays_with_no_traffic(visit):
    tab = visit("?surface=rosenbrock")
    tab.page.mouse.click(*tab.pixel(1.5, -0.5))
    tab.page.mouse.click(*tab.pixel(-1, 2))  # a quick second click is a click too
    assert start_of(tab) == pytest.approx((-1, 2), abs=0.01)
    expect(tab.button("Pause")).to_be_visible()

    frames, network = [], tab.page.context.new_cdp_session(tab.page)
    network.send("Network.enable")
    for event in ("Network.webSocketFrameSent", "Network.webSocketFrameReceived"):
        network.on(event, frames.append)
    tab.page.expose_function("note", lambda: frames.append("to a worker"))
    tab.page.evaluate("""() => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (it) { it.request && note(); post.call(this, it) };
    }""")
    tab.choose("Speed", "4")
    expect(tab.readout).to_contain_text("step 2000")
    expect(tab.button("Animate")).to_be_visible()
    assert not frames
    tab.press("Ellipse")
    assert frames, "the listener does hear traffic"


def test_step_scrub_pause_and_reset(visit):
    tab, run = visit(), descentlab.run()
    faint = tab.landscape.evaluate(INK)
    tab.press("Step").press("Step")
    expect(tab.readout).to_contain_text(re.compile(rf"step 2\s+loss f = {run.loss[2]:.3f}.*1\.72.*−1\.28, 1\.15", re.S))
    tab.page.get_by_role("slider", name="Playhead").fill("20")
    expect(tab.readout).to_contain_text("step 20")
    assert tab.landscape.evaluate(INK) > 1.3 * faint
    tab.press("Reset")
    expect(tab.readout).to_contain_text("step 0")
    tab.choose("Speed", "0.25").press("Animate")
    expect(tab.readout).not_to_contain_text("step 0")
    tab.press("Pause")
    expect(tab.button("Animate")).to_be_visible()
    assert 0 < step_of(tab) < run.steps


def test_dragging_the_start_redraws_live_and_snaps_to_the_saddles_axis(visit):
    tab = visit("?surface=saddle&start=-2,1")
    mouse = tab.page.mouse
    mouse.move(*tab.pixel(-2, 1))
    mouse.down()
    mouse.move(*tab.pixel(-1, 0.5), steps=4)
    assert start_of(tab) == pytest.approx((-1, 0.5), abs=0.02)
    mouse.move(*tab.pixel(-1.5, 0.03), steps=4)
    mouse.up()
    assert start_of(tab)[1] == 0
    expect(tab.verdict).to_contain_text("stalls on a saddle")
    tab.page.keyboard.press("ArrowUp")
    assert start_of(tab)[1] == 0.01
    expect(tab.verdict).to_contain_text("unbounded")
    tab.type("Start y", "0")
    expect(tab.verdict).to_contain_text("stalls on a saddle")


def test_dragging_a_slider_past_the_edge(visit):
    tab = visit()
    slider = tab.page.get_by_role("slider", name="Learning rate η")
    box, mouse = slider.bounding_box(), tab.page.mouse
    slider.hover()
    mouse.down()
    mouse.move(box["x"] + box["width"] - 2, box["y"] + 10, steps=5)
    expect(tab.verdict).to_contain_text("is above 2/L = 2")
    mouse.up()
    expect(tab.box("Learning rate η")).to_have_value(tab.settings["eta"])
    assert tab.landscape.evaluate(INK) > 100, "overflow does not blank the picture"
    tab.type("Learning rate η", "1/L")
    expect(tab.verdict).to_contain_text("in 1 step")


def test_methods_noise_and_a_new_draw(visit):
    tab = visit().press("Momentum").type("Momentum β", "0.5")
    assert tab.settings["beta"] == "0.5"
    tab.press("SGD").type("Noise σ", "2")
    expect(tab.verdict).to_contain_text("noise floor")
    first = tab.evaluate("lab.parts.run.x[9]")
    assert tab.press("New draw").settings["seed"] == "1"
    assert first != tab.evaluate("lab.parts.run.x[9]") == descentlab.run(tab.page.url).path[9, 0]


def test_zoom_and_pan_redraw_the_contours_and_one_action_restores_the_view(visit):
    tab, covers = visit(), "lab.plots.landscape.background.covers"
    home, mouse = tab.evaluate(covers), tab.page.mouse
    mouse.move(*tab.pixel(1, 1))
    mouse.wheel(0, -300)
    expect(tab.button("Restore view")).to_be_visible()
    zoomed = tab.settle().evaluate(covers)
    assert zoomed[1] - zoomed[0] < 0.8 * (home[1] - home[0])
    mouse.down()
    mouse.move(*tab.pixel(0, 1), steps=3)
    mouse.up()
    assert tab.settle().evaluate(covers)[0] > zoomed[0] + 0.5
    assert start_of(tab) == (-2, 1.8)
    assert tab.press("Restore view").evaluate(covers) == home
    assert tab.evaluate("lab.plots.landscape.frame.box[3]") == pytest.approx(2.6)


def test_the_address_holds_the_experiment_without_filling_the_history(visit):
    tab = visit(permissions=["clipboard-read", "clipboard-write"])
    entries = tab.page.evaluate("history.length")
    tab.press("Ellipse").press("Momentum").type("Start x", "1.25").press("Step")
    settings, verdict = tab.settings, tab.verdict.inner_text()
    assert tab.page.evaluate("history.length") == entries
    tab.press("Copy link")
    assert tab.page.evaluate("navigator.clipboard.readText()") == tab.page.url
    tab.page.reload()
    assert (tab.settings, tab.verdict.inner_text(), step_of(tab)) == (settings, verdict, 0)


def test_bad_input_is_named_and_the_rest_is_kept(visit):
    tab = visit("?surface=ellipse&eta=nan&method=momentun&start=1,1")
    expect(tab.problem).to_contain_text(re.compile("eta: .*Did you mean momentum", re.S))
    assert tab.settings.items() >= {"surface": "ellipse", "eta": "0.2", "start": "1,1"}.items()
    expect(tab.type("Learning rate η", "0.1").problem).to_have_count(0)
    expect(tab.type("Learning rate η", "-3").problem).to_contain_text("eta: “-3” is out of range")
    assert tab.settings["eta"] == "0.1"


def test_an_unfinished_run_offers_to_go_on(visit):
    tab = visit("?surface=rosenbrock").press("Go on to 8,000 steps")
    expect(tab.verdict).to_contain_text("8,000 steps")


def test_on_a_phone_the_landscape_comes_first_and_takes_touch(visit):
    tab = visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    box = tab.landscape.bounding_box()
    assert box["y"] < 120
    assert box["width"] > 350
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 390
    tab.page.touchscreen.tap(*tab.pixel(1, -1))
    assert start_of(tab) == pytest.approx((1, -1), abs=0.03)

    touch = tab.page.context.new_cdp_session(tab.page)

    def gesture(*poses):
        for kind, fingers in zip(
            ["touchStart", *["touchMove"] * (len(poses) - 1), "touchEnd"], [*poses, []], strict=True
        ):
            points = [dict(zip("xy", finger, strict=True)) for finger in fingers]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    gesture(*([tab.pixel(1, y)] for y in (-1, 0, 1, 1.5)))
    expect(tab.box("Start y")).to_have_value(re.compile(r"^1\.[45]"))
    gesture(*([tab.pixel(-x, -1), tab.pixel(x, -1)] for x in (0.5, 1, 1.5)))
    expect(tab.button("Restore view")).to_be_visible()
