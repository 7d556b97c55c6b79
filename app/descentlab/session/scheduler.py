"""Sharing one event loop between quick requests and long work.

Threads would not help: a thread that computes holds the interpreter for 5 ms at a time, and a request needs it back
many times over. So long work pauses often, and only one visitor's runs between two looks at the network.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

AT_ONCE_SECONDS = 0.01  # work this short is finished before anything else is looked at
SLICE_SECONDS = 0.002
_LOOP_PASSES = 12  # enough for a waiting message to be read, handled and answered

_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


@asynccontextmanager
async def time_slice() -> AsyncIterator[None]:
    """Wait behind other long work, and behind every quick request."""
    async with _queues.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        for _ in range(_LOOP_PASSES):
            await asyncio.sleep(0)
        yield
