"""Worker processes, for library calls that cannot pause: reading a large table, drawing a figure."""

import asyncio
import os
import site
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing import get_context
from typing import Any

from descentlab.locations import IMPORT_ROOT
from descentlab.mathematics.arrays import T
from descentlab.politeness import politely


async def in_worker(function: Callable[..., T], *arguments: Any) -> T:
    """The function should live below the page layer, or the worker has to load Panel to find it."""
    try:
        return await asyncio.wrap_future(_pool().submit(politely, function, *arguments))
    except BrokenProcessPool:
        _pool.cache_clear()
        raise


@cache
def _pool() -> ProcessPoolExecutor:
    # `panel serve app` puts the package on the path only while main.py runs, so a worker must be told where it is.
    workers = min(4, os.cpu_count() or 1)
    return ProcessPoolExecutor(workers, get_context("spawn"), site.addsitedir, (str(IMPORT_ROOT),))
