import pytest

from bot.core.cards import File
from bot.core.ports import Quoted, Sender
from loop.rubric import BUILT_IN_NAMES
from storage import memories
from tests.bot.essays import ESSAY, PROPOSAL, PROSE, RUBRIC, UNMARKED
from tests.bot.harness import GROUP, REQUEST, REVISE, WRITE, with_length
from tests.fakes.scripted import Fail, verdict

MEMBER = Sender(id=7_000_000_002, language="en", is_admin=False)


async def test_the_card_shows_what_code_measures_with_deductions_and_warnings(bot):
    text = RUBRIC.replace("- Style: 20 points", "- At most 300 words: 10 points")
    await bot.send(f"/rubric Argue for a public service.\n\n{text}")
    shown = await bot.send("/rubric")
    for part in (
        "50 points, pass mark 35",
        "At most 300 words (10 points) · measured by code",
        "−2 if there is no title",
        "add up to 40 (30 + 10), but the total is 50",
        "Assignment\nArgue for a public service.",
    ):
        assert part in shown.text
    assert not bot.model.requests


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("/rubric Write on buses.", {"file": File(name="r.txt", content=RUBRIC.encode("utf-16"))}),
        ("/rubric Write on buses.", {"quoted": Quoted(text=RUBRIC)}),
        (
            "/rubric assignment: Write on buses.",
            {"quoted": Quoted(file=File(name="r.md", content=RUBRIC.encode()))},
        ),
        ("/rubric english-essay\nWrite on buses.", {}),
    ],
)
async def test_a_rubric_is_set_with_its_assignment_from_a_file_a_reply_or_a_name(bot, text, how):
    assert "Assignment\nWrite on buses." in (await bot.send(text, **how)).text
    shown = await bot.ask("Write the essay.", read_as=WRITE)
    assert "Passed" in shown.text
    assert "pass mark" in shown.text
    assert "Write on buses." in bot.writer_saw


async def test_a_message_that_is_only_a_rubric_sets_it(bot):
    assert "now the chat’s rubric" in (await bot.ask(UNMARKED)).text
    assert not bot.model.requests
    assert "50/50" in (await bot.ask("Describe a harbour.", read_as=WRITE)).text
    assert (await bot.ask("thanks")).text == "A reply."


async def test_a_file_with_no_command_gets_a_sentence_on_what_to_do(bot):
    shown = await bot.ask("", file=File(name="ann.txt", content=ESSAY.encode()))
    assert "What shall I do with ann.txt?" in shown.text
    assert "archive" in (await bot.ask("", file=File(name="a.rar", content=b"Rar!\x1a"))).text
    assert not bot.model.requests


async def test_prose_is_read_once_by_the_prosecutor_and_serves_texts_sent_meanwhile(bot):
    bot.model.script(rubric=PROPOSAL)
    await bot.send(f"/rubric {PROSE}")
    assert "still reading" in (await bot.send("/rubric email")).text
    await bot.send(f"/grade {ESSAY}")
    assert "Clear line of thought" in (await bot.work()).text
    shown = await bot.send("/rubric")
    assert "stands for “make it good”" in shown.text
    assert "A model read this rubric" in shown.text
    assert bot.model.purposes == ["rubric", "verdict"]
    await bot.press(await bot.send("/verdicts"), "‹ Older")
    assert "Clear line of thought" in bot.last.text
    assert "Passed" not in bot.last.text


@pytest.mark.parametrize("cancelled", [True, False])
async def test_a_rubric_that_was_not_read_leaves_the_old_one(bot, cancelled):
    await bot.send(f"/rubric {RUBRIC}")
    bot.model.script(rubric=PROPOSAL if cancelled else Fail())
    await bot.send(f"/rubric {PROSE}")
    if cancelled:
        await bot.send("/cancel")
    await bot.work()
    assert "pass mark 35" in (await bot.send("/rubric")).text


async def test_a_saved_rubric_is_listed_chosen_and_deleted_in_its_own_chat_only(bot):
    await bot.send(f"/rubric Write on buses.\n\n{RUBRIC}")
    await bot.send("/rubric save Year 9")
    assert "in place of" in (await bot.send("/rubric save year 9")).text
    await bot.send("/rubric off")
    listed = await bot.send("/rubric list")
    assert len(listed.buttons) == len(BUILT_IN_NAMES) + 1
    assert "no longer saved" in await bot.forge(listed.buttons["★ year 9"], at=GROUP)
    await bot.press(listed, "★ year 9")
    assert "Write on buses." in bot.last.text
    assert "pass mark 35" in (await bot.send("/rubric YEAR 9")).text
    await bot.send("/rubric delete year 9")
    assert "no longer saved" in await bot.press(listed, "★ year 9")


@pytest.mark.parametrize("source", [RUBRIC, "school-essay", "sonnet"])
async def test_an_export_imports_to_the_same_rubric(bot, source):
    first = await bot.send(f"/rubric {source}")
    exported = (await bot.send("/rubric export")).card.file
    await bot.send("/rubric off")
    assert (await bot.send("/rubric", file=exported)).text == first.text
    assert (await bot.send("/rubric export")).card.file == exported


@pytest.mark.parametrize(
    "text", ["/rubric email", "/rubric off", "/rubric save x", "/rubric delete x", UNMARKED]
)
async def test_in_a_group_only_admins_change_the_rubric(bot, text):
    shown = await bot.send(f"/rubric {RUBRIC}", at=GROUP)
    assert "admins" in (await bot.send(text, at=GROUP, sender=MEMBER)).text
    assert "admins" in await bot.press(shown, "Turn off", sender=MEMBER)
    assert "admins" in await bot.forge("rubric:built:email", at=GROUP, sender=MEMBER)
    assert "pass mark 35" in (await bot.send("/rubric", at=GROUP, sender=MEMBER)).text


async def test_a_member_cannot_bring_an_old_rubric_back_by_retrying_it(bot):
    bot.model.script(rubric=PROPOSAL)
    await bot.ask(f"/rubric {PROSE}", at=GROUP)
    assert "admins" in (await bot.send("/retry", at=GROUP, sender=MEMBER)).text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("emial", "No rubric is called “emial”"),
        ("Rubric:\n" + "".join(f"- Item {n}: 1 point\n" for n in range(500)), "limit is 50"),
        ("Rubric:\n- Argument: 0 points\n- Style: 20 points", "more than 0"),
        ("Rubric (pass mark 90):\n- Argument: 30 points\n- Style: 20 points", "from 0 to 50"),
        ("save", "Give it a name"),
        ("save off", "choose another name"),
    ],
    ids=lambda value: value[:20],
)
async def test_a_bad_rubric_is_refused_with_its_cause_and_the_old_one_stays(bot, text, cause):
    await bot.send(f"/rubric {RUBRIC}")
    assert cause in (await bot.ask(f"/rubric {text}")).text
    assert "pass mark 35" in (await bot.send("/rubric")).text
    assert not bot.model.requests


async def test_a_follow_up_keeps_the_poems_rubric_across_a_thank_you(bot):
    await bot.ask(REQUEST)
    assert (await bot.ask("thanks!")).text == "A reply."
    assert "100/100" in (await bot.ask("sadder please", read_as=REVISE)).text
    assert "Imagery" in bot.writer_saw


@pytest.mark.parametrize(
    ("request_text", "kept"), [("Describe a harbour.", False), (REQUEST, True)]
)
async def test_turning_the_rubric_off_drops_it_from_follow_ups_but_not_a_pasted_one(
    bot, request_text, kept
):
    await bot.send(f"/rubric {UNMARKED}")
    await bot.ask(request_text, read_as=WRITE)
    await bot.send("/rubric off")
    assert ("Passed" in (await bot.ask("sadder please", read_as=REVISE)).text) is kept
    assert "Argument" not in bot.writer_saw


async def test_revising_again_keeps_the_assignment_that_the_reply_was_written_to(bot):
    await bot.send(f"/rubric Write on buses.\n\n{UNMARKED}")
    bot.model.script(verdict=verdict("B"))
    shown = await bot.ask("Write the essay.", read_as=WRITE)
    await bot.send("/rubric assignment Write on trams.")
    await bot.press(shown, "Revise again")
    await bot.work()
    assert "buses" in bot.writer_saw
    assert "trams" not in bot.writer_saw


async def test_the_writer_is_reminded_of_the_chats_memories(bot):
    await bot.ask("hello")
    await bot.database.transact(lambda db: memories.add(db, 1, "British spelling"))
    await bot.ask("Describe a harbour.")
    assert "British spelling" in bot.writer_saw


async def test_a_reply_to_the_rubric_corrects_it_and_keeps_the_assignment(bot):
    shown = await bot.send("/rubric Rubric:\n- Fluency: 9 points\n- Range: 9 points")
    await bot.send("/rubric assignment On towns.")
    await bot.send("/grade")
    bot.model.script(amendment={"criteria": [], "mean": True, "total": 9})
    corrected = await bot.ask("it's the mean, out of 9", replying_to=shown)
    for part in ("9 points, no pass mark", "the mean of the criteria", "On towns."):
        assert part in corrected.text
    assert "Scored 9/9" in (await bot.ask("Towns need libraries, and buses too.")).text


async def test_of_two_rubrics_the_user_is_asked_which(bot):
    def read(asked):
        criteria = [{"name": "Claim"}] if "Use this one: Essay" in asked.last else []
        return {"alternatives": ["Story", "Essay"], "criteria": criteria}

    bot.model.script(rubric=read)
    asked = await bot.ask(f"/rubric For a story: plot. For an essay: a claim. {PROSE}")
    assert list(asked.buttons) == ["Story", "Essay"]
    assert "No rubric is set" in (await bot.send("/rubric")).text
    await bot.press(asked, "Essay")
    assert "Claim" in (await bot.work()).text


async def test_a_reply_is_held_to_the_limit_that_the_model_reads_in_the_assignment(bot):
    await bot.send(f"/rubric On buses. Five words will do, and no more.\n\n{UNMARKED}")
    bot.model.script(writer="Buses are slow, but they are cheap.")
    shown = await bot.ask("Write it.", read_as=with_length("Five words will do", max=5))
    assert "Five words will do" in bot.model.asked("brief")[0].last
    assert "Too many words: 7, and the limit is 5." in shown.text


async def test_the_wording_of_an_assignment_does_not_overrule_the_models_reading(bot):
    await bot.send(f"/rubric Write a sonnet, or an essay on one.\n\n{UNMARKED}")
    assert "✅" in (await bot.ask("Write it.", read_as=WRITE)).text
