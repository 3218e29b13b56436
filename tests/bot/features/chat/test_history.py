import asyncio
from datetime import timedelta

import pytest
from sqlmodel import select

from bot.core.services import Limits
from bot.features.admin import housekeeping
from loop import Loop, OpenAIModel
from loop.model import tokens_in
from storage import spending
from storage.tables import ChatSession
from tests.bot.essays import RUBRIC
from tests.bot.harness import CHAT
from tests.fakes.model_server import ModelServer
from tests.fakes.providers import ollama
from tests.fakes.scripted import Fail, Gate, Reply, verdict

FIRST = (
    "I'm planning a week of family dinners. My son has a severe peanut allergy. What about day 1?"
)
KEPT = "Son: peanut allergy."
DINNER = "Roast the carrots with thyme, then add the lentils gently. " * 30


def faithful(asked):
    """It knows of the allergy only if it is shown it."""
    return {"summary": KEPT if "peanut allergy" in asked.last else "Dinners."}


@pytest.fixture
def bot(bot):
    bot.model.script(writer=DINNER, summary=faithful)
    return bot


async def talk(bot, turns, first=FIRST):
    await bot.ask(first)
    for number in range(2, turns + 1):
        await bot.ask(f"What about dinner idea number {number}?")


async def summaries(bot):
    return await bot.database.read(
        lambda db: list(filter(None, db.exec(select(ChatSession.summary))))
    )


async def test_sixteen_dinners_fit_the_default_budget_word_for_word(bot):
    await talk(bot, 16)
    assert FIRST in bot.writer_saw
    assert not bot.model.asked("summary")


async def test_what_falls_out_reaches_writer_judge_and_brief_as_a_summary(bot):
    bot.configure(history_tokens=2000)
    await talk(bot, 16)
    assert 1 < len(bot.model.asked("summary")) < 6
    for purpose in ("writer", "verdict", "brief"):
        assert KEPT in bot.model.asked(purpose)[-1].text
    assert FIRST not in bot.writer_saw
    summarised = "".join(each.last for each in bot.model.asked("summary"))
    for number in range(2, 17):
        assert f"number {number}?" in summarised + bot.writer_saw
    assert not any("no room" in each.text for each in bot.shown)
    assert KEPT in (await bot.send("/memory")).text
    await bot.send("/new")
    await bot.ask("Why?")
    assert KEPT not in bot.writer_saw + (await bot.send("/memory")).text


async def test_a_request_answered_again_has_the_summary_of_its_own_session(bot):
    bot.configure(history_tokens=1000)
    await talk(bot, 5)
    await bot.send("/new")
    await bot.ask("/retry")
    assert KEPT in bot.writer_saw


async def test_many_short_turns_are_summarised_too(bot):
    bot.model.script(writer="Soup.")
    await talk(bot, 102)
    assert KEPT in bot.writer_saw
    assert "no room" not in bot.last.text


async def test_the_reply_is_sent_first_and_the_summary_is_charged(bot):
    bot.configure(history_tokens=500)
    await bot.ask(FIRST)
    bot.model.script(
        writer="Soup. " * 50, summary=(gate := Gate(Reply('{"summary": "S"}', tokens=(700, 7))))
    )
    turn = asyncio.create_task(bot.ask("And day 2?"))
    await gate.reached()
    assert bot.last.text.startswith("Soup.")
    before = await bot.database.read(lambda db: spending.spent(db, bot.time.date()))
    gate.release()
    await turn
    assert await bot.database.read(lambda db: spending.spent(db, bot.time.date())) == before + 707


async def test_a_spent_budget_puts_the_summary_off(bot):
    bot.configure(history_tokens=500)
    await bot.ask(FIRST)
    spent = await bot.database.read(lambda db: spending.spent(db, bot.time.date()))
    bot.configure(limits=Limits(user_daily_tokens=spent + 1))
    await bot.ask("And day 2?")
    assert not bot.model.asked("summary")


@pytest.mark.parametrize(
    "failure", [Fail(), "No.", {"summary": " "}, Reply('{"summary": "Din"}', cut_off=True)]
)
async def test_a_summary_that_fails_loses_nothing(bot, failure):
    bot.configure(history_tokens=1000)
    bot.model.script(summary=failure)
    await talk(bot, 5)
    assert FIRST in bot.writer_saw
    assert "no room" not in bot.last.text
    bot.model.script(summary=faithful)
    assert "no room for 1 earlier turn " in (await bot.ask("And then?")).text
    assert "no room" not in (await bot.ask("And after that?")).text
    assert KEPT in bot.writer_saw


async def test_a_budget_of_nothing_keeps_no_history_and_makes_no_summary(bot):
    bot.configure(history_tokens=0)
    await talk(bot, 3)
    assert "peanut" not in bot.writer_saw
    assert "no room" not in bot.last.text
    assert not bot.model.asked("summary")


async def test_retention_leaves_nothing_of_a_deleted_turn_in_the_summary(bot):
    bot.configure(history_tokens=1000)
    await bot.ask(FIRST)
    bot.time += timedelta(days=20)
    await talk(bot, 5, "And day 2?")
    assert await summaries(bot) == [KEPT]
    bot.time += timedelta(days=20)
    await housekeeping.purge(bot.services, 30)
    assert await summaries(bot) == []
    await bot.ask("And then?")
    assert await summaries(bot) == ["Dinners."]


async def test_forget_erases_the_summary(bot):
    bot.configure(history_tokens=500)
    await talk(bot, 2)
    assert await summaries(bot) == [KEPT]
    question = await bot.send("/forget")
    await bot.press(question, next(iter(question.buttons)))
    assert await summaries(bot) == []


async def test_a_message_too_long_for_the_summarys_model_is_read_in_parts(bot):
    bot.configure(history_tokens=1500)
    bot.model.script(
        summary=lambda asked: Fail("context") if tokens_in(asked.messages) > 800 else faithful
    )
    await talk(bot, 2, DINNER * 3 + FIRST)
    assert await summaries(bot) == [KEPT]


@pytest.mark.parametrize(("context", "is_told"), [(4096, True), (16384, False)])
async def test_a_few_messages_that_ollama_may_have_dropped_are_told_of(context, is_told):
    def counted(asked):
        answer = ollama("Soup.")(asked)
        answer.body["usage"]["prompt_tokens"] = min(tokens_in(asked.messages), 3900)
        return answer

    history = [{"role": role, "content": DINNER} for role in ("user", "assistant")] * 5
    with ModelServer(writer=counted, verdict=verdict()) as server:
        server.loaded = [{"name": "small:latest", "context_length": context}]
        model = OpenAIModel("small", base_url=server.url)
        outcome = await Loop(model, brief=False).run("What next?", history=history)
        await model.aclose()
    assert any(call.left_out for call in outcome.calls) is is_told


async def test_a_small_context_is_fitted_to_and_the_user_is_told_what_it_cost(bot):
    entries = {"writer": DINNER, "verdict": verdict(), "brief": CHAT, "summary": faithful}
    with ModelServer(**{purpose: ollama(each) for purpose, each in entries.items()}) as server:
        model = OpenAIModel("small", base_url=server.url)
        bot.configure(loop=Loop(model))
        await talk(bot, 24)
        await model.aclose()
    replies = [each.text for each in bot.cards.values()]
    assert all(each.startswith(DINNER.strip()) for each in replies)
    [told] = [each for each in replies if each.strip() != DINNER.strip()]
    assert "no room for" in told
    assert KEPT in server.asked("writer")[-1].text
    assert KEPT in server.asked("verdict")[-1].text


async def test_questions_that_are_asked_while_grading_are_summarised_too(bot):
    bot.configure(history_tokens=1000)
    bot.model.script(typed={"kind": "other"})
    await bot.send(f"/rubric {RUBRIC}")
    await bot.send("/grade")
    await talk(bot, 8)
    assert KEPT in bot.writer_saw
    assert "no room" not in bot.last.text
