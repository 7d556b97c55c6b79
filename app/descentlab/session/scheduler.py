"""Sharing one event loop between quick requests and long work.

Threads would not help: a thread that computes holds the interpreter for 5 ms at a time, and a request needs it back
many times over. So long work pauses often, and only one visitor's runs between two looks at the network.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import perf_counter
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

SPARE_SHARE = 0.15  # of the event loop's time

_Queues: TypeAlias = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]
_for_slices: _Queues = WeakKeyDictionary()
_for_spare_time: _Queues = WeakKeyDictionary()


class Pace(NamedTuple):
    """The defaults suit a server."""

    at_once_seconds: float = 0.01  # work this short is finished before anything else is looked at
    slice_seconds: float = 0.002
    loop_passes: int = 12  # enough for a waiting message to be read, handled and answered


@asynccontextmanager
async def time_slice(pace: Pace) -> AsyncIterator[None]:
    """Wait behind other long work, and behind every quick request."""
    async with _for_slices.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        for _ in range(pace.loop_passes):
            await asyncio.sleep(0)
        yield


@asynccontextmanager
async def spare_time() -> AsyncIterator[None]:
    """For work that a page is complete without. Visitors get it one by one, and the loop is left free in between."""
    async with _for_spare_time.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        began = perf_counter()
        yield
        await asyncio.sleep((perf_counter() - began) * (1 / SPARE_SHARE - 1))
