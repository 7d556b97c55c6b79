"""`descent-lab site`."""

import os
from pathlib import Path

import click

from descentlab.experiment.course.folder import VARIABLE, use_folder
from descentlab.hosts.cli.course_warnings import warn_about_course
from descentlab.problems import BadInput, quoted

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--course", type=_FOLDER, metavar="FOLDER", help="Your own lesson and surface files, to publish with it.")
@click.option("--runtime", type=_FOLDER, metavar="DIR", help="An unpacked Pyodide, in place of the one from npm.")
def site(out: Path, course: Path | None, runtime: Path | None) -> None:
    """Write the lab as a folder that any file server can host. It runs in each visitor's browser.

    OUT is a new or empty folder, or a site that this command wrote.
    """
    from descentlab.hosts.site.build import build  # which loads Bokeh

    os.environ.pop(VARIABLE, None)  # nothing is published that was not asked for
    if course:
        use_folder(course)
        warn_about_course()
    try:
        size = build(out, course, runtime, lambda words: click.echo(words, err=True))
    except OSError as error:
        raise BadInput("site", f"Cannot use {quoted(error.filename or out)}: {error.strerror}.") from None
    folder = click.format_filename(out)
    click.echo(f"Wrote {folder} ({size / 1e6:.0f} MB). Upload it whole, or try it on this computer:")
    click.echo(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
