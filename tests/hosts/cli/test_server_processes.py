"""A real server on loopback, with no browser: what it sends, and how it and its processes end."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest
from benchmarks.crowd import Visitor
from bokeh.util.token import get_token_payload
from harness import free_port, lab_serve, panel_serve, serving

fetch = build_opener(ProxyHandler({})).open
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither fork nor process groups")


@pytest.fixture(scope="module", params=["descent-lab", "descent-lab /lab", "panel", "panel /lab"])
def root(request):
    """The address of each kind of server, with and without a prefix."""
    program, _, prefix = request.param.partition(" ")
    port = free_port()
    command = panel_serve(port) if program == "panel" else lab_serve(port)
    with serving([*command, *(["--prefix", prefix] if prefix else [])], port):
        yield f"http://localhost:{port}{prefix}"


@pytest.mark.parametrize("query", ["", "?formula=x^2+y^2%20%2B1&vs=adam&vs=sgd"])
@pytest.mark.parametrize("slash", ["", "/"])
def test_the_root_leads_to_the_page_with_its_settings(root, slash, query):
    with fetch(root + slash + query) as page:
        assert page.url.replace("%5E", "^") == f"{root}/app{query}"


def test_the_page_holds_no_cookie_or_header(root):
    with fetch(Request(f"{root}/app", headers={"Cookie": "login=private", "X-Remote-User": "private"})) as page:
        payload = get_token_payload(re.search(r'"token":\s*"([^"]+)"', page.read().decode())[1])
    assert (payload["cookies"], payload["headers"]) == ({}, {})
    assert "private" not in str(payload)


def test_back_cannot_reopen_a_stored_page_whose_token_has_expired(root):
    with fetch(f"{root}/app") as page:
        assert page.headers["Cache-Control"] == "no-store"


def test_the_page_asks_for_bokehs_own_script_alone(root):
    with fetch(f"{root}/app") as page:
        (script,) = re.findall(r'<script[^>]* src="([^"?]+)', page.read().decode())
    assert script.endswith("/bokeh.min.js")


def export(port):
    async def ask():
        visitor = await Visitor().join(f"http://localhost:{port}/app")
        try:
            return await visitor.ask({"do": "export", "kind": "csv"})
        finally:
            visitor.leave()

    return asyncio.run(ask())


def descendants(server):
    return psutil.Process(server.pid).children(recursive=True)


@needs_signals
@pytest.mark.parametrize("number", ["SIGTERM", "SIGKILL"])
def test_ending_the_first_process_ends_them_all(number):
    port = free_port()
    with serving(lab_serve(port, "--processes", "2"), port, stdout=subprocess.PIPE) as server:
        assert "download" in export(port)
        assert len(descendants(server)) >= 3  # two servers and a worker
        server.send_signal(getattr(signal, number))
        server.communicate(timeout=60)  # returns once every process has let go of the pipe
    assert server.returncode == (0 if number == "SIGTERM" else -signal.SIGKILL)


@needs_signals
@pytest.mark.parametrize("processes", ["1", "2"])
def test_ctrl_c_after_an_export_ends_quietly(processes):
    port = free_port()
    with serving(lab_serve(port, "--processes", processes), port, stderr=subprocess.PIPE, text=True) as server:
        assert "download" in export(port)
        os.killpg(server.pid, signal.SIGINT)  # as a terminal does
        assert server.communicate(timeout=60)[1] == ""
    assert server.returncode == 0


def test_the_first_export_after_a_worker_died_works():
    port = free_port()
    without_path = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with serving(panel_serve(port), port, env=without_path) as server:
        assert "download" in export(port)
        (worker,) = (each for each in descendants(server) if "spawn_main" in " ".join(each.cmdline()))
        worker.kill()
        assert "download" in export(port)


@needs_signals
def test_show_opens_one_tab_at_an_address_that_is_admitted(tmp_path):
    port = free_port()
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o755)
    options = {"env": os.environ | {"BROWSER": str(browser)}, "stdout": subprocess.PIPE, "text": True}
    with serving(lab_serve(port, "--show", "--processes", "2"), port, **options) as server:
        opened = next(line for line in server.stdout if line.startswith("opened"))
    assert opened == f"opened http://localhost:{port}/app\n"
    assert "opened" not in server.stdout.read()


def test_a_login_in_front_of_panel_serve_keeps_its_own_redirect():
    port = free_port()
    with (
        serving([*panel_serve(port), "--basic-auth", "word", "--cookie-secret", "for this test"], port),
        fetch(f"http://localhost:{port}/?surface=trough") as page,
    ):
        assert page.url == f"http://localhost:{port}/login?next=%2F%3Fsurface%3Dtrough"
