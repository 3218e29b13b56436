import asyncio

import pytest

from bot.core.slots import SoftLimit


async def stay(limit, name, inside, leave):
    async with limit.place():
        inside.put_nowait(name)
        await leave.wait()


async def test_a_crowd_comes_in_a_few_at_a_time_and_in_order():
    limit, inside = SoftLimit(places=2, longest_stay=60), asyncio.Queue()
    leaves = [asyncio.Event() for _ in range(4)]
    async with asyncio.TaskGroup() as tasks:
        for name, leave in enumerate(leaves):
            tasks.create_task(stay(limit, name, inside, leave))
        assert [await inside.get(), await inside.get()] == [0, 1]
        assert inside.empty()
        leaves[1].set()
        assert await inside.get() == 2
        assert inside.empty()
        for leave in leaves:
            leave.set()


async def test_slow_work_holds_up_nobody_and_gives_its_place_back_only_once():
    limit, inside, leave = SoftLimit(places=1, longest_stay=0), asyncio.Queue(), asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        for name in range(3):
            tasks.create_task(stay(limit, name, inside, leave))
        assert [await inside.get() for _ in range(3)] == [0, 1, 2]
        leave.set()

    leave.clear()
    async with asyncio.TaskGroup() as tasks:
        for name in range(2):
            tasks.create_task(stay(limit, name, inside, leave))
        assert await inside.get() == 0
        assert inside.empty()
        leave.set()


async def test_work_that_fails_leaves_its_place():
    limit = SoftLimit(places=1, longest_stay=60)
    with pytest.raises(KeyError):
        async with limit.place():
            raise KeyError
    inside, leave = asyncio.Queue(), asyncio.Event()
    leave.set()
    await asyncio.wait_for(stay(limit, "next", inside, leave), 5)
    assert inside.get_nowait() == "next"
