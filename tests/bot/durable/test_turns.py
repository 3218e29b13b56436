import asyncio
import logging
from collections import defaultdict
from unittest.mock import patch

import pytest
from sqlmodel import update

from bot.core.keys import turn_key
from bot.core.ports import Urgency
from bot.durable import runner
from storage import Database
from storage.delivery import queue
from storage.delivery.queue import QueuedTurn, Step
from storage.tables import Lane, StoredCall, Turn, TurnState
from tests.bot.harness import unfinished
from tests.fakes.scripted import WAIT_SECONDS, Gate, verdict
from tests.process.watching import eventually, sql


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
    assert await unfinished(durable.database) == []


async def test_a_turn_whose_end_cannot_be_shown_is_logged_and_frees_its_chat(durable, caplog):
    async def fail(*_):
        raise RuntimeError("a bug")

    durable.conversation.run_turn = durable.conversation.abandon_turn = fail
    async with durable.start():
        await durable.say("Name a river")
        await durable.ended(1)
    assert errors(caplog) == ["The turn broke", "The turn's end could not be shown"]


async def test_a_chats_next_turn_begins_at_once_and_waits_for_no_poll(durable, monkeypatch):
    monkeypatch.setattr(Database, "look_seconds", 10 * WAIT_SECONDS)
    for _ in range(5):
        await durable.say("Name a river")
    async with durable.start():
        await durable.ended(5)
    assert len(durable.model.asked("writer")) == 5


async def store_in(durable, lanes):
    """Store a turn in each lane, and queue none."""
    with patch.object(durable.turns, "submit"):
        for turn_id, lane in enumerate(lanes, 1):
            await durable.say("Name a river")
            change = update(Turn).filter_by(id=turn_id).values(lane=lane)
            await durable.database.transact(lambda db, change=change: db.exec(change))


async def test_a_turn_that_waits_for_an_earlier_one_leaves_it_the_only_place(
    durable, database_url, monkeypatch
):
    monkeypatch.setattr(runner, "_PATIENCE_SECONDS", 0.1)
    await store_in(durable, [Lane.BACKGROUND] * 2)

    add = durable.turns._add

    def add_as_one_that_runs_alone(db, turn_id):
        add(db, turn_id)
        db.exec(update(QueuedTurn).filter_by(turn_id=turn_id).values(crashes=7))

    durable.turns._add = add_as_one_that_runs_alone
    async with durable.start():
        await durable.turns.submit(2)
        await asyncio.to_thread(
            eventually, lambda: sql(database_url, "SELECT 1 FROM queue WHERE starts > 0")
        )
        await durable.turns.submit(1)
        await durable.ended(2)
    assert await durable.column(Turn.state) == [TurnState.DONE]


async def test_background_turns_run_side_by_side_and_only_a_turn_after_all_waits_for_them(durable):
    lanes = [Lane.ORDINARY, *[Lane.BACKGROUND] * 3, Lane.ORDINARY, Lane.AFTER_ALL]
    await store_in(durable, lanes)
    await durable.turns.queue_overlooked()
    begun, may_end = asyncio.Queue(), defaultdict(asyncio.Event)

    async def run_turn(turn_id, *_):
        begun.put_nowait(turn_id)
        await may_end[turn_id].wait()

    async def after_the_end_of(*turn_ids, count):
        assert begun.empty()
        for turn_id in turn_ids:
            may_end[turn_id].set()
        return {await asyncio.wait_for(begun.get(), WAIT_SECONDS) for _ in range(count)}

    durable.conversation.run_turn = run_turn
    async with durable.start():
        assert await after_the_end_of(count=1) == {1}
        assert await after_the_end_of(1, count=4) == {2, 3, 4, 5}
        for turn_id in (5, 2, 3):
            may_end[turn_id].set()
            await durable.ended(turn_id)
        assert await after_the_end_of(4, count=1) == {6}
