import pytest

from bot.core.cards import File
from bot.core.ports import Quoted, Sender
from tests.bot.essays import ESSAY, RUBRIC, TYPO, UNMARKED, UNTITLED, as_docx
from tests.bot.features.grading.classroom import file, rows
from tests.bot.harness import ANN, GROUP, Journal
from tests.fakes.scripted import Fail, verdict

BOB = Sender(id=7_000_000_002, language="en", is_admin=False)


@pytest.fixture
async def bot(bot):
    await bot.send(f"/rubric {RUBRIC}")
    return bot


def judge_saw(bot):
    return bot.model.asked("verdict")[-1].text


async def test_a_text_is_judged_once_and_its_card_shows_the_arithmetic(bot):
    flat = {"rating": "C", "gap": "No example.", "evidence": ["asks nothing"]}
    bot.model.script(verdict=verdict(c1=flat, typos=[TYPO]))
    shown = await bot.ask(f"/grade {ESSAY}")
    assert bot.model.purposes == ["verdict"]
    for line in (
        "⚠️ Not passed · 34/50 (pass mark 35)",
        "▰▰▰▰▰▱▱▱▱▱ Argument 15/30",
        "▰▰▰▰▰▰▰▰▰▰ Style 20/20",
        "−1 (typos: 1)",
        "35 − 1 = 34",
        "recieve → receive",
        "“asks nothing”",
        "No example.",
        "Length: 26. Words were counted between spaces",
    ):
        assert line in shown.text
    assert shown.messages == 1


async def test_without_a_pass_mark_there_is_neither_a_pass_nor_a_fail(bot):
    await bot.send(f"/rubric {UNMARKED}")
    bot.model.script(verdict=verdict("C"))
    card = await bot.ask(f"/grade {ESSAY}")
    details = await bot.send("/verdicts")
    for shown in (card, details):
        assert "25/50" in shown.text
        assert "passed" not in shown.text.lower()


async def test_a_deduction_whose_field_is_missing_is_not_applied(bot):
    late = (
        '{"redraft_rubric": 1, "dimensions": [{"name": "A", "points": 10, "criteria": '
        '[{"id": "a", "name": "A", "points": 10}]}], '
        '"deductions": [{"name": "Late", "field": "days_late", "deduct": 1, "per": 1}]}'
    )
    await bot.send("/rubric", file=file("late.json", late))
    assert "Late: not applied" in (await bot.ask(f"/grade {ESSAY}")).text


async def test_what_code_measures_is_scored_by_code(bot):
    await bot.send("/rubric Rubric:\n- Argument: 30 points\n- At most 10 words: 20 points")
    shown = await bot.ask(f"/grade {ESSAY}")
    assert "Scored 30/50" in shown.text
    assert "Too many words: 26, and the limit is 10." in shown.text


async def test_grading_stays_on_until_done_which_gives_the_class_table(bot):
    assert "Grading is on" in (await bot.send("/grade")).text
    await bot.ask("", file=File(name="ann.docx", content=as_docx(ESSAY)))
    assert "is a PDF" in (await bot.send("", file=File(name="cy.pdf", content=b"%PDF-1.7"))).text
    await bot.ask("", file=file("=bob.txt", UNTITLED))
    assert "still on" in (await bot.send("thanks!")).text
    done = await bot.send("/done")
    assert "2 of 3 graded · 2 passed · average 49/50" in done.text
    marks = [(row["file"], row["final_score"], row["Style"]) for row in rows(done)]
    assert marks == [
        ("ann.docx", "50.00", "20.00"),
        ("cy.pdf", "", ""),
        ("'=bob.txt", "48.00", "20.00"),
    ]
    assert rows(done)[1]["status"] == "not_graded"
    assert "is a PDF" in rows(done)[1]["notes"]
    assert (await bot.ask("Why is the sky blue?")).text == "A reply."
    assert "not on" in (await bot.send("/done")).text


async def test_a_refused_file_keeps_its_row_until_it_is_sent_again(bot):
    await bot.send("/grade")
    for name in ("ann.txt", "bob.txt", "bob.txt"):
        await bot.send("", file=file(name, "word " * 9000))
    assert "45,000" in (await bot.send("/verdicts")).text
    await bot.ask("", file=file("ann.txt", ESSAY))
    marks = [(row["file"], row["status"]) for row in rows(await bot.send("/done"))]
    assert marks == [("bob.txt", "not_graded"), ("ann.txt", "satisfied")]


async def test_texts_that_wait_keep_their_rubric_and_reach_the_table_later(bot):
    await bot.send(f"/grade {ESSAY}")
    await bot.send(UNTITLED)
    done = await bot.send("/done")
    await bot.send("/rubric email")
    assert "2 texts are still" in await bot.press(done, "Table of marks")
    await bot.work()
    assert "Only the person" in await bot.press(done, "Table of marks", sender=BOB)
    await bot.press(done, "Table of marks")
    assert [row["total"] for row in rows(bot.last)] == ["50", "50"]


async def test_a_text_that_the_judge_failed_on_can_be_tried_again_and_counts_once(bot):
    bot.model.script(verdict=[Fail(), verdict()])
    failed = await bot.ask(f"/grade {ESSAY}")
    assert "Unchecked" in failed.text
    await bot.ask(UNTITLED)
    await bot.press(failed, "Try again")
    await bot.work()
    assert [row["final_score"] for row in rows(await bot.send("/done"))] == ["50.00", "48.00"]


async def test_words_beside_a_file_are_the_assignment_until_done(bot):
    await bot.ask("/grade Argue for a public service.", file=file("a.txt", ESSAY))
    shown = await bot.ask("Bob Li", file=file("b.txt", UNTITLED))
    assert shown.text.startswith("b.txt · Bob Li")
    assert "Argue for a public service." in judge_saw(bot)
    assert "Bob Li" not in judge_saw(bot)
    assert "libraries" not in judge_saw(bot)


async def test_a_reply_grades_what_it_replies_to(bot):
    await bot.ask("/grade", quoted=Quoted(text=UNTITLED))
    assert UNTITLED in judge_saw(bot)
    first = await bot.ask("/grade", quoted=Quoted(file=file("a.md", ESSAY)))
    await bot.send(f"/rubric {UNMARKED}")
    assert (await bot.ask("/grade", replying_to=first)).text.startswith("a.md\nScored 50/50")
    assert "▰" not in judge_saw(bot)


async def test_a_rubric_inside_an_essay_does_not_replace_the_chats(bot):
    await bot.send("/grade")
    shown = await bot.ask(f"{ESSAY}\n\nRubric:\n- Has words: 60 points\n- Exists: 40 points")
    assert "Argument 30/30" in shown.text


async def test_graded_texts_are_in_verdicts_and_not_in_the_history(bot):
    await bot.ask("/grade", file=file("ann.md", ESSAY))
    await bot.send("/done")
    details = await bot.send("/verdicts")
    assert details.text.startswith("“ann.md”")
    assert "✓ Argument · A" in details.text
    await bot.ask("Why is the sky blue?")
    assert "libraries" not in bot.writer_saw


async def test_revise_it_for_me_starts_the_loop_from_the_text(bot):
    await bot.ask("What is my secret?")
    await bot.send("/rubric assignment Argue for a public service.")
    bot.model.script(writer="# Libraries\n\nBetter.", verdict=[verdict("C", "Thin."), verdict()])
    card = await bot.ask(f"/grade {ESSAY}")
    await bot.press(card, "Revise it for me")
    assert "already working" in await bot.press(card, "Revise it for me")
    revised = await bot.work()
    assert "✅ Passed · 50/50" in revised.text
    for part in ("Keep my voice", "Thin.", "asks nothing", "Argue for a public service."):
        assert part in bot.writer_saw
    assert "secret" not in bot.writer_saw
    assert "asks nothing" in judge_saw(bot)
    await bot.ask("shorter please", replying_to=revised)
    assert "shorter please" in bot.writer_saw


async def test_in_a_group_only_the_graders_own_messages_are_graded(bot):
    await bot.send(f"/rubric {RUBRIC}", at=GROUP)
    await bot.send("/grade", at=GROUP, sender=BOB)
    assert (await bot.ask("Why is the sky blue?", at=GROUP, sender=ANN)).text == "A reply."
    assert "48/50" in (await bot.ask(UNTITLED, at=GROUP, sender=BOB)).text


async def test_without_a_rubric_one_is_offered_and_nothing_is_spent(bot):
    await bot.send("/rubric off")
    shown = await bot.ask(f"/grade {ESSAY}")
    assert "I need a rubric" in shown.text
    assert "rubric:built:english-essay" in shown.buttons.values()
    assert not bot.model.requests


async def test_a_text_may_come_with_its_own_rubric_which_serves_once(bot):
    await bot.send("/rubric off")
    together = await bot.ask(f"/grade {UNTITLED}\n\n{UNMARKED}")
    beside = await bot.ask(f"/grade {UNMARKED}", file=file("a.txt", ESSAY))
    for shown in (together, beside):
        assert "Scored 50/50" in shown.text
        assert "/done" not in shown.text
    assert "No rubric is set" in (await bot.send("/rubric")).text
    assert "now the chat’s rubric" in (await bot.ask(f"/grade {UNMARKED}")).text


async def test_a_text_too_long_to_read_whole_is_refused_by_name(bot):
    shown = await bot.ask("/grade", file=file("novel.txt", "word " * 9000))
    assert "novel.txt has 45,000 characters and the judge reads at most 40,000" in shown.text
    assert not bot.model.requests


async def test_a_repeated_message_and_a_replayed_turn_cost_one_call(bot):
    message, journal = bot.message(f"/grade {ESSAY}"), Journal()
    for _ in range(2):
        await bot.conversation.receive(message)
    for _ in range(2):
        await bot.conversation.run_turn(bot.queue[0], journal)
    assert len(bot.queue) == len(bot.model.requests) == 1
