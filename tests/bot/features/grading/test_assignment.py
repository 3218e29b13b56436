import asyncio

import pytest

from loop.calls import run_plainly
from tests.bot.essays import RUBRIC, UNTITLED
from tests.bot.features.grading.classroom import file, rows
from tests.bot.harness import with_length
from tests.fakes.scripted import Fail, Gate, brief, verdict

TASK = "Argue for a public service. Ten words are the most that I will read."
TEN_WORDS = with_length("Ten words are the most", max=10)
TOO_LONG = "and the limit is 10."


@pytest.fixture
async def bot(bot):
    await bot.send(f"/rubric {TASK}\n\n{RUBRIC}")
    await bot.send("/grade")
    bot.model.script(brief=TEN_WORDS)
    return bot


async def hand_in(bot, *names):
    """All are queued before the first is graded, as the files of a zip are."""
    for name in names:
        await bot.send("", file=file(name, UNTITLED))
    await bot.work()
    cards = [each.text for each in bot.cards.values()]
    return [next(text for text in cards if text.startswith(name)) for name in names]


async def test_a_class_reads_its_assignment_once_and_every_text_is_held_to_it(bot):
    reports = await hand_in(bot, "a.txt", "b.txt", "c.txt")
    assert [TOO_LONG in each for each in reports] == [True] * 3
    assert bot.model.purposes == ["brief", "verdict", "verdict", "verdict"]
    asked = bot.model.asked("brief")[0].last
    assert (asked.count(TASK), "is an assignment" in asked) == (1, True)


async def test_a_class_is_judged_side_by_side_on_one_reading_and_ends_in_order(bot):
    slow, quick = Gate(verdict()), Gate(verdict())
    bot.model.script(verdict=lambda asked: slow if "Second" in asked.text else quick)
    names = ["Ada", "Ben", "Cy", "Ben"]
    for name, opening in zip(names, ["First", "Second", "Third", "Fourth"], strict=True):
        await bot.send("", file=file(f"{name}.txt", f"{opening}. {UNTITLED}"))
    later = await bot.send("/done")
    quick.release()
    # The last first, as other processes may take them.
    work = asyncio.gather(*(bot.conversation.run_turn(n, run_plainly) for n in bot.queue[::-1]))
    await quick.reached(3)
    await slow.reached()
    slow.release()
    await work
    await bot.forge(*later.buttons.values())
    assert bot.model.purposes == ["brief", *["verdict"] * 4]
    assert [row["file"] for row in rows(bot.last)] == ["Ada.txt", "Cy.txt", "Ben.txt"]


async def test_a_reading_that_failed_is_tried_again_for_the_next_text(bot):
    bot.model.script(brief=[Fail(), TEN_WORDS])
    reports = await hand_in(bot, "a.txt", "b.txt", "c.txt")
    assert [TOO_LONG in each for each in reports] == [False, True, True]
    assert ["could not be read" in each for each in reports] == [True, False, False]
    assert len(bot.model.asked("brief")) == 2


async def test_a_new_assignment_is_read_afresh_with_its_form(bot):
    await hand_in(bot, "a.txt")
    await bot.send("/rubric assignment Seventeen syllables on libraries, as Bashō would.")
    bot.model.script(brief=brief("write", "haiku"))
    (report,) = await hand_in(bot, "b.txt")
    assert TOO_LONG not in report
    assert "The form has 3 lines" in report
    assert len(bot.model.asked("brief")) == 2
