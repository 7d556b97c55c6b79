"""`descent-lab export`."""

import sys
from typing import Any

import click

from descentlab.api import Origin, verified
from descentlab.experiment.results import results_of
from descentlab.experiment.storage.agreement import TOLERANCE
from descentlab.experiment.storage.sources import set_up
from descentlab.hosts.cli.options import experiment_options, options_for, with_progress
from descentlab.pictures.exports import KINDS, LOOKS, Subject, caveats, destination, kind_of, read_looks, save

_OUTPUT = click.Option(
    ["--output", "-o", "outputs"],
    multiple=True,
    metavar="FILE",
    help=f"The file to write: {', '.join(f'.{kind}' for kind in KINDS)}. May be repeated.",
)
_VERIFY = click.Option(
    ["--verify"],
    is_flag=True,
    help=f"Run an exported .json file again, and say whether its numbers agree to within {TOLERANCE:g}. "
    "If they do not, the exit status is 1. No output is needed.",
)


@click.command(params=[_OUTPUT, _VERIFY, *options_for(LOOKS), *experiment_options()])
def export(link: str | None, tune: bool, verify: bool, outputs: tuple[str, ...], **settings: Any) -> None:
    """Save an experiment as a figure, an animation, a replay, its numbers or code.

    The kind of file follows the extension. LINK is an address copied from the page or an exported .json file;
    nothing is fetched, and options override it.

    \b
    descent-lab export --surface ellipse --output zigzag.svg
    descent-lab export --surface rosenbrock --vs momentum --theme dark -o race.gif -o race.json
    descent-lab export hand-in.json --verify
    """
    if not (outputs or verify):
        raise click.MissingParameter(param=_OUTPUT)
    looks = read_looks({name: settings.pop(name) for name in LOOKS})
    experiment, viewing = set_up(link, settings)
    origin = Origin.of(link, settings, tune)
    paths = [destination(output, experiment, origin.files) for output in outputs]
    if settings["data"] is not None and experiment.loaded.sample and experiment.loaded.shows_own:
        click.echo(experiment.loaded.sample.what_was_read)
    if tune:
        with_progress(experiment.tune(), "Tuning")
    subject = Subject.of(with_progress(results_of(experiment), "Running"), viewing, looks)
    found = verified(subject.comparison, origin) if verify else None
    for caveat in dict.fromkeys(caveat for path in paths for caveat in caveats(subject, kind_of(path))):
        click.echo(caveat, err=True)
    for path in paths:
        click.echo(f"Wrote {click.format_filename(save(subject, path))}")
    if found is not None:
        click.echo(found)
        sys.exit(0 if found else 1)
