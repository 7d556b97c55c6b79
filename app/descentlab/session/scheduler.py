"""Sharing one event loop between quick requests and long work.

Threads would not help: a thread that computes holds the interpreter for 5 ms at a time, and a request needs it back
many times over. So long work pauses often, and only one visitor's runs between two looks at the network.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from time import perf_counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

SPARE_SHARE = 0.15  # of the event loop's time
LIGHT_SECONDS = 0.03  # of work on one request

_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[str, asyncio.Lock]] = WeakKeyDictionary()
_wanting_spare_time: set[object] = set()


class Pace(NamedTuple):
    """The defaults suit a server."""

    at_once_seconds: float = 0.01  # work this short is finished before anything else is looked at
    slice_seconds: float = 0.002
    loop_passes: int = 12  # enough for a waiting message to be read, handled and answered


def _queue(name: str) -> asyncio.Lock:
    return _queues.setdefault(asyncio.get_running_loop(), {}).setdefault(name, asyncio.Lock())


@asynccontextmanager
async def time_slice(pace: Pace, seconds_worked: float) -> AsyncIterator[None]:
    """Wait behind every quick request, and for a turn. All heavy work together has one place in the queue."""
    async with _queue("heavy") if seconds_worked > LIGHT_SECONDS else nullcontext(), _queue("slice"):
        for _ in range(pace.loop_passes):
            await asyncio.sleep(0)
        yield


@asynccontextmanager
async def spare_time() -> AsyncIterator[None]:
    """For work that a page is complete without. Those who wait for it get it one by one, with rests between."""
    queue, ticket = _queue("spare"), object()
    _wanting_spare_time.add(ticket)
    try:
        await queue.acquire()
    finally:
        _wanting_spare_time.remove(ticket)
    began = perf_counter()
    try:
        yield
    finally:  # even if the work was dropped
        rest = (perf_counter() - began) * (1 / SPARE_SHARE - 1) if _wanting_spare_time else 0
        asyncio.get_running_loop().call_later(rest, queue.release)
