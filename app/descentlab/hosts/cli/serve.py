"""`descent-lab serve`."""

import sys
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

import click

from descentlab.experiment.course.folder import use_folder
from descentlab.hosts.cli.course_warnings import warn_about_course
from descentlab.problems import BadInput

if TYPE_CHECKING:
    from descentlab.hosts.panel.listening import Listening


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--course", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The same as FOLDER.")
@click.option("--port", type=click.IntRange(1, 65535), default=5006, show_default=True, help="The port to listen on.")
@click.option("--show", is_flag=True, help="Open the page in a browser.")
@click.option("--share", is_flag=True, help="Open the page to the local network, and show its address as a QR code.")
@click.option("--address", metavar="IP", help="With --share: listen on this one of the computer's addresses alone.")
@click.option("--processes", type=click.IntRange(1, 64), default=1, show_default=True, help="Server processes.")
@click.option("--prefix", default="", metavar="PATH", help="Behind a proxy: the path that the page is served under.")
@click.option("--origin", multiple=True, metavar="URL", help="Behind a proxy: the site that visitors open.")
def serve(
    folder: Path | None,
    course: Path | None,
    port: int,
    show: bool,
    share: bool,
    address: str | None,
    processes: int,
    prefix: str,
    origin: tuple[str, ...],
) -> None:
    """Serve the page, to this computer alone unless shared.

    FOLDER holds your own lesson and surface files.
    """
    # Loading Panel takes a second, which the other commands need not wait.
    from descentlab.hosts.panel.listening import plan
    from descentlab.hosts.panel.server import start

    if processes > 1 and sys.platform == "win32":
        raise BadInput("processes", "Windows runs one. Start several copies on different ports behind a proxy.")
    if folder and course:
        raise BadInput("course", "Give the folder once, either by itself or after --course.")
    if folder := folder or course:
        use_folder(folder)
        warn_about_course()
    listening = plan(port, share, address, prefix, origin)
    try:
        start(listening, processes, lambda: _announce(listening, show))
    except OSError as error:
        where = f"{listening.interface}:{port}"
        raise BadInput("port", f"Cannot listen on {where}: {error.strerror}. Choose another with --port.") from None


def _announce(listening: "Listening", show: bool) -> None:
    import segno

    if listening.shared_urls:
        first, *others = listening.shared_urls
        segno.make_qr(first).terminal(compact=True)
        click.echo(f"The class can open {first}" + "".join(f"\n  or, on another network, {url}" for url in others))
    click.echo(f"Descent Lab is at {listening.own_url}  (Ctrl+C stops it)")
    if show:  # Panel would open a tab for each process, and when sharing at 0.0.0.0, which is refused
        webbrowser.open(listening.own_url, new=2)
