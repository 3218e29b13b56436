"""A process that was stalled or cut off wakes, and has not yet noticed that it lost its turn."""

import asyncio
from contextlib import suppress
from functools import partial

from sqlmodel import select

from bot.core.cards import plain_card
from bot.core.journal import LostTurnError
from bot.server import erase_chat
from storage import erasure
from storage.delivery import outbox
from storage.delivery.queue import Step
from storage.tables import StoredCall, Turn, TurnState
from tests.fakes.scripted import WAIT_SECONDS, Fail, Gate, verdict


async def stalled_run(durable):
    """Queues a turn, and gives its first run, which the queue can no longer stop."""
    run_turn, first = durable.conversation.run_turn, asyncio.Future()

    async def stall(*arguments):
        durable.conversation.run_turn = run_turn
        first.set_result(arguments)
        await asyncio.Future()

    async def wake(arguments):
        with suppress(LostTurnError):
            await run_turn(*arguments)

    durable.conversation.run_turn = stall
    await durable.say("Name a river")
    return partial(wake, await asyncio.wait_for(first, WAIT_SECONDS))


async def test_a_late_start_neither_runs_the_turn_twice_nor_counts_its_calls_twice(durable):
    durable.model.script(verdict=[judging := Gate(verdict()), verdict()])
    async with durable.start() as restart:
        wake = await stalled_run(durable)
        await restart()
        await judging.reached()
        await wake()
        judging.release()
        await durable.ended(1)
    purposes = await durable.database.read(lambda db: db.exec(select(StoredCall.purpose)).all())
    assert purposes.count("writer") == len(durable.model.asked("writer")) == 1


async def test_a_late_failure_does_not_end_the_turn_that_another_process_runs(durable):
    late, timely = Gate(Fail("key")), Gate("A draft")
    durable.model.script(writer=[late, timely])
    async with durable.start() as restart:
        stalled = asyncio.create_task((await stalled_run(durable))())
        await late.reached()
        await restart()
        await timely.reached()
        late.release()
        await stalled
        assert await durable.column(Turn.state) == [TurnState.RUNNING]
        assert "writer" in await durable.column(StoredCall.purpose)
        assert not [name for name in await durable.column(Step.name) if name.startswith("write")]
        timely.release()
        await durable.ended(1)
    assert await durable.column(Turn.best_round) == [1]


async def test_a_late_draft_of_an_erased_chat_is_neither_judged_nor_spoken_of(durable):
    durable.model.script(writer=(late := Gate("A draft")))
    async with durable.start():
        stalled = asyncio.create_task((await stalled_run(durable))())
        await late.reached()
        await erase_chat(durable.database, durable.turns, 5, plain_card("Stopped"))
        await durable.database.transact(lambda db: erasure.erase_chat(db, 1))
        late.release()
        await stalled
    due = await durable.database.read(lambda db: outbox.next_due(db, 5))
    assert (due.card.progress, due.card.reply) == (
        None,
        plain_card("Stopped").model_dump(mode="json"),
    )
    assert durable.model.asked("verdict") == []
