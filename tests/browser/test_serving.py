"""`descent-lab serve` in its other forms, all on loopback."""

import re
import shutil
import subprocess
import sys

import pytest
from harness import ROOT, free_port, serving
from playwright.sync_api import expect


def serve(port, *options):
    return [sys.executable, "-m", "descentlab", "serve", "--port", str(port), *options]


def test_share_shows_the_address_and_its_qr_code(visit):
    port = free_port()
    url = f"http://127.0.0.1:{port}/app"
    with serving(serve(port, "--share", "--address", "127.0.0.1"), port, stdout=subprocess.PIPE) as server:
        tab = visit(url=url).press("Join")
        expect(tab.page.get_by_role("dialog")).to_contain_text(url)
        expect(tab.page.get_by_alt_text("QR code")).to_be_visible()
    printed = server.communicate()[0].decode()
    assert f"The class can open {url}" in printed
    assert printed.count("█") > 50


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_several_processes_open_any_link(visit):
    port = free_port()
    with serving(serve(port, "--processes", "2"), port):
        for start in range(1, 5):
            tab = visit(f"?formula=x^2+y^2&start={start},0", url=f"http://localhost:{port}/app")
            expect(tab.readout).to_contain_text(f"f = {start**2:#.4g}")
            expect(tab.type("Learning rate η", "0.5").verdict).to_contain_text("in 1 step")
            assert tab.settings["start"] == f"{start},0"


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx on PATH")
def test_the_documented_proxy_set_up_works(visit, tmp_path):
    front, one, two = free_port(), free_port(), free_port()
    (site,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text(encoding="utf-8"), re.S)
    site = (
        site.replace(":5001", f":{one}").replace(":5002", f":{two}").replace("listen 80", f"listen 127.0.0.1:{front}")
    )
    scratch = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    )
    options = "--prefix", "/lab", "--origin", f"http://localhost:{front}"
    nginx = ["nginx", "-e", "stderr", "-c", str(tmp_path / "nginx.conf")]
    with serving(serve(one, *options), one), serving(serve(two, *options), two), serving(nginx, front):
        tab = visit("?surface=saddle", url=f"http://localhost:{front}/lab/app").type("Start y", "0")
        expect(tab.verdict).to_contain_text("stalls on a saddle")
        assert tab.settings["start"] == "-2,0"
        assert tab.page.url.startswith(f"http://localhost:{front}/lab/app?")
