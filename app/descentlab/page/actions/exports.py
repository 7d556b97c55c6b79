"""Taking an experiment away, and bringing one back."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from descentlab.experiment.saved import read_saved
from descentlab.mathematics.own_rules import is_own
from descentlab.page.actions.registry import action
from descentlab.page.visit import Visit
from descentlab.page.workers import in_worker
from descentlab.pictures import exports
from descentlab.problems import BadInput

MOST_ITERATES = 250_000  # about 35 MB of JSON; a larger message would hold up everyone on the server
_busy: set[Visit] = set()


@action
async def export(visit: Visit, kind: str, **layout: Any) -> dict[str, Any]:
    experiment = visit.experiment
    if exports.KINDS[kind].lists_iterates and (count := sum(run.steps for run in visit.runs)) > MOST_ITERATES:
        mend = "Take fewer steps, or copy the link and give it to descent-lab export."
        raise BadInput(
            "export", f"These runs have {count:,} steps, and the page lists at most {MOST_ITERATES:,}. {mend}"
        )
    looks: dict[str, Any] = {name: text for name, text in visit.viewing.stated().items() if name in exports.LOOKS}
    looks |= {"at": visit.playhead, **layout}
    name = f"{experiment.surface}-{'-'.join(dict.fromkeys(run.method.name for run in experiment.runs))}.{kind}"
    with _one_at_a_time(visit):
        if any(is_own(run.method) for run in experiment.runs):  # in a notebook, whose functions no worker can reach
            content = await asyncio.to_thread(exports.export, experiment.copy(), looks, kind)
        else:
            content = await in_worker(exports.export_stated, experiment.stated(), experiment.place.sample, looks, kind)
    return {"download": {"name": name, "content": np.frombuffer(content, np.uint8)}}


@action
async def open_saved(visit: Visit, text: str) -> None:
    with _one_at_a_time(visit):
        given = await in_worker(read_saved, text)
    visit.open("", **given, theme=visit.viewing.theme, present=visit.viewing.present)


@contextmanager
def _one_at_a_time(visit: Visit) -> Iterator[None]:
    """So that one visitor cannot fill the queue that all share."""
    if visit in _busy:
        raise BadInput("export", "One file is still under way. Wait for it, then ask again.")
    _busy.add(visit)
    try:
        yield
    finally:
        _busy.discard(visit)
