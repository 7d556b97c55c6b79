import asyncio
import math

import pytest

from descentlab.session import scheduler
from descentlab.session.scheduler import Pace, spare_time, time_slice


def test_the_newest_light_work_goes_first_and_heavy_work_takes_turns_last(monkeypatch):
    monkeypatch.setattr(scheduler, "OVERDUE_SECONDS", math.inf)
    turns = []

    async def work(name, asked_at, seconds_worked):
        for _ in range(2):
            async with time_slice(Pace(), asked_at, seconds_worked):
                turns.append(name)

    async def everyone():
        heavy = [work(number, number, 1.0) for number in range(3)]
        await asyncio.gather(*heavy, work("older", 3, 0.0), work("newer", 4, 0.0))

    asyncio.run(everyone())
    assert turns == [0, "newer", "older", "newer", "older", 1, 2, 0, 1, 2]


@pytest.mark.parametrize("seconds_worked", [0.0, 1.0])
def test_visitors_who_keep_dragging_shut_nobody_out(monkeypatch, seconds_worked):
    monkeypatch.setattr(scheduler, "OVERDUE_SECONDS", -1)
    turns = []

    async def work(name, moments, seconds_worked):
        for asked_at in moments:
            async with time_slice(Pace(), asked_at, seconds_worked):
                turns.append(name)

    async def everyone():
        drags = [work("drag", range(1, 31), 0.0) for _ in range(4)]
        await asyncio.gather(*drags, work("older", [0] * 3, seconds_worked))

    asyncio.run(everyone())
    assert turns[:40].count("older") == 3


def test_work_that_is_dropped_in_its_turn_or_before_it_holds_nobody_up():
    turns = []

    async def work(name):
        async with time_slice(Pace(), 0, 1.0):
            turns.append(name)

    async def everyone():
        *dropped, last = (asyncio.ensure_future(work(name)) for name in "abc")
        await asyncio.sleep(0)
        for task in dropped:
            task.cancel()
        await last

    asyncio.run(asyncio.wait_for(everyone(), 60))
    assert turns == ["c"]


def test_spare_time_is_used_up_by_dropped_work_too():
    served = []

    async def work(name, seconds, share):
        async with spare_time(Pace(spare_share=share)):
            served.append(name)
            await asyncio.sleep(seconds)

    async def everyone():
        for _ in range(2):
            await work("short", 0.001, 0.15)
        dropped, waiting = (asyncio.ensure_future(work(name, 60, 1e-9)) for name in ("dropped", "waiting"))
        while "dropped" not in served:
            await asyncio.sleep(0.001)
        dropped.cancel()
        await asyncio.sleep(0.02)
        waiting.cancel()

    asyncio.run(asyncio.wait_for(everyone(), 60))
    assert served == ["short", "short", "dropped"]
