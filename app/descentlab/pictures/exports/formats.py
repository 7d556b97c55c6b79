"""The kinds of file. The page, the command line and Python all export through this table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from descentlab.experiment.storage.records import as_csv, as_json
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
