"""Taking an experiment away."""

import asyncio
from functools import partial
from typing import Any

from descentlab.pictures.export_limits import NEED_MATPLOTLIB, is_left_to_command_line
from descentlab.problems import BadInput
from descentlab.session.actions.registry import action
from descentlab.session.messages import Parts
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish


@action
async def export(session: Session, kind: str, **layout: Any) -> Parts:
    from descentlab.pictures.exports import LOOKS, downloads  # which a first click does without
    from descentlab.pictures.exports.command import export_command

    experiment = session.experiment
    if session.is_covered:
        raise BadInput("export", "The file would give the lesson's answer away. Press Reveal first.")
    if session.is_exporting:  # so that one visitor cannot fill the queue that all share
        raise BadInput("export", "One file is still under way. Wait for it, then ask again.")
    downloads.check_size(session.runs, kind)
    looks: dict[str, Any] = {name: text for name, text in session.viewing.stated().items() if name in LOOKS}
    looks |= {"at": session.playhead, **layout}
    name = f"{experiment.surface}-{'-'.join(dict.fromkeys(run.method.name for run in experiment.runs))}.{kind}"
    is_still = kind in NEED_MATPLOTLIB and not session.has_matplotlib
    if is_left_to_command_line(kind, session.has_matplotlib):
        text, advice = export_command(experiment, looks | {"bounds": session.viewing.bounds}, name)
        return {"command": {"text": text, "advice": advice}}
    session.is_exporting = True
    try:
        if session.runs_own_code:
            content, caveats = await asyncio.to_thread(finish, downloads.download(experiment.copy(), looks, kind))
        else:
            rows = experiment.loaded.sample if (is_private := experiment.loaded.shows_own) else None
            work = partial(downloads.download_stated, experiment.stated(), rows, looks, kind, is_still)
            content, caveats = await (
                session.jobs.result(work, id(session), is_private, downloads.is_light(session.runs, kind))
                if session.jobs
                else session.in_worker(downloads.whole, work)
            )
    finally:
        session.is_exporting = False
    return {"download": {"name": name, "content": content, "caveats": caveats, "isStill": is_still}}
