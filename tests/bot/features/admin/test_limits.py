import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.core.cards import File
from bot.core.services import Limits
from bot.core.slots import Slots, SoftLimit
from bot.settings import Settings
from loop.calls import run_plainly
from storage import outcomes, spending
from tests.bot.features.admin.test_allow import BOB
from tests.bot.harness import ANN, GROUP, Journal
from tests.fakes.scripted import Gate, Reply, Slow, brief


async def spent(bot):
    return await bot.database.read(lambda db: spending.spent(db, bot.time.date(), ANN.id))


async def test_a_turn_is_charged_its_calls_once_though_it_is_replayed(bot):
    await bot.send("hello")
    journal = Journal()
    for _ in range(2):
        await bot.conversation.run_turn(1, journal)
    calls = await bot.database.read(lambda db: outcomes.calls_of(db, 1))
    tokens = sum(call.usage.prompt_tokens + call.usage.completion_tokens for call in calls)
    assert await spent(bot) == tokens > 0

    assert f"You: {tokens:,} used, no limit" in (await bot.send("/usage")).text
    bot.configure(limits=Limits(user_daily_tokens=tokens + 5, daily_tokens=tokens + 70))
    shown = (await bot.send("/usage")).text
    assert f"You: {tokens:,} of {tokens + 5:,} used, 5 left" in shown
    assert "70 left" in shown


async def test_a_users_budget_stops_queued_turns_outlasts_forget_and_renews_at_midnight(bot):
    bot.configure(limits=Limits(user_daily_tokens=1))
    await bot.send("one")
    assert "You have used today’s tokens" in (await bot.ask("two")).text
    await bot.press(await bot.send("/forget"), "Erase everything")
    bot.time += timedelta(hours=23, minutes=59)
    assert "within the hour" in (await bot.ask("three", at=GROUP)).text
    assert len(bot.model.asked("writer")) == 1

    assert (await bot.ask("hello", **BOB)).text == "A reply."
    bot.time += timedelta(minutes=1)
    assert (await bot.ask("four")).text == "A reply."


async def test_the_overall_budget_counts_what_no_user_spent(bot):
    bot.configure(limits=Limits(daily_tokens=100))
    await bot.database.transact(
        lambda db: spending.record(db, day=bot.time.date(), sender_id=None, tokens=100)
    )
    assert "for everyone" in (await bot.ask("hello")).text
    assert (bot.model.requests, await spent(bot)) == ([], 0)


async def test_a_full_queue_refuses_a_message_and_a_class_does_not_count_towards_it(bot):
    bot.configure(limits=Limits(max_queue=2))
    await bot.send("/rubric email")
    await bot.send("/grade")
    for number in range(3):
        await bot.send("", file=File(name=f"{number}.txt", content=b"Dear Sir, I write to you."))
    await bot.send("/done")
    assert "ahead" not in (await bot.send("one")).text
    await bot.send("two")
    assert "queue is full" in (await bot.send("three")).text
    await bot.send("hello", **BOB)
    await bot.send("/cancel")
    await bot.send("Room for one")
    assert (len(bot.queue), bot.cancelled) == (7, [4])


async def test_a_busy_bot_turns_further_chats_away_until_it_has_caught_up(bot):
    bot.configure(limits=Limits(max_active_chats=1))
    await bot.send("one")
    assert "busy" in (await bot.send("hello", **BOB)).text
    await bot.ask("two")
    assert len(bot.model.asked("writer")) == 2
    assert (await bot.ask("hello", **BOB)).text == "A reply."


async def side_by_side(bot, requests):
    """Runs each request in a topic of its own, and gives the replies."""
    for topic, request in enumerate(requests):
        await bot.send(request, at=GROUP.model_copy(update={"topic_id": topic}))
    await asyncio.gather(*(bot.conversation.run_turn(turn, run_plainly) for turn in bot.queue))
    return [shown.text for shown in bot.cards.values()]


async def test_calls_beyond_the_bound_wait_for_a_slot(bot):
    gate = Gate("Done.")
    bot.model.script(writer=gate)
    bot.configure(slots=Slots(2))
    replies = asyncio.create_task(side_by_side(bot, ["hello"] * 5))
    await gate.reached(2)
    await bot.send("/usage")
    assert gate.arrivals == 2
    gate.release()
    assert (await replies).count("Done.") == 5


async def test_the_wait_for_a_slot_does_not_use_up_a_turns_time(bot):
    bot.model.script(writer=Slow(0.3, "Done."))
    bot.configure(slots=Slots(1), loop=replace(bot.services.loop, seconds=2.4))
    assert await side_by_side(bot, ["hello"] * 12) == ["Done."] * 12


async def test_a_prosecutor_and_its_writer_share_a_single_slot(bot):
    bot.model.script(brief=brief("write"), writer="Done.", rubric="No rubric.")
    bot.configure(slots=Slots(1))
    request = "Write a cover letter for a junior accountant who is moving to Leeds next spring."
    replies = await asyncio.wait_for(side_by_side(bot, [request] * 3), 30)
    assert bot.model.asked("rubric")
    assert [reply.startswith("Done.") for reply in replies] == [True] * 3


@pytest.mark.parametrize("budget", ["user_daily_tokens", "daily_tokens"])
async def test_many_topics_at_once_overrun_a_budget_by_one_turn_at_most(bot, budget):
    bot.model.script(writer=Reply("Done.", tokens=(20_000, 5000)))
    bot.configure(limits=Limits(**{budget: 60_000}))
    replies = await side_by_side(bot, ["hello"] * 12)
    assert replies.count("Done.") == 3
    assert sum("today’s tokens" in reply for reply in replies) == 9


async def test_an_ample_budget_lets_turns_run_side_by_side(bot):
    bot.model.script(writer=(gate := Gate("Done.")))
    bot.configure(limits=Limits(user_daily_tokens=1_000_000))
    replies = asyncio.create_task(side_by_side(bot, ["hello"] * 5))
    await gate.reached(5)
    gate.release()
    assert await replies == ["Done."] * 5


async def test_of_turns_that_prove_dearer_than_expected_only_one_goes_on(bot):
    bot.model.script(writer=(gate := Gate(Reply("Done.", tokens=(200_000, 1)))))
    bot.configure(limits=Limits(user_daily_tokens=200_000))
    replies = asyncio.create_task(side_by_side(bot, ["Name a river"] * 3))
    await gate.reached(3)
    gate.release()
    assert [reply.startswith("Done.") for reply in await replies] == [True] * 3
    assert len(bot.model.asked("verdict")) == 1


@pytest.mark.parametrize("erased", [False, True])
async def test_a_call_that_is_stopped_is_charged(bot, erased):
    bot.model.script(writer=(gate := Gate("Late.")))
    bot.configure(loop=replace(bot.services.loop, brief=False))
    running = asyncio.create_task(bot.ask("word " * 2000))
    await gate.reached()
    shown = await bot.send("/forget" if erased else "/cancel")
    if erased:
        await bot.press(shown, "Erase everything")
    running.cancel()
    await asyncio.wait([running])
    assert await spent(bot) > 2500


async def test_a_voice_note_is_charged_even_if_it_is_stopped(bot):
    begun = asyncio.Event()

    class Ears:
        async def transcribe(self, audio, filename):
            begun.set()
            await asyncio.Future()

    bot.configure(transcriber=Ears())
    note = File(name="voice.ogg", content=bytes(240_000))
    hearing = asyncio.create_task(bot.send("", recording=note))
    await begun.wait()
    await bot.conversation.receive(bot.message("/cancel"))
    await hearing
    assert await spent(bot) == 600


@pytest.mark.parametrize(
    ("given", "tokens"),
    [
        ({"allowed_users": "1,*"}, 200_000),
        ({"allowed_users": "1,2"}, 0),
        ({"allowed_users": "*", "user_daily_tokens": 0}, 0),
    ],
)
def test_a_bot_that_is_open_to_all_has_a_budget_for_them_unless_it_is_lifted(given, tokens):
    assert Settings(**given).guest_daily_tokens == tokens


async def test_the_budget_of_an_open_bot_spares_the_owner(bot):
    bot.configure(limits=Limits(guest_daily_tokens=1), allowed_users=("@ann", "*"))
    for who in ({}, BOB):
        await bot.ask("one", **who)
    assert (await bot.ask("two")).text == "A reply."
    assert "no limit" in (await bot.send("/usage")).text
    assert "You have used today’s tokens" in (await bot.ask("two", **BOB)).text


async def test_turns_beyond_those_at_work_make_no_call_until_an_older_one_ends(bot):
    bot.model.script(writer=(gate := Gate("Done.")))
    bot.services.slots.turns = SoftLimit(2, 60)
    replies = asyncio.create_task(side_by_side(bot, ["Name a river"] * 5))
    await gate.reached(2)
    await bot.send("/usage")
    assert gate.arrivals == 2
    gate.release()
    assert (await replies).count("Done.") == 5
