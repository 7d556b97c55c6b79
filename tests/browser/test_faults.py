import socket
import socketserver
import threading
from contextlib import suppress
from select import select
from urllib.parse import quote

import pytest
from harness import free_port, lab_serve, panel_serve, serving
from playwright.sync_api import expect

from descentlab.hosts.panel.bokeh_script import bokeh_script

LOST = "connection to the server is lost"


class Relay(socketserver.ThreadingTCPServer):
    """The network between a browser and our server. It can drop its connections, or go quiet without closing them."""

    daemon_threads = True

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), None)
        self.target, self.port = target, self.server_address[1]
        self.is_up = True
        self.connections, self.silenced = set(), set()

    def finish_request(self, browser, _):
        if not self.is_up:
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target)) as server:
            self.connections.add(browser)
            while chunk := (source := select([browser, server], [], [])[0][0]).recv(65536):
                if browser not in self.silenced:
                    (server if source is browser else browser).sendall(chunk)

    def drop(self):
        self.is_up = False
        for connection in [*self.connections]:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def silence(self):
        self.is_up = False
        self.silenced |= self.connections


@pytest.fixture
def relay():
    port = free_port()
    with Relay(port) as relay:
        threading.Thread(target=relay.serve_forever).start()
        try:
            with serving([*panel_serve(port), "--allow-websocket-origin", f"127.0.0.1:{relay.port}"], port):
                yield relay
        finally:
            relay.shutdown()


def expect_to_say_so_and_play(tab):
    expect(tab.page.locator(".notice")).to_contain_text(LOST)
    tab.button("Step").click()
    expect(tab.readout).to_contain_text("step 1")


def expect_to_return(tab, settings):
    expect(tab.page.locator(".notice", has_text=LOST)).to_have_count(0, timeout=60_000)
    assert tab.settings == settings
    expect(tab.readout).to_contain_text("step 1")
    expect(tab.press("Saddle").verdict).to_contain_text("saddle")


@pytest.mark.served_only
def test_the_page_outlives_a_dropped_connection(visit, relay):
    tab = visit(url=f"http://127.0.0.1:{relay.port}/app").press("Ellipse").type("Learning rate η", "0.15")
    settings = tab.settings
    relay.drop()
    expect_to_say_so_and_play(tab)
    relay.is_up = True
    expect_to_return(tab, settings)


@pytest.mark.served_only
def test_the_page_outlives_a_sleep(visit, relay):
    """Nothing tells a sleeping laptop that its connection has died. The page must notice the silence."""
    tab = visit(url=f"http://127.0.0.1:{relay.port}/app").press("Ellipse").type("Learning rate η", "0.15")
    settings = tab.settings
    tab.page.clock.install()
    relay.silence()
    tab.page.clock.fast_forward("02:00:00")
    tab.button("Momentum").click()
    tab.page.clock.fast_forward("00:31")
    expect_to_say_so_and_play(tab)
    relay.drop()  # once the network is back, the server disowns the old connections
    relay.is_up = True
    expect_to_return(tab, settings)


@pytest.mark.served_only
def test_a_first_connection_that_is_only_slow_takes_back_its_warning(browser, address):
    with browser.new_page() as page:
        held = []
        page.clock.install()
        page.route_web_socket("**/ws*", lambda socket: held.append(socket))
        page.goto(address)
        while not held:
            page.wait_for_timeout(50)
        page.clock.fast_forward("00:31")
        expect(page.locator(".notice")).to_contain_text("could not connect")
        held[0].connect_to_server()
        expect(page.locator(".notice")).to_have_text("Connected.")


@pytest.mark.served_only
def test_a_server_that_stops_before_the_first_connection_is_waited_for(browser, relay):
    with browser.new_page() as page:
        script = bokeh_script()
        page.route("**/bokeh.min.js*", lambda route: (relay.drop(), route.fulfill(body=script)), times=1)
        page.goto(f"http://127.0.0.1:{relay.port}/app?surface=saddle")
        expect(page.locator(".notice")).to_contain_text(LOST)
        relay.is_up = True
        page.wait_for_function("document.querySelector('.lab')?.lab?.channel.connected", timeout=60_000)
        expect(page.locator(".verdict")).to_contain_text("saddle")


@pytest.mark.served_only
def test_a_page_that_back_restores_connects_again(visit):
    tab = visit().press("Ellipse")
    settings = tab.settings
    with tab.page.expect_event("load"):
        tab.page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    assert tab.settings == settings


@pytest.mark.served_only
def test_a_notebook_whose_python_is_silent_promises_nothing(visit, notebook_address):
    tab = visit(url=notebook_address)
    tab.page.clock.install()
    tab.evaluate(
        "void ([window.model, lab.channel.model] = [lab.channel.model, {send_msg: text => (window.unsent = text)}])"
    )
    tab.button("Momentum").click()
    tab.page.clock.fast_forward("00:16")
    expect(tab.page.locator(".why-off")).to_contain_text("this cell is run again")
    expect(tab.page.locator(".notice")).to_be_hidden()
    tab.evaluate("(lab.channel.model = model).send_msg(unsent)")
    expect(tab.page.locator(".why-off")).to_have_count(0)
    expect(tab.verdict).to_contain_text("Momentum")


@pytest.mark.served_only
def test_the_page_and_its_large_upload_outlive_a_server_restart(visit, tmp_path):
    port = free_port()
    command = lab_serve(port)
    (file := tmp_path / "large.csv").write_text("u,v\n" + "".join(f"{n / 7},{n % 13 / 3}\n" for n in range(100_000)))
    with serving(command, port, cwd=tmp_path):
        tab = visit("?surface=line-fit", url=f"http://localhost:{port}/app")
        with tab.page.expect_file_chooser() as chooser:
            tab.button("Upload").click()
        chooser.value.set_files(file)
        source = tab.page.locator(".source summary")
        expect(source).to_contain_text("100,000 rows", timeout=60_000)
        settings = tab.press("Momentum").settings
    expect_to_say_so_and_play(tab)

    with serving(command, port, cwd=tmp_path):
        tab.page.wait_for_event("load", timeout=60_000)
        expect(source).to_contain_text("100,000 rows", timeout=60_000)
        expect(tab.problem).to_have_count(0)
        expect_to_return(tab, settings)


def test_markup_in_a_formula_or_a_column_name_stays_text(visit):
    markup = "=1\"'><img src=x></script><u>"
    tab = visit(f"?formula={quote(markup)}")
    expect(tab.problem).to_be_visible()
    expect(tab.page.locator("img[src=x], u")).to_have_count(0)

    tab = visit(f"?surface=logistic&view=table&data={quote(f'{markup}a,{markup}b~1,<u>~2,<img src=x>~3,<u>')}")
    expect(tab.page.get_by_role("combobox", name="Feature column")).to_contain_text(f"{markup}a")
    expect(tab.page.locator("img[src=x], u")).to_have_count(0)


def test_visitors_never_see_each_others_state(visit):
    one, other = visit(), visit()
    one.press("Rosenbrock").type("Learning rate η", "oops")
    other.press("Momentum")
    assert (one.settings["surface"], one.settings["method"]) == ("rosenbrock", "gd")
    assert (other.settings["surface"], other.settings["method"]) == ("bowl", "momentum")
    expect(other.problem).to_have_count(0)
