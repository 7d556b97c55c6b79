"""Where the server listens, and whose pages may talk to it."""

import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

import ifaddr

from descentlab.problems import BadInput, quoted

# Adapters that lead to virtual machines, containers or a VPN: Unix's short names, then words in Windows' descriptions.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vbox|vmnet|lx[cd]br|podman|utun|tun|tap|wg|zt)"
    r"|hyper-v|virtualbox|vmware|vpn|tunnel|wintun|tailscale|zerotier|anyconnect|pangp|fortinet|loopback",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Listening:
    interface: str
    port: int
    prefix: str
    origins: tuple[str, ...]
    own_url: str
    shared_urls: tuple[str, ...]  # the likeliest first


def plan(port: int, share: bool, address: str | None, prefix: str, origins: Sequence[str]) -> Listening:
    if address and not share:
        raise BadInput("address", "It says where to share the page, so add --share, or leave it out.")
    hosts = [_checked(address)] if address else network_addresses() if share else []
    if share and not hosts:
        raise BadInput("share", "This computer is on no network. Join the room's Wi-Fi or start a hotspot first.")
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    name = socket.gethostname().lower()
    names = ["localhost", "127.0.0.1", *hosts, *([name, f"{name}.local"] if share else [])]
    return Listening(
        interface=address or ("0.0.0.0" if share else "127.0.0.1"),
        port=port,
        prefix=prefix,
        origins=(*(f"{host}:{port}" for host in names), *map(_host_and_port, origins)),
        own_url=f"http://{address or 'localhost'}:{port}{prefix}/app",
        shared_urls=tuple(f"http://{host}:{port}{prefix}/app" for host in hosts),
    )


def network_addresses() -> list[str]:
    """This computer's own IPv4 addresses, the likeliest to reach the class first. Nothing is sent to find them."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), address.is_link_local, str(address))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if each.is_IPv4 and not (address := ip_address(str(each.ip))).is_loopback
    ]
    return [address for *_, address in sorted(found)]


def _checked(address: str) -> str:
    try:
        return str(IPv4Address(address))
    except ValueError:
        raise BadInput("address", f"{quoted(address)} is not an IPv4 address of this computer.") from None


def _host_and_port(origin: str) -> str:
    """As Bokeh will look it up. A browser leaves out the scheme's usual port, and Bokeh then adds 80, even to https."""
    try:
        parts = urlsplit(origin if "//" in origin else f"//{origin}")
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or ":" in host:
        raise BadInput("origin", f"{quoted(origin)} is not a site's name. Write one such as https://lab.example.edu.")
    return f"{host}:{80 if port is None or (port == 443 and parts.scheme != 'http') else port}"
