"""Descent Lab from Python."""

from collections.abc import Mapping
from typing import Any

from descentlab.experiment.links import read_run
from descentlab.experiment.results import Comparison, Result, results_of
from descentlab.experiment.settings import PER_RUN
from descentlab.experiment.sources import set_up
from descentlab.mathematics.arrays import finish
from descentlab.mathematics.method import Rule
from descentlab.pictures.scene import Scene, Sheet
from descentlab.pictures.sheets import draft
from descentlab.problems import BadInput


def run(link: str | None = None, /, *, tune: bool = False, **settings: Any) -> Result:
    """One run, such as `run(surface="ellipse", method="momentum", eta=0.05)`.

    A setting left out takes the value that the surface suggests. `link` is an address copied from the page, and
    settings override it. `tune` searches for the best η and β first.
    """
    experiment, _ = set_up(link, settings)
    if len(experiment.runs) > 1:
        raise BadInput("vs", "That is a comparison of several runs. Use descentlab.compare.")
    if tune:
        finish(experiment.tune())
    return finish(results_of(experiment))[0]


def compare(*runs: str | Rule | Mapping[str, Any], tune: bool = False, **settings: Any) -> Comparison:
    """Several runs from one start, such as `compare("gd", {"method": "momentum", "beta": 0.75}, surface="ellipse")`.

    Each run is a method, or that run's own settings. A link may stand in place of them all.
    """
    link = runs[0] if len(runs) == 1 and isinstance(runs[0], str) and "?" in runs[0] else None
    if runs and not link:
        first, *rest = (
            read_run(r) if isinstance(r, str) else r if isinstance(r, Mapping) else {"method": r} for r in runs
        )
        common = {name: settings.pop(name) for name in list(settings) if name in PER_RUN}
        settings |= {**common, **first, "vs": [{**common, **each} for each in rest]}
    experiment, _ = set_up(link, settings)
    if tune:
        finish(experiment.tune())
    return finish(results_of(experiment))


def view(name: str, link: str | None = None, /, **settings: Any) -> Sheet:
    """One of the page's views, such as `view("maps", surface="ellipse", method="momentum")`.

    Its numbers are in `findings`. Besides an experiment's settings it takes the viewing ones, such as `at`.
    """
    experiment, viewing = set_up(link, settings | {"view": name})
    scene = Scene(experiment, viewing, finish(experiment.descend()), viewing.at)
    return finish(draft(scene))
