import asyncio

import pytest
from sqlmodel import select

from loop.calls import run_plainly
from storage.tables import StoredCall, StoredRound, Turn
from tests.bot.harness import ANN, GROUP, PRIVATE, REQUEST, Journal, unfinished
from tests.fakes.scripted import Gate, verdict

BOB = ANN.model_copy(update={"id": 2, "username": "bob", "is_admin": False})


async def rows(bot, table):
    return await bot.database.read(lambda db: db.exec(select(table)).all())


async def held_in_round_two(bot, step=run_plainly):
    gate = Gate("Second draft.")
    bot.model.script(writer=["First draft.", gate], verdict=[verdict(c1="C"), verdict()])
    await bot.send(REQUEST)
    turn_id = bot.queue.pop()
    running = asyncio.create_task(bot.conversation.run_turn(turn_id, step))
    await gate.reached()
    return turn_id, gate, running


async def crash(running):
    running.cancel()
    await asyncio.wait([running])


async def test_a_message_handed_over_many_times_is_one_turn(bot):
    message = bot.message("hello")
    await asyncio.gather(*(bot.conversation.receive(message) for _ in range(5)))
    await bot.work()
    await bot.conversation.receive(message)
    assert len(await rows(bot, Turn)) == 1
    assert (bot.queue, [shown.text for shown in bot.cards.values()]) == ([], ["A reply."])


async def test_a_turn_that_was_stored_but_not_submitted_is_submitted_the_next_time(bot):
    message = bot.message("hello")
    await bot.conversation.receive(message)
    lost = bot.queue.pop()
    assert await unfinished(bot.database) == [lost]
    assert await unfinished(bot.database, "terminal") == []
    await bot.conversation.receive(message)
    assert bot.queue == [lost]


@pytest.mark.parametrize("command", ["/new", "/cancel"])
async def test_a_repeated_command_does_not_touch_what_came_after_it(bot, command):
    message = bot.message(command)
    await bot.conversation.receive(message)
    await bot.send("my name is Zebedee")
    await bot.conversation.receive(message)
    await bot.work()
    await bot.ask("hello")
    assert "Zebedee" in bot.writer_saw


async def test_a_replay_pays_for_nothing_twice_and_keeps_the_settings_it_began_with(bot):
    journal = Journal()
    turn_id, gate, running = await held_in_round_two(bot, journal)
    await crash(running)
    await bot.send("/settings rounds 1")
    gate.release()
    await bot.conversation.run_turn(turn_id, journal)
    answer = bot.last
    await bot.conversation.run_turn(turn_id, journal)
    assert bot.last == answer
    assert answer.text.startswith("Second draft.")
    assert len(bot.model.asked("brief")) == 1
    assert bot.model.beside_the_brief == ["writer", "verdict", "writer", "writer", "verdict"]
    stopped = ["stopped" in call.step for call in await rows(bot, StoredCall)]
    assert (len(await rows(bot, StoredRound)), len(stopped), sum(stopped)) == (2, 6, 1)


async def test_a_turn_that_starts_from_nothing_again_drops_its_rounds_but_not_its_costs(bot):
    turn_id, gate, running = await held_in_round_two(bot)
    await crash(running)
    gate.release()
    await bot.conversation.run_turn(turn_id, run_plainly)
    assert [row.round.draft for row in await rows(bot, StoredRound)] == ["Second draft."]
    assert len(await rows(bot, StoredCall)) == 7


async def test_cancel_shows_the_best_draft_so_far_and_is_never_overwritten(bot):
    turn_id, gate, running = await held_in_round_two(bot)
    assert (await bot.send("/cancel")).text == "Stopped."
    assert bot.cancelled == [turn_id]
    gate.release()
    await running
    await bot.conversation.abandon_turn(turn_id)
    card = bot.cards[PRIVATE, f"turn:{turn_id}"]
    assert card.text.startswith("First draft.\n\n⏹ Stopped · 70/100")
    assert len(await rows(bot, StoredRound)) == 1


async def test_commands_answer_while_a_turn_runs(bot):
    _, _, running = await held_in_round_two(bot)
    page = await bot.send("/verdicts")
    assert "Still being written" in page.text
    assert "70/100" in page.text
    await crash(running)


async def test_cancel_stops_the_oldest_turn_and_leaves_the_next_to_run(bot):
    await bot.send("first")
    await bot.send("second")
    assert "One more message" in (await bot.send("/cancel")).text
    await bot.work()
    assert "Stopped before a draft" in bot.cards[PRIVATE, "turn:1"].text
    assert sorted(bot.model.purposes) == ["brief", "verdict", "writer"]
    assert (await bot.send("/cancel")).text == "There is nothing to stop."


async def test_the_stop_button_stops_its_own_turn_and_is_not_for_other_members(bot):
    await bot.send("first", at=GROUP)
    second = await bot.send("second", at=GROUP)
    assert "Only the person who asked" in await bot.press(second, "Stop", sender=BOB)
    await bot.press(second, "Stop")
    assert bot.cancelled == [2]


async def test_an_abandoned_turn_tells_the_user_and_keeps_the_request(bot):
    await bot.send("hello")
    await bot.conversation.abandon_turn(bot.queue.pop())
    assert "/retry" in bot.last.text
    assert await unfinished(bot.database) == []
    assert (await bot.ask("/retry")).text == "A reply."


@pytest.mark.parametrize("message_came_first", [False, True])
async def test_a_group_that_becomes_a_supergroup_keeps_its_history(bot, message_came_first):
    moved = GROUP.model_copy(update={"chat_id": -42})
    await bot.ask("my name is Zebedee", at=GROUP)
    if message_came_first:
        await bot.ask("I like quinces", at=moved)
    for _ in range(2):
        await bot.conversation.move_chat(GROUP.chat_id, moved.chat_id)
    assert (await bot.ask("hello", at=moved)).address == moved
    assert "Zebedee" in bot.writer_saw
    assert ("quinces" in bot.writer_saw) is message_came_first
