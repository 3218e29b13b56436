import asyncio

from loop import Loop
from loop.calls import Calls
from loop.model import FailureKind, holding, off_the_clock
from tests.fakes.scripted import Gate, ScriptedModel, Slow
from tests.loop.model.requests import HELLO


async def after_a_wait(model, request):
    with off_the_clock():
        await asyncio.sleep(0.6)
    return await model.complete(request)


async def test_a_wait_off_the_clock_costs_the_turn_no_time():
    calls = Calls(Loop(ScriptedModel("Hi."), seconds=0.5).wrapped(after_a_wait))
    assert (await calls.ask("write", "writer", HELLO)).message.content == "Hi."
    assert calls.seconds_left > 0


async def test_the_limit_holds_again_after_the_wait():
    calls = Calls(Loop(ScriptedModel(Slow(30, "Hi.")), seconds=0.1).wrapped(after_a_wait))
    assert (await calls.ask("write", "writer", HELLO)).kind is FailureKind.DEADLINE


async def test_a_call_abandoned_in_the_queue_ends_at_once_and_is_not_billed():
    slot, gate = asyncio.Semaphore(1), Gate("Hi.")

    async def in_slot(model, request):
        async with holding(slot):
            return await model.complete(request)

    calls = Calls(Loop(ScriptedModel(writer=gate)).wrapped(in_slot)).abandonable("guess")
    asked = asyncio.gather(*(calls.ask(name, "writer", HELLO) for name in ("sent", "queued")))
    await gate.reached(1)
    calls.abandon()
    assert [each.usage.calls for each in await asked] == [1, 0]
    assert not slot.locked()
