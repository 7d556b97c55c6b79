"""`descent-lab run`."""

from typing import Any

import click

from descentlab.experiment.results import results_of
from descentlab.experiment.storage.records import as_csv, as_json, as_text
from descentlab.experiment.storage.sources import set_up
from descentlab.hosts.cli.options import experiment_options, with_progress

_WRITERS = {"text": as_text, "csv": as_csv, "json": as_json}


@click.command(params=experiment_options())
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_WRITERS), case_sensitive=False),
    default="text",
    show_default=True,
    help="What to print.",
)
def run(link: str | None, tune: bool, form: str, **settings: Any) -> None:
    """Run an experiment and print the result.

    LINK is an address copied from the page or an exported .json file; nothing is fetched, and options override it.
    A setting left out takes the value that the surface suggests for the method.

    \b
    descent-lab run --surface ellipse --method momentum --eta 0.05 --start=-2,1.8
    descent-lab run --formula 'x^4 + y^2' --vs adam --vs newton --format json
    """
    experiment, _ = set_up(link, settings)
    if tune:
        with_progress(experiment.tune(), "Tuning")
    click.echo(_WRITERS[form](with_progress(results_of(experiment), "Running")), nl=False)
