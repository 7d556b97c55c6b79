"""Command-line options made from the settings' declarations, and the progress bar."""

import sys
from collections.abc import Mapping
from time import perf_counter

import click

from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.parameter_types import Setting, Switch
from descentlab.tasks.pausable import T, Task, finish

_QUIET_SECONDS = 0.4


def options_for(settings: Mapping[str, Setting]) -> list[click.Parameter]:
    """Values stay text here, so that one reader serves links and the command line."""
    return [
        click.Option(
            [*dict.fromkeys([f"--{name.replace('_', '-')}", f"--{name}"]), name],
            metavar="VALUE",
            help=f"{setting.doc} Takes {setting.accepts}.",
            **({"is_flag": False, "flag_value": "true"} if isinstance(setting, Switch) else {}),  # type: ignore[arg-type]
        )
        for name, setting in settings.items()
    ]


def experiment_options() -> list[click.Parameter]:
    return [
        click.Argument(["link"], required=False),
        *options_for(SETTINGS),
        click.Option(
            ["--vs"],
            multiple=True,
            metavar="RUN",
            callback=lambda context, option, runs: runs or None,
            help="Another run to compare, such as momentum,eta=0.05,beta=0.75. May be repeated.",
        ),
        click.Option(["--tune"], is_flag=True, help="First search for each run's best η and β."),
    ]


def with_progress(work: Task[T], label: str) -> T:
    """Finish the work, with a bar if it is slow and someone is watching."""
    if not sys.stderr.isatty():
        return finish(work)
    from rich.console import Console
    from rich.progress import Progress

    quiet_until = perf_counter() + _QUIET_SECONDS
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task(label, total=1, visible=False)
        return finish(work, lambda done: progress.update(bar, completed=done, visible=perf_counter() > quiet_until))
