"""`descent-lab list`."""

import click

from descentlab.experiment.catalogue import catalogue
from descentlab.experiment.course.folder import use_named_folder
from descentlab.mathematics.methods.rules import METHODS


@click.command("list")
def list_everything() -> None:
    """List the surfaces and the methods."""
    use_named_folder()
    formatter = click.HelpFormatter(max_width=110)
    with formatter.section("Surfaces"):
        formatter.write_dl([(name, entry.teaches) for name, entry in catalogue().items()])
    with formatter.section("Methods"):
        formatter.write_dl([(name, method.summary) for name, method in METHODS.items()])
    formatter.write_paragraph()
    formatter.write_text("Open the page with `descent-lab serve`, or see `descent-lab --help`.")
    click.echo(formatter.getvalue(), nl=False)
