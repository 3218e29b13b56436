import asyncio
import logging

import pytest

from bot.core.keys import turn_key
from bot.core.ports import Urgency
from storage.delivery import queue
from storage.delivery.queue import QueuedTurn, Step
from storage.tables import StoredCall
from tests.fakes.scripted import WAIT_SECONDS, Gate, verdict


def errors(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]


@pytest.mark.parametrize(("at", "judged"), [(Urgency.PROGRESS, 0), (Urgency.REPLY, 1)])
async def test_a_turn_that_is_cancelled_as_it_shows_a_card_goes_no_further(
    durable, caplog, at, judged
):
    show, held, main = durable.channel.show, asyncio.Future(), asyncio.current_task()

    async def show_and_wait(address, key, card, *, urgency=Urgency.REPLY, **more):
        await show(address, key, card, urgency=urgency, **more)
        if asyncio.current_task() is not main and (key, urgency) == (turn_key(1), at):
            held.set_result(asyncio.current_task())
            await asyncio.Future()

    durable.channel.show = show_and_wait
    async with durable.start():
        await durable.say("Name a river")
        turn = await asyncio.wait_for(held, WAIT_SECONDS)
        await durable.turns.cancel(1)
        assert turn.done()
    assert len(durable.model.asked("verdict")) == judged
    assert await durable.column(QueuedTurn.turn_id) == []
    assert errors(caplog) == []


async def test_a_draft_and_its_cost_are_stored_before_the_judge_is_asked(durable):
    durable.model.script(verdict=(judging := Gate(verdict())))
    async with durable.start():
        await durable.say("Name a river")
        await judging.reached()
        assert "writer" in await durable.column(StoredCall.purpose)
        assert len(await durable.column(Step.name)) == 1 + len(
            await durable.column(StoredCall.step)
        )
        judging.release()
        await durable.ended(1)
    assert await durable.column(Step.name) == []


async def test_a_turn_that_was_stored_but_never_queued_is_found(durable):
    await durable.say("Name a river")
    await durable.database.transact(lambda db: queue.remove(db, [1]))
    async with durable.start():
        await durable.turns.queue_overlooked()
        await durable.ended(1)
    assert await durable.conversation.unfinished_turns() == []


async def test_a_turn_whose_end_cannot_be_shown_is_logged_and_frees_its_chat(durable, caplog):
    async def fail(*_):
        raise RuntimeError("a bug")

    durable.conversation.run_turn = durable.conversation.abandon_turn = fail
    async with durable.start():
        await durable.say("Name a river")
        await durable.ended(1)
    assert errors(caplog) == ["The turn broke", "The turn's end could not be shown"]
