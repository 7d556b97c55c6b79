"""Taking an experiment away."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from descentlab.hosts.panel.workers import in_worker
from descentlab.pictures.exports import LOOKS, downloads
from descentlab.problems import BadInput
from descentlab.session.actions.registry import action
from descentlab.session.session import Session

_busy: set[Session] = set()


@action
async def export(session: Session, kind: str, **layout: Any) -> dict[str, Any]:
    experiment = session.experiment
    if session.is_covered:
        raise BadInput("export", "The file would give the lesson's answer away. Press Reveal first.")
    downloads.check_size(session.runs, kind)
    looks: dict[str, Any] = {name: text for name, text in session.viewing.stated().items() if name in LOOKS}
    looks |= {"at": session.playhead, **layout}
    name = f"{experiment.surface}-{'-'.join(dict.fromkeys(run.method.name for run in experiment.runs))}.{kind}"
    with _one_at_a_time(session):
        if any(run.method.is_own for run in experiment.runs):  # in a notebook, whose functions no worker can reach
            content, caveats = await asyncio.to_thread(downloads.download, experiment.copy(), looks, kind)
        else:
            settings = experiment.stated(), experiment.loaded.sample
            content, caveats = await in_worker(downloads.download_stated, *settings, looks, kind)
    return {"download": {"name": name, "content": np.frombuffer(content, np.uint8), "caveats": caveats}}


@contextmanager
def _one_at_a_time(session: Session) -> Iterator[None]:
    """So that one visitor cannot fill the queue that all share."""
    if session in _busy:
        raise BadInput("export", "One file is still under way. Wait for it, then ask again.")
    _busy.add(session)
    try:
        yield
    finally:
        _busy.discard(session)
