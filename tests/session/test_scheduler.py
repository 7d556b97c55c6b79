import asyncio

from descentlab.session import scheduler
from descentlab.session.scheduler import Pace, spare_time, time_slice


def test_light_work_waits_for_one_heavy_slice_however_many_there_are():
    turns = []

    async def work(name, seconds_worked, slices):
        for _ in range(slices):
            async with time_slice(Pace(), seconds_worked):
                turns.append(name)

    async def everyone():
        await asyncio.gather(*(work(number, 1.0, 2) for number in range(10)), work("light", 0.0, 3))

    asyncio.run(everyone())
    assert turns[:6].count("light") == 3
    assert [turn for turn in turns if turn != "light"] == [*range(10)] * 2


def test_spare_time_rests_after_dropped_work_too_but_only_if_others_wait(monkeypatch):
    monkeypatch.setattr(scheduler, "SPARE_SHARE", 1e-9)  # so a rest lasts for hours
    served = []

    async def work(name, seconds):
        async with spare_time():
            served.append(name)
            await asyncio.sleep(seconds)

    async def everyone():
        for _ in range(2):
            await work("alone", 0.001)
        dropped, waiting = (asyncio.ensure_future(work(name, 60)) for name in ("dropped", "waiting"))
        while "dropped" not in served:
            await asyncio.sleep(0.001)
        dropped.cancel()
        await asyncio.sleep(0.02)
        waiting.cancel()

    asyncio.run(asyncio.wait_for(everyone(), 60))
    assert served == ["alone", "alone", "dropped"]
