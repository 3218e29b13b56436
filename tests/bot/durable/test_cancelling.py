import asyncio
import logging
import threading
from logging.handlers import BufferingHandler

import pytest
from dbos import DBOS

from bot.core.keys import turn_key
from bot.core.ports import Urgency
from bot.durable import workflows
from tests.fakes.scripted import WAIT_SECONDS
from tests.process.watching import eventually, sql

CLAIMED = "SELECT 1 FROM workflow_status WHERE status != 'ENQUEUED' AND workflow_uuid LIKE '%2'"
STOPS = {
    "cancelled": DBOS.cancel_workflow_async,
    "erased": DBOS.delete_workflow_async,
}


@pytest.fixture
def errors():
    """DBOS's logger does not propagate, so `caplog` would miss its lines."""
    handler = BufferingHandler(1000)
    handler.setLevel(logging.ERROR)
    loggers = [logging.getLogger(name) for name in ("dbos", "bot")]
    for logger in loggers:
        logger.addHandler(handler)
    yield handler.buffer
    for logger in loggers:
        logger.removeHandler(handler)


async def interrupt(durable, at, stop):
    """Run a turn, and stop its workflow as it first shows a card of that urgency."""
    show, held, stopped = durable.channel.show, asyncio.Future(), asyncio.Event()

    async def show_and_wait(address, key, card, *, urgency=Urgency.REPLY, **more):
        await show(address, key, card, urgency=urgency, **more)
        if DBOS.workflow_id and (key, urgency) == (turn_key(1), at) and not held.done():
            held.set_result(asyncio.current_task())
            await stopped.wait()

    durable.channel.show = show_and_wait
    async with durable.start():
        await durable.say("Hello")
        turn = await asyncio.wait_for(held, WAIT_SECONDS)
        await stop(workflows.workflow_id(1))
        stopped.set()
        await asyncio.wait([turn], timeout=WAIT_SECONDS)
        assert turn.done()


@pytest.mark.parametrize("how", STOPS)
async def test_a_turn_that_is_stopped_between_steps_logs_no_error(durable, errors, how):
    await interrupt(durable, Urgency.PROGRESS, STOPS[how])
    assert durable.model.asked("verdict") == []
    assert errors == []


@pytest.mark.parametrize("how", STOPS)
async def test_a_turn_that_is_stopped_after_its_last_step_logs_no_error(durable, errors, how):
    await interrupt(durable, Urgency.REPLY, STOPS[how])
    assert await durable.conversation.unfinished_turns() == []
    assert errors == []


async def test_stopping_as_a_turn_is_claimed_leaves_no_thread_behind(durable, errors):
    before = set(threading.enumerate())
    async with durable.start():
        await durable.say("Hello")
        await durable.ended(1)
        await durable.say("Hello again")
        # The event loop is held up, so the queue's thread claims the turn and cannot hand it over.
        eventually(lambda: sql(durable.database.file, CLAIMED))
    assert [each for each in set(threading.enumerate()) - before if "queue" in each.name] == []
    assert errors == []


async def test_a_failure_of_a_workflow_is_still_logged(durable, errors):
    async def fail(*_):
        raise RuntimeError("a bug")

    durable.conversation.run_turn = durable.conversation.abandon_turn = fail
    async with durable.start():
        await durable.say("Hello")
        with pytest.raises(RuntimeError, match="a bug"):
            await durable.ended(1)
    assert {record.name for record in errors} == {"bot.durable.turns", "dbos"}
