import socket
import subprocess
import sys
from types import SimpleNamespace

import ifaddr
import pytest
from bokeh.server.util import check_allowlist

from descentlab import BadInput
from descentlab.hosts.panel.listening import plan


def adapters(monkeypatch, **addresses):
    found = [SimpleNamespace(nice_name=name, ips=[ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


def test_without_share_it_listens_on_this_computer_alone():
    listening = plan(5006, False, None, "", [])
    assert (listening.interface, listening.shared_urls) == ("127.0.0.1", ())
    assert listening.origins == ("localhost:5006", "127.0.0.1:5006")


def test_share_offers_the_real_network_first(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", docker0="192.0.2.1", wlan0="198.51.100.7")
    listening = plan(80, True, None, "", [])
    assert listening.shared_urls == ("http://198.51.100.7:80/app", "http://192.0.2.1:80/app")
    assert "198.51.100.7:80" in listening.origins
    assert "*" not in listening.origins


def test_share_without_a_network_says_so(monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1")
    with pytest.raises(BadInput, match="no network"):
        plan(5006, True, None, "", [])


@pytest.mark.parametrize(
    "virtual",
    [
        "Hyper-V Virtual Ethernet Adapter #2",  # WSL
        "VirtualBox Host-Only Ethernet Adapter",
        "VMware Virtual Ethernet Adapter for VMnet8",
        "TAP-Windows Adapter V9",
        "WireGuard Tunnel",
        "Cisco AnyConnect Secure Mobility Client Virtual Miniport Adapter for Windows x64",
    ],
)
@pytest.mark.parametrize("real", ["Intel(R) Wi-Fi 6 AX201 160MHz", "Microsoft Wi-Fi Direct Virtual Adapter"])
def test_on_windows_wifi_and_the_hotspot_come_before_virtual_adapters(monkeypatch, virtual, real):
    """There, ifaddr's `nice_name` is the driver's description."""
    adapters(monkeypatch, **{virtual: "192.0.2.1", "Bluetooth Device": "169.254.0.9", real: "198.51.100.7"})
    assert plan(80, True, None, "", []).shared_urls[0] == "http://198.51.100.7:80/app"


@pytest.mark.parametrize(
    ("written", "sent_by_browser"),
    [
        ("https://Lab.example.edu/lab", "lab.example.edu"),
        ("https://lab.example.edu:443", "lab.example.edu"),
        ("lab.example.edu:443", "lab.example.edu"),
        ("http://lab.example.edu", "lab.example.edu"),
        ("lab.example.edu", "lab.example.edu"),
        ("https://lab.example.edu:8443", "lab.example.edu:8443"),
        ("http://lab.example.edu:443", "lab.example.edu:443"),
        ("localhost:8080", "localhost:8080"),
        ("https://übung.example.edu", "xn--bung-zra.example.edu"),
    ],
)
def test_bokeh_admits_an_origin_as_people_write_it_and_no_other(written, sent_by_browser):
    listening = plan(5006, False, None, "lab/", [written])
    assert listening.prefix == "/lab"
    assert check_allowlist(sent_by_browser, listening.origins)
    assert not any(check_allowlist(other, listening.origins) for other in ("example.edu", "lab.example.edu:81"))


@pytest.mark.parametrize("origin", ["https://", "lab.example.edu:https", "http://[::1]:80", "a..b"])
def test_an_origin_that_names_no_site_is_refused(origin):
    with pytest.raises(BadInput, match="Write one such as"):
        plan(5006, False, None, "", [origin])


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "descentlab", "serve", "--port", str(taken.getsockname()[1])]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "--port" in done.stderr
