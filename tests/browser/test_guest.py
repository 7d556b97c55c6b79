"""The lab in a frame of a course page or a slide deck, and embedded in an app."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import pytest
from harness import SETTLED
from playwright.sync_api import expect

HOSTS = ["same origin", "other origin", "app"]
AS_A_DECK = """() => {
    window.turns = [];
    document.body.append(Object.assign(document.createElement("div"), { style: "height: 4000px" }));
    document.addEventListener("keydown", (event) => {
        if (!event.key.startsWith("Page")) return;
        turns.push(event.keyCode);
        event.preventDefault();
    });
}"""


@pytest.fixture(scope="module")
def course_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "index.html").write_text("<!doctype html><title>Course</title>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def host(browser, address, notebook_address, course_site):
    """Opens the surrounding page, and gives it with the frame that holds the lab."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))

        def open_page(kind, query=""):
            if kind == "app":
                page.goto(notebook_address)
                frame = page.main_frame
            else:
                page.goto(course_site if kind == "other origin" else urljoin(address, "no-such-page"))
                page.set_content(f'<!doctype html><iframe width="1200" height="700" src="{address}{query}"></iframe>')
                frame = page.query_selector("iframe").content_frame()
            settle(frame)
            page.evaluate(AS_A_DECK)
            return page, frame

        yield open_page
    assert not faults


def settle(frame):
    frame.locator(SETTLED).wait_for()


def read(frame, expression):
    settle(frame)
    return frame.locator(".lab").evaluate(f"({{lab}}) => {expression}")


def click(frame, name):
    frame.get_by_role("button", name=name, exact=True).click()
    settle(frame)


@pytest.mark.parametrize("kind", HOSTS)
def test_the_wheel_scrolls_the_page_and_zooms_only_with_ctrl(host, kind):
    page, frame = host(kind)
    frame.locator(".landscape").hover()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -40)
    expect(frame.get_by_role("button", name="Restore view")).to_be_visible()
    page.keyboard.up("Control")
    zoomed = read(frame, "lab.parts.link")

    page.mouse.wheel(0, 120)
    page.wait_for_function("scrollY > 0 || document.body.scrollTop > 0")
    expect(frame.locator(".notice")).to_contain_text("hold Ctrl")  # the text outlasts the notice
    assert read(frame, "lab.parts.link") == zoomed


@pytest.mark.parametrize("kind", HOSTS)
def test_page_keys_reach_the_deck_even_while_presenting(host, kind):
    page, frame = host(kind)
    click(frame, "Present")
    click(frame, "Step")
    if kind == "other origin":
        page.keyboard.press("PageDown")
        page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("PageDown")
    page.keyboard.press("PageUp")
    page.wait_for_function("turns.length >= 2")
    assert (page.evaluate("turns"), read(frame, "lab.player.step")) == ([34, 33], 1)


def test_a_lesson_in_a_frame_keeps_the_clicker(host):
    page, frame = host("same origin", "?lesson=step-size")
    frame.locator(".lesson .said").click()
    page.keyboard.press("PageDown")
    expect(frame.locator(".lesson .said")).to_contain_text("Notice")
    assert page.evaluate("turns") == []


def test_copy_link_copies_from_a_frame_of_another_origin(host, address):
    page, frame = host("other origin", "?surface=saddle")
    click(frame, "Copy link")
    expect(frame.locator(".notice")).to_contain_text("Link copied")
    page.context.grant_permissions(["clipboard-read"])
    assert page.evaluate("navigator.clipboard.readText()") == address + read(frame, "lab.parts.link")


@pytest.mark.parametrize("kind", ["other origin", "app"])
def test_a_link_that_cannot_be_copied_is_shown_selected(host, address, kind):
    _, frame = host(kind)
    frame.evaluate(
        "() => { navigator.clipboard.writeText = () => Promise.reject(); document.execCommand = () => false; }"
    )
    click(frame, "Copy link")
    box = frame.get_by_role("textbox", name="Link", exact=True)
    expect(box).to_be_focused()
    selected = box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected == ("" if kind == "app" else address) + read(frame, "lab.parts.link")
    frame.locator(".readout").click()
    expect(box).to_be_hidden()
