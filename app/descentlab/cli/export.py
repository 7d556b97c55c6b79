"""`descent-lab export`."""

from typing import Any

import click

from descentlab.cli.options import experiment_options, options_for, with_progress
from descentlab.experiment.results import results_of
from descentlab.experiment.sources import set_up
from descentlab.pictures.exports import KINDS, LOOKS, Subject, destination, read_looks, save

_OUTPUT = click.Option(
    ["--output", "-o", "outputs"],
    multiple=True,
    required=True,
    metavar="FILE",
    help=f"The file to write: {', '.join(f'.{kind}' for kind in KINDS)}. May be repeated.",
)


@click.command(params=[_OUTPUT, *options_for(LOOKS), *experiment_options()])
def export(link: str | None, tune: bool, outputs: tuple[str, ...], **settings: Any) -> None:
    """Save an experiment as a figure, an animation, a replay, its numbers or code.

    The kind of file follows the extension. LINK is an address copied from the page or an exported .json file;
    nothing is fetched, and options override it.

    \b
    descent-lab export --surface ellipse --output zigzag.svg
    descent-lab export --surface rosenbrock --vs momentum --theme dark -o race.gif -o race.json
    """
    paths = [destination(output) for output in outputs]
    looks = read_looks({name: settings.pop(name) for name in LOOKS})
    experiment, viewing = set_up(link, settings)
    if tune:
        with_progress(experiment.tune(), "Tuning")
    subject = Subject.of(with_progress(results_of(experiment), "Running"), viewing, looks)
    for path in paths:
        click.echo(f"Wrote {click.format_filename(save(subject, path))}")
