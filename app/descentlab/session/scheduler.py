"""Sharing one event loop between quick requests and long work.

Threads would not help: a thread that computes holds the interpreter for 5 ms at a time, and a request needs it back
many times over. So long work pauses often, and only one visitor's runs between two looks at the network.
"""

import asyncio
import math
from bisect import insort
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

LIGHT_SECONDS = 0.1  # of work on one request
OVERDUE_SECONDS = 0.25  # of waiting for one turn
SPARE_SECONDS_AHEAD = 3.0  # the spare time of so many seconds may be used at once


class Pace(NamedTuple):
    """The defaults suit a server."""

    at_once_seconds: float = 0.01  # work this short is finished before anything else is looked at
    slice_seconds: float = 0.002
    loop_passes: int = 12  # enough for a waiting message to be read, handled and answered
    spare_share: float = 0.15  # of the event loop's time


class _Place(NamedTuple):
    rank: float
    since: float
    turn: asyncio.Event


@dataclass
class _Queues:
    slices: list[_Place] = field(default_factory=list)  # the first has its turn, the rest by rank
    was_overdue: bool = False  # the latest turn was given out of rank
    spare: asyncio.Lock = field(default_factory=asyncio.Lock)
    spare_used_until: float = -math.inf

    def pass_turn(self, now: float) -> None:
        """Overdue work gets every other turn, or a few visitors who keep dragging would shut out all the rest."""
        longest = min(self.slices, key=attrgetter("since"))
        self.was_overdue = not self.was_overdue and now - longest.since > OVERDUE_SECONDS
        if self.was_overdue:
            self.slices.remove(longest)
            self.slices.insert(0, longest)
        self.slices[0].turn.set()


_by_loop: WeakKeyDictionary[asyncio.AbstractEventLoop, _Queues] = WeakKeyDictionary()


def _queues() -> _Queues:
    if (loop := asyncio.get_running_loop()) not in _by_loop:
        _by_loop[loop] = _Queues()
    return _by_loop[loop]


@asynccontextmanager
async def time_slice(pace: Pace, asked_at: float, seconds_worked: float) -> AsyncIterator[None]:
    """Wait behind every quick request, and for a turn.

    Work that has proved heavy takes turns, last. Of the rest the newest goes first, since older work is likelier to
    prove heavy too.
    """
    queues, now = _queues(), asyncio.get_running_loop().time
    queue, rank = queues.slices, -asked_at if seconds_worked < LIGHT_SECONDS else math.inf
    insort(queue, place := _Place(rank, now(), asyncio.Event()), lo=1, key=attrgetter("rank"))
    try:
        if queue[0] is not place:
            await place.turn.wait()
        for _ in range(pace.loop_passes):
            await asyncio.sleep(0)
        yield
    finally:
        had_turn = queue[0] is place
        queue.remove(place)
        if had_turn and queue:
            queues.pass_turn(now())


@asynccontextmanager
async def spare_time(pace: Pace) -> AsyncIterator[None]:
    """For work that a page is complete without. Visitors get it one by one, and all together only a share."""
    queues, now = _queues(), asyncio.get_running_loop().time
    async with queues.spare:
        await asyncio.sleep(max(0, queues.spare_used_until - SPARE_SECONDS_AHEAD - now()))
        began = now()
        try:
            yield
        finally:  # even if the work was dropped
            queues.spare_used_until = max(queues.spare_used_until, began) + (now() - began) / pace.spare_share
