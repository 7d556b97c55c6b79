"""The `descent-lab` command."""

import gc
import sys
from importlib import import_module

import click

from descentlab.problems import BadInput, quoted, suggestion

_MODULES = {"serve": "serve", "site": "site", "run": "run", "export": "export", "check": "check", "list": "listing"}


class _Commands(click.Group):
    """Only the command that is asked for is loaded."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_MODULES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _MODULES:
            raise click.UsageError(f"No such command {quoted(cmd_name)}. {suggestion(cmd_name, _MODULES)}")
        return _loaded(cmd_name)


def _loaded(name: str) -> click.Command:
    gc.disable()  # importing makes no garbage, and looking for some would take a tenth of a short run
    module = import_module(f"{__name__}.{_MODULES[name]}")
    gc.freeze()
    gc.enable()
    [found] = (each for each in vars(module).values() if isinstance(each, click.Command) and each.name == name)
    return found


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="descent-lab")
@click.pass_context
def command(context: click.Context) -> None:
    """See how gradient descent works. With no command, lists the surfaces and methods."""
    if not context.invoked_subcommand:
        context.invoke(_loaded("list"))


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
        from descentlab.experiment.settings.declarations import usual_name

        if isinstance(problem, click.NoSuchOption) and (meant := usual_name(problem.option_name)):
            problem = click.UsageError(f"No such option '{problem.option_name}'. Did you mean '--{meant}'?")
        click.echo(" ".join(problem.format_message().split()), err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
