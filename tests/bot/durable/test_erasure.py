from bot.core.cards import plain_card
from bot.server import erase_chat
from storage.delivery import inbox, outbox
from storage.delivery.inbox import InboxEntry
from storage.delivery.queue import QueuedTurn, Step
from tests.bot.harness import unfinished
from tests.fakes.scripted import Gate, verdict


async def test_erasing_a_chat_stops_its_turns_and_leaves_no_record_of_them(durable):
    database, judging = durable.database, Gate(verdict())
    durable.model.script(verdict=judging)
    async with durable.start():
        for key, chat_id in enumerate((5, 5, 55)):
            await durable.say("Name a river", chat_id)
            entry = InboxEntry(key=str(key), chat_id=chat_id, payload={"text": "Hello"})
            await database.transact(lambda db, entry=entry: inbox.add(db, [entry]))
        await judging.reached(2)

        await erase_chat(database, durable.turns, 5, plain_card("Stopped"))

        assert await durable.column(QueuedTurn.turn_id) == await durable.column(Step.turn_id) == [3]
        assert await database.read(lambda db: outbox.ranks(db, 5)) == {5: outbox.Rank.REPLY}
        assert [each.chat_id for each in await database.read(inbox.unhandled)] == [55]
        judging.release()
        await durable.ended(3)
    assert len(durable.model.asked("writer")) == 2
    assert await unfinished(durable.database) == [1, 2]


async def test_a_supergroups_erasure_reaches_what_it_queued_as_a_group(durable):
    await durable.say("Name a river", -5)
    await durable.conversation.move_chat(-5, -1005)
    assert await durable.column(QueuedTurn.turn_id) == [1]
    await erase_chat(durable.database, durable.turns, -1005, plain_card("Stopped"))
    assert await durable.column(QueuedTurn.turn_id) == []


async def test_a_turn_that_is_queued_during_an_erasure_is_erased_too(durable):
    database, read = durable.database, durable.database.read

    async def read_as_a_turn_is_queued(work):
        database.read = read
        found = await read(work)
        await durable.say("Hello again")
        return found

    await durable.say("Name a river")
    database.read = read_as_a_turn_is_queued
    await erase_chat(database, durable.turns, 5, plain_card("Stopped"))
    assert database.read == read
    assert await durable.column(QueuedTurn.turn_id) == []
