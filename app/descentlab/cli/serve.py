"""`descent-lab serve`."""

import click

from descentlab.problems import BadInput


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=5006, show_default=True, help="The port to listen on.")
@click.option("--show", is_flag=True, help="Open the page in a browser.")
def serve(port: int, show: bool) -> None:
    """Serve the page, on this computer only."""
    from descentlab.page.server import start  # loading Panel takes a second, which other commands need not wait

    try:
        start(port, show, lambda: click.echo(f"Descent Lab is at http://localhost:{port}/app  (Ctrl+C stops it)"))
    except OSError as error:
        raise BadInput("port", f"Cannot listen on {port}: {error.strerror}. Choose another with --port.") from None
