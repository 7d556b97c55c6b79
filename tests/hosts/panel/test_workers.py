"""Real worker processes: how many there are, whom they serve, and when they end."""

import asyncio
import os
from contextlib import AsyncExitStack
from functools import partial

import psutil

from descentlab.experiment.experiment import Experiment
from descentlab.hosts.panel import workers
from descentlab.mathematics.running.tuning import tune
from descentlab.session.jobs.board import Jobs
from descentlab.tasks.pausable import finish


def test_heavy_work_has_a_process_for_each_core_and_light_work_passes_it_and_idle_ones_end(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0)

    async def lecture():
        async with AsyncExitStack() as stack:
            heavy = [await stack.enter_async_context(workers.borrow_worker(False)) for _ in range(2)]
            large_upload = asyncio.ensure_future(workers.in_worker(len, bytes(1_000_000)))
            pids = await asyncio.gather(*(worker(os.getpid) for worker in heavy), workers.in_worker(os.getpid))
            assert not large_upload.done()
        assert await large_upload == 1_000_000
        assert len({*pids, os.getpid()}) == 4
        while any(map(psutil.pid_exists, pids)):
            await asyncio.sleep(0.02)

    asyncio.run(asyncio.wait_for(lecture(), 120))


def test_a_worker_finds_what_the_server_would():
    experiment = Experiment.of({"formula": "x^2+3y^4", "method": "momentum", "steps": 50})
    work = partial(tune, experiment.objective, experiment.recipe(), experiment.start)
    found = asyncio.run(Jobs(workers.borrow_worker).result(work, 1, is_private=False, is_light=False))
    assert found.keys() == {"eta", "beta"}
    assert found == finish(work())
