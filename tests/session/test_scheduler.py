import asyncio

from descentlab.session.scheduler import Pace, time_slice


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
