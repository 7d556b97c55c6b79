import socket
import subprocess
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from descentlab import BadInput
from descentlab.page.listening import plan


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


def test_a_proxy_is_named_as_people_write_it():
    listening = plan(5006, False, None, "lab/", ["https://Lab.example.edu/lab", "localhost:8080"])
    assert (listening.prefix, listening.origins[2:]) == ("/lab", ("lab.example.edu:443", "localhost:8080"))


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "descentlab", "serve", "--port", str(taken.getsockname()[1])]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "--port" in done.stderr
