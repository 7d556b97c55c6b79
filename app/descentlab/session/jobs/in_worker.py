"""A worker's side of a job. It is asked for one stretch of work at a time, so a job stops when the asking does."""

import pickle
from collections.abc import Generator
from time import perf_counter
from typing import Any, NamedTuple

from descentlab.session.jobs.by_value import as_bytes


class Report(NamedTuple):
    progress: float = 0.0
    drafts: int = 0  # how many there have been in all
    draft: tuple[Any, ...] = ()  # the latest, alone in a tuple
    result: tuple[Any, ...] = ()  # likewise

    def after(self, work: Generator[Any, None, Any]) -> "Report":
        """One more piece of the work."""
        try:
            item = next(work)
        except StopIteration as done:
            return Report(1.0, self.drafts, result=(done.value,))
        if isinstance(item, float | int):
            return self._replace(progress=float(item))
        return self._replace(drafts=self.drafts + 1, draft=(item,))


_under_way: dict[int, tuple[Generator[Any, None, Any], Report]] = {}


def begin(job: int, work: bytes) -> None:
    _under_way[job] = pickle.loads(work)(), Report()


def advance(job: int, seconds: float) -> bytes:
    """A `Report`, with a draft only if that is new."""
    (work, report), deadline = _under_way.pop(job), perf_counter() + seconds
    while not (report := report.after(work)).result:
        if perf_counter() > deadline:
            _under_way[job] = work, report._replace(draft=())
            break
    return as_bytes(report)


def drop(job: int) -> None:
    _under_way.pop(job, None)
