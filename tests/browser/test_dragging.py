"""Dragging the start of runs that are too long to make at every move."""

from playwright.sync_api import expect

WATCH = """root => {
    window.frames_seen = [];
    root.addEventListener("drawn", () => frames_seen.push({
        growing: root.lab.parts.growing,
        verdict: root.querySelector(".verdict").textContent,
        notes: getComputedStyle(root.querySelector("[data-region=notes]")).visibility,
    }));
}"""


def test_a_drag_says_nothing_of_how_unfinished_runs_end_and_they_finish_at_rest(visit):
    tab = visit("?surface=rosenbrock&vs=momentum&vs=adam&theory=true")
    page, (x, y) = tab.page, tab.pixel(-1.2, 1)
    page.locator(".lab").evaluate(WATCH)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 80, y + 40, steps=8)
    page.wait_for_function("frames_seen.some(frame => frame.growing)")
    expect(tab.readout).to_contain_text("step 4000")  # with the button still down
    page.mouse.up()
    expect(page.locator(".results")).not_to_contain_text("still running")
    expect(page.locator("[data-region=notes]")).to_be_visible()
    unfinished = page.evaluate("frames_seen.filter(frame => frame.growing)")
    assert all("GD is still running" in frame["verdict"] and frame["notes"] == "hidden" for frame in unfinished)
