import sys

from harness import free_port, serving
from playwright.sync_api import expect


def test_the_page_outlives_a_server_restart(visit, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "descentlab", "serve", "--port", str(port)]
    with serving(command, port, cwd=tmp_path):
        tab = visit(url=f"http://localhost:{port}/app").press("Ellipse").type("Learning rate η", "0.15")
        settings = tab.settings
    notice = tab.page.locator(".notice")
    expect(notice).to_contain_text("connection to the server is lost")
    tab.button("Step").click()
    expect(tab.readout).to_contain_text("step 1")

    with serving(command, port, cwd=tmp_path):
        expect(notice).to_be_hidden()
        assert tab.settings == settings
        expect(tab.readout).to_contain_text("step 1")
        expect(tab.press("Saddle").verdict).to_contain_text("saddle")


def test_visitors_never_see_each_others_state(visit):
    one, other = visit(), visit()
    one.press("Rosenbrock").type("Learning rate η", "oops")
    other.press("Momentum")
    assert (one.settings["surface"], one.settings["method"]) == ("rosenbrock", "gd")
    assert (other.settings["surface"], other.settings["method"]) == ("bowl", "momentum")
    expect(other.problem).to_have_count(0)
