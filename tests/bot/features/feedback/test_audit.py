import asyncio
from datetime import timedelta

import pytest
from sqlmodel import delete

from bot.core.cards import File
from bot.core.services import Limits
from bot.features.feedback.audit import audit
from storage import spending
from storage.feedback.audits import Audit
from storage.tables import Chat
from tests.bot.essays import RUBRIC
from tests.bot.features.feedback.story import falling_short, passing, rows
from tests.bot.harness import ANN, REVISE, with_length
from tests.fakes.scripted import Fail, Gate, verdict


async def audited(bot):
    return {each.turn_id: each.passed for each in await rows(bot, Audit)}


async def spent(bot, sender_id=None):
    return await bot.database.read(lambda db: spending.spent(db, bot.time.date(), sender_id))


async def test_the_judge_is_asked_just_what_it_was_asked_before_and_nobody_is_told(bot):
    await bot.send("/remember Keep it plain.")
    await passing(bot)
    await passing(bot, "Make it shorter", read_as=REVISE)
    await bot.send("/remember Use long words.")
    first, shown = [asked.text for asked in bot.model.asked("verdict")], len(bot.shown)
    bot.model.requests.clear()
    await audit(bot.services, 100)
    assert sorted(asked.text for asked in bot.model.requests) == sorted(first)
    assert all("Keep it plain." in text for text in first)
    assert len(bot.shown) == shown


async def test_a_sample_is_rated_once_however_many_runs_there_are(bot):
    for _ in range(20):
        await passing(bot, "Name a river")
    bot.model.requests.clear()
    await asyncio.gather(audit(bot.services, 25), audit(bot.services, 25))
    await audit(bot.services, 25)
    assert len(await audited(bot)) == len(bot.model.requests) == 5


async def test_only_the_last_day_s_replies_with_a_verdict_are_rated(bot):
    await passing(bot)
    bot.time += timedelta(hours=25)
    await falling_short(bot)
    bot.model.script(verdict=Fail())
    await bot.ask("Name a river")
    bot.model.script(verdict=verdict())
    await audit(bot.services, 100)
    assert await audited(bot) == {2: True}


async def test_a_fault_found_by_code_still_bars_a_pass(bot):
    long = with_length("at least 50 words", min=50)
    await falling_short(bot, "Describe a harbour in at least 50 words.", read_as=long)
    bot.model.script(verdict=verdict())
    await audit(bot.services, 100)
    assert await audited(bot) == {1: False}


async def test_it_is_paid_from_the_first_half_of_the_overall_budget_and_by_no_user(bot):
    for _ in range(6):
        await passing(bot)
    before, by_ann = await spent(bot), await spent(bot, ANN.id)
    spare = before // 3
    bot.configure(limits=Limits(daily_tokens=2 * (before + spare)))
    await audit(bot.services, 100)
    assert 0 < len(await audited(bot)) < 6
    assert before < await spent(bot) <= before + spare
    assert await spent(bot, ANN.id) == by_ann


async def test_an_outage_ends_the_run_and_the_next_takes_up_the_rest(bot):
    for _ in range(3):
        await passing(bot)
    bot.model.script(verdict=[Fail("unreachable"), verdict()])
    await audit(bot.services, 100)
    assert list((await audited(bot)).values()) == [None]
    await audit(bot.services, 100)
    assert list((await audited(bot)).values()).count(True) == 2


async def test_a_local_model_is_left_to_a_waiting_user(bot):
    await passing(bot)
    bot.configure(small_judge=True)
    await bot.send("hello")
    await audit(bot.services, 100)
    assert await audited(bot) == {}


async def test_a_chat_can_be_answered_and_erased_while_its_reply_is_rated(bot):
    await passing(bot)
    gate = Gate(verdict())
    bot.model.script(verdict=gate)
    running = asyncio.create_task(audit(bot.services, 100))
    await gate.reached()
    assert "Passed" in (await passing(bot)).text
    await bot.database.transact(lambda db: db.exec(delete(Chat)))
    gate.release()
    await running
    assert await audited(bot) == {}


async def test_a_reply_about_a_class_is_rated_again_with_its_marks(bot):
    await bot.send(f"/rubric {RUBRIC}")
    await bot.send("/grade")
    for name in ("Abel", "Bea"):
        await bot.ask("", file=File(name=f"{name}.txt", content=f"So says {name}.".encode()))
    await bot.send("/done")
    await bot.ask("Who is weakest?")
    first = bot.model.asked("verdict")[-1].text
    bot.model.requests.clear()
    await audit(bot.services, 100)
    assert [asked.text for asked in bot.model.requests] == [first]
    assert "Abel.txt" in first


@pytest.mark.parametrize(("command", "calls"), [("/sources", 1), ("/sources clear", 0)])
async def test_a_reply_is_not_rated_again_without_its_source(bot, command, calls):
    await bot.ask("When is it due?", file=File(name="lease.txt", content=b"Rent is due in May."))
    await bot.send(command)
    bot.model.requests.clear()
    await audit(bot.services, 100)
    assert len(bot.model.requests) == calls
