"""The `descent-lab` command."""

import sys

import click

from descentlab.experiment.settings.declarations import usual_name
from descentlab.hosts.cli.check import check
from descentlab.hosts.cli.export import export
from descentlab.hosts.cli.listing import list_everything
from descentlab.hosts.cli.run import run
from descentlab.hosts.cli.serve import serve
from descentlab.hosts.cli.site import site
from descentlab.problems import BadInput


@click.group(
    invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="descent-lab")
@click.pass_context
def command(context: click.Context) -> None:
    """See how gradient descent works. With no command, lists the surfaces and methods."""
    if not context.invoked_subcommand:
        context.invoke(list_everything)


for each in (serve, site, run, export, check, list_everything):
    command.add_command(each)


def main() -> None:
    """Bad input of any kind is one line on standard error, and exit status 2."""
    for stream in (sys.stdout, sys.stderr):  # a Windows pipe would refuse η, and any stream an undecodable file name
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        command(prog_name="descent-lab", standalone_mode=False)
    except BadInput as problem:
        click.echo(problem, err=True)
        sys.exit(2)
    except click.ClickException as problem:
        if isinstance(problem, click.NoSuchOption) and (meant := usual_name(problem.option_name)):
            problem = click.UsageError(f"No such option '{problem.option_name}'. Did you mean '--{meant}'?")
        click.echo(" ".join(problem.format_message().split()), err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
