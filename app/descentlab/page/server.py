"""The server behind `descent-lab serve`."""

from collections.abc import Callable

from panel.io.server import get_server

from descentlab.page.lab import lab_for_request


def start(port: int, show: bool, announce: Callable[[], None]) -> None:
    server = get_server(
        {"app": lab_for_request},
        port=port,
        address="127.0.0.1",
        websocket_origin=[f"localhost:{port}", f"127.0.0.1:{port}"],
        title="Descent Lab",
        location=False,
        show=show,
    )
    announce()
    server.run_until_shutdown()
