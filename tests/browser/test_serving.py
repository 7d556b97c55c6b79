"""`descent-lab serve` in its other forms, all on loopback."""

import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from harness import ROOT, chromium_path, free_port, lab_serve, program, serving
from playwright.sync_api import expect

pytestmark = pytest.mark.served_only


def test_share_shows_the_address_and_its_qr_code(visit):
    port = free_port()
    url = f"http://127.0.0.1:{port}/app"
    with serving(lab_serve(port, "--share", "--address", "127.0.0.1"), port, stdout=subprocess.PIPE) as server:
        tab = visit(url=url).press("Join")
        expect(tab.page.get_by_role("dialog")).to_contain_text(url)
        expect(tab.page.get_by_alt_text("QR code")).to_be_visible()
    printed = server.communicate()[0].decode()
    assert f"The class can open {url}" in printed
    assert printed.count("█") > 50


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_several_processes_open_any_link(visit):
    port = free_port()
    with serving(lab_serve(port, "--processes", "2"), port):
        for start in range(1, 5):
            tab = visit(f"?formula=x^2+y^2&start={start},0", url=f"http://localhost:{port}/app")
            expect(tab.readout).to_contain_text(f"f = {start**2:#.4g}")
            expect(tab.type("Learning rate η", "0.5").verdict).to_contain_text("in 1 step")
            assert tab.settings["start"] == f"{start},0"


def nginx(site, folder):
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    )
    return ["nginx", "-e", "stderr", "-c", str(folder / "nginx.conf")]


def documented_site(one, two, listen):
    (site,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text(encoding="utf-8"), re.S)
    return site.replace(":5001", f":{one}").replace(":5002", f":{two}").replace("listen 80", f"listen {listen}")


def test_the_documented_proxy_set_up_works(visit, tmp_path):
    program("nginx")
    front, one, two = free_port(), free_port(), free_port()
    proxy = nginx(documented_site(one, two, f"127.0.0.1:{front}"), tmp_path)
    options = "--prefix", "/lab", "--origin", f"http://localhost:{front}"
    with serving(lab_serve(one, *options), one), serving(lab_serve(two, *options), two), serving(proxy, front):
        tab = visit("?surface=saddle", url=f"http://localhost:{front}/lab/").type("Start y", "0")
        expect(tab.verdict).to_contain_text("saddle")
        assert (tab.settings["surface"], tab.settings["start"]) == ("saddle", "-2,0")
        assert tab.page.url.startswith(f"http://localhost:{front}/lab/app?")


def test_an_https_proxy_that_rewrites_host_works(browser, tmp_path):
    """The fault shows only on https's own port, so the browser is told that port 443 is one of ours on loopback."""
    program("nginx")
    front, back = free_port(), free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=lab.localhost -keyout key.pem -out site.pem"
    subprocess.run([program("openssl"), *certify.split()], cwd=tmp_path, check=True, capture_output=True)
    site = documented_site(back, back, f"127.0.0.1:{front} ssl; ssl_certificate site.pem; ssl_certificate_key key.pem")
    assert "Host $http_host" in site
    proxy = nginx(site.replace("Host $http_host", "Host $proxy_host"), tmp_path)
    rules = f"--host-resolver-rules=MAP lab.localhost:443 127.0.0.1:{front}"
    with (
        serving(lab_serve(back, "--prefix", "/lab", "--origin", "https://lab.localhost"), back),
        serving(proxy, front),
        browser.browser_type.launch(executable_path=chromium_path(browser.browser_type), args=[rules]) as chromium,
    ):
        page = chromium.new_page(ignore_https_errors=True)
        page.goto("https://lab.localhost/lab/?surface=ellipse")
        page.get_by_role("button", name="Momentum", exact=True).click()
        expect(page).to_have_url(re.compile(r"^https://lab\.localhost/lab/app\?.*surface=ellipse.*method=momentum"))


@pytest.mark.parametrize("left_out", ["Host", "Upgrade"])
def test_a_refused_connection_is_explained_at_once_and_nothing_is_promised(browser, address, tmp_path, left_out):
    """The server was not told its origin, and the proxy lacks one line."""
    program("nginx")
    front, back = free_port(), urlsplit(address).port
    site = re.sub(f"proxy_set_header {left_out} .*", "", documented_site(back, back, f"127.0.0.1:{front}"))
    with serving(nginx(site.replace("/lab/", "/"), tmp_path), front), browser.new_page() as page:
        page.goto(f"http://localhost:{front}/app")
        notice = page.locator(".notice")
        expect(notice).to_contain_text(f"--origin http://localhost:{front}")  # sooner than the page gives up waiting
        page.clock.install()
        page.get_by_role("button", name="Momentum", exact=True).click()
        page.clock.fast_forward("05:00")
        expect(notice).to_contain_text("Reload the page")
        expect(notice).not_to_contain_text("come back")


def test_a_cold_load_is_under_three_quarters_of_a_megabyte(visit):
    with serving(lab_serve(port := free_port(), "--prefix", "/lab"), port):
        page = visit(url=f"http://localhost:{port}/lab/app").press("Ellipse").page
        sizes = page.evaluate("performance.getEntries().map((entry) => entry.encodedBodySize ?? 0)")
    assert 300_000 < sum(sizes) < 750_000
