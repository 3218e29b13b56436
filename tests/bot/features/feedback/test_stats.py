from datetime import UTC, datetime, timedelta

import pytest

from bot.features.feedback.audit import audit
from tests.bot.features.feedback.story import BOB, falling_short, passing
from tests.bot.harness import ANN, GROUP, PRIVATE
from tests.fakes.scripted import Fail, Reply, brief, verdict


@pytest.fixture(autouse=True)
def owned(bot):
    bot.configure(allowed_users=(str(ANN.id), "*"))
    bot.time = datetime.now(UTC)  # Calls are stamped by the real clock.


async def stats(bot, argument="", **how):
    return (await bot.send(f"/stats {argument}", **how)).text


async def test_only_the_owner_sees_the_figures(bot):
    assert await stats(bot) == "The last 7 days\nTurns: 0 · chats: 0"
    assert "Turns" not in await stats(bot, sender=BOB)
    assert "owner" in await bot.forge("stats:7", sender=BOB)


async def test_a_failure_of_a_model_is_neither_a_pass_nor_a_fail(bot):
    await passing(bot)
    await bot.two_rounds(at=GROUP)
    await falling_short(bot)
    bot.model.script(verdict=Fail())
    await bot.ask("Name a river")
    bot.model.script(writer=Fail())
    await bot.ask("hello")
    lines = (await stats(bot)).splitlines()
    assert lines[1:10] == [
        "Turns: 5 · chats: 2",
        "",
        "Replies",
        "✅ Passed: 67% (2 of 3)",
        "In the first round: 33%",
        "⚠️ Not passed: 1",
        "❔ Unchecked: 1",
        "❌ No reply: 1",
        "Rounds a reply: 1.8",
    ]


async def test_tokens_are_summed_and_waits_run_from_request_to_reply(bot):
    judged = Reply('{"answered": true}', tokens=(300, 20))
    read = Reply('{"intent": "chat"}', tokens=(200, 10))
    bot.model.script(brief=read, writer=Reply("The Nile.", tokens=(100, 5)), verdict=judged)
    for seconds in (90, 1.5, 4, 2, 3):
        await bot.send("Name a river")
        bot.time += timedelta(seconds=seconds)
        await bot.work()
    page = await stats(bot)
    assert "median 3.0 s, 95% within 90.0 s" in page
    assert "Tokens: 3,000 in, 175 out\nA turn: 635 tokens, 3.0 calls" in page


async def test_a_period_is_chosen_by_number_or_button(bot):
    await passing(bot)
    bot.time += timedelta(days=10)
    page = await bot.send("/stats")
    assert "Turns: 0" in page.text
    assert "Turns: 1" in await stats(bot, "11")
    await bot.press(page, "30 days")
    assert "The last 30 days\nTurns: 1" in bot.cards[PRIVATE, page.key].text


@pytest.mark.parametrize("argument", ["0", "-1", "week", "9" * 12])
async def test_a_period_that_is_none_is_refused(bot, argument):
    assert "from 1 to 3650" in await stats(bot, argument)


async def test_disagreements_are_placed_by_rubric_and_show_no_text_of_users(bot):
    await bot.press(await passing(bot), "👎")
    await bot.press(await passing(bot), "👍")
    short = await falling_short(bot)
    await bot.press(short, "👍")
    await bot.press(short, "👎", sender=BOB)
    haiku = await falling_short(bot, "Write a haiku about frost.", read_as=brief("write", "haiku"))
    await bot.press(haiku, "👍")
    await passing(bot, "Name a river")
    await bot.forge("vote:5:down")
    assert (await stats(bot)).endswith(
        "👍 3 · 👎 3\nAgainst the verdict: 4\n"
        "• Users’ rubrics, 4 votes: 1 👎 on a pass, 1 👍 on a fail\n"
        "• Plain chat, 1 vote: 1 👎 on a pass\n"
        "• Haiku, 1 vote: 1 👍 on a fail"
    )
    assert "普通对话" in await stats(bot, sender=ANN.model_copy(update={"language": "zh"}))


async def test_the_audit_s_trend_goes_week_by_week(bot):
    for again in ([verdict()], [verdict("C"), verdict(), Fail()]):
        bot.time += timedelta(days=8)
        for _ in again:
            await passing(bot)
        bot.model.script(verdict=again)
        await audit(bot.services, 100)
    assert (await stats(bot)).endswith(
        "• Last 7 days: 50% of 2 pass (100% when sent) · mean score 75%"
        " · 1 overturned · 1 not rated\n"
        "• A week before: 100% of 1 pass (100% when sent) · mean score 100%"
    )
    assert "改判" in await stats(bot, sender=ANN.model_copy(update={"language": "zh"}))
