"""The kinds of file. The page, the command line and Python all export through this table."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from descentlab.experiment.data import Sample
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.records import as_csv, as_json
from descentlab.experiment.results import results_of
from descentlab.experiment.saved import with_rows, with_table
from descentlab.experiment.viewing import Viewing
from descentlab.mathematics.arrays import finish
from descentlab.pictures.exports.snippet import snippet
from descentlab.pictures.exports.subject import Subject


class Kind(NamedTuple):
    write: Callable[[Subject], bytes]
    lists_iterates: bool = False  # so its size grows with the runs


# matplotlib and Jinja are slow to import, so each waits until a file needs it.
def _figure(subject: Subject, kind: str) -> bytes:
    from descentlab.pictures.exports.figure import still

    return still(subject, kind)


def _gif(subject: Subject) -> bytes:
    from descentlab.pictures.exports.animation import gif

    return gif(subject)


def _html(subject: Subject) -> bytes:
    from descentlab.pictures.exports.replay import replay

    return replay(subject)


KINDS = {
    "png": Kind(partial(_figure, kind="png")),
    "pdf": Kind(partial(_figure, kind="pdf")),
    "svg": Kind(partial(_figure, kind="svg")),
    "gif": Kind(_gif),
    "html": Kind(_html),
    "csv": Kind(lambda it: as_csv(it.comparison, with_link=True).encode(), lists_iterates=True),
    "json": Kind(lambda it: as_json(it.comparison).encode(), lists_iterates=True),
    "py": Kind(snippet),
}


def export(experiment: Experiment, looks: Mapping[str, Any], kind: str) -> bytes:
    return KINDS[kind].write(Subject.of(finish(results_of(experiment)), Viewing(), looks))


def export_stated(stated: dict[str, Any], sample: Sample | None, looks: Mapping[str, Any], kind: str) -> bytes:
    """For a worker process, which is sent settings: they are far smaller than the runs, and make the same ones."""
    return export(Experiment.of(with_table(with_rows(stated, sample))), looks, kind)
