"""Worker processes, for library calls that cannot pause: reading a large table, drawing a figure."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing import get_context
from typing import Any

from descentlab.hosts.panel.worker_setup import set_up_worker
from descentlab.locations import IMPORT_ROOT
from descentlab.tasks.pausable import T


async def in_worker(function: Callable[..., T], *arguments: Any) -> T:
    """The function should live below the hosts, or the worker has to load Panel to find it.

    One worker's death breaks the pool for everyone, so a call that meets a broken pool gets one more try in a new one.
    """
    try:
        return await _submit(function, *arguments)
    except BrokenProcessPool:
        return await _submit(function, *arguments)


async def _submit(function: Callable[..., T], *arguments: Any) -> T:
    # A new worker copies the path, and `panel serve app` has the package on it only while main.py runs.
    if str(IMPORT_ROOT) not in sys.path:
        sys.path.insert(0, str(IMPORT_ROOT))
    pool = _pool()
    try:
        return await asyncio.wrap_future(pool.submit(function, *arguments))
    except BrokenProcessPool:
        if pool is _pool():  # unless another call has replaced it already
            _pool.cache_clear()
        raise


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(min(4, os.cpu_count() or 1), get_context("spawn"), set_up_worker)
