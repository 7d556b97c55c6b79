"""`descent-lab export`."""

import click


@click.command()
def export() -> None:
    """Save an experiment as a file."""
