"""Worker processes: one for each core for heavy work, and one more that only ever gets light work."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import lru_cache
from multiprocessing import get_context
from typing import Any

from descentlab.hosts.panel.worker_setup import set_up_worker
from descentlab.locations import IMPORT_ROOT
from descentlab.session.jobs.by_value import size_of
from descentlab.session.worker import Worker
from descentlab.tasks.pausable import T

IDLE_SECONDS = 30
_MOST_LIGHT_BYTES = 500_000  # of a call's arguments, such as an upload
_LIGHT_NICENESS, _HEAVY_NICENESS = 2, 10


class _Pool:
    """Each worker is an executor of its own, so that a task's stretches all reach the process that holds it."""

    def __init__(self, size: int, niceness: int) -> None:
        self._room, self._niceness = asyncio.Semaphore(size), niceness
        self._idle: dict[ProcessPoolExecutor, asyncio.TimerHandle] = {}

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Worker]:
        """The process starts with the first call that is made of it."""
        loop = asyncio.get_running_loop()

        def call(function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
            # A new worker copies the path, and `panel serve app` has the package on it only while main.py runs.
            if str(IMPORT_ROOT) not in sys.path:
                sys.path.insert(0, str(IMPORT_ROOT))
            return loop.run_in_executor(executor, function, *arguments)

        async with self._room:
            executor, is_usable = self._take(), True
            try:
                yield call
            except (BrokenExecutor, asyncio.CancelledError):  # it is dead, or still busy
                is_usable = False
                raise
            finally:
                if is_usable:
                    self._idle[executor] = loop.call_later(IDLE_SECONDS, self._dismiss, executor)
                else:
                    for each in (executor, *self._idle):  # what killed one may have killed them all
                        self._dismiss(each)

    def _take(self) -> ProcessPoolExecutor:
        if not self._idle:
            return ProcessPoolExecutor(1, get_context("spawn"), set_up_worker, (self._niceness,))
        executor, dismissal = self._idle.popitem()
        dismissal.cancel()
        return executor

    def _dismiss(self, executor: ProcessPoolExecutor) -> None:
        self._idle.pop(executor, None)
        executor.shutdown(wait=False)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@lru_cache(maxsize=2)
def _pool(loop: asyncio.AbstractEventLoop, is_light: bool) -> _Pool:
    return _Pool(1, _LIGHT_NICENESS) if is_light else _Pool(cores(), _HEAVY_NICENESS)


def borrow_worker(is_light: bool) -> AbstractAsyncContextManager[Worker]:
    return _pool(asyncio.get_running_loop(), is_light).borrow()


async def in_worker(function: Callable[..., T], *arguments: Any) -> T:
    """The function should live below the hosts, or the worker has to load Panel to find it."""

    async def attempt() -> T:
        async with borrow_worker(size_of(arguments) <= _MOST_LIGHT_BYTES) as worker:
            return await worker(function, *arguments)

    try:
        return await attempt()
    except BrokenExecutor:  # the worker may have died long before
        return await attempt()
