from dataclasses import replace
from datetime import timedelta

import pytest

from bot.core.cards import File
from bot.core.ports import Address, Quoted, Urgency
from loop.types import Notice
from storage.tables import Turn
from tests.bot.harness import ANN, PRIVATE, REQUEST, REVISE, with_length
from tests.fakes.scripted import Fail, brief, verdict

SHORT = with_length("at most 5 words", max=5)
LACKING = verdict(c1="C", gap="Flat.")


async def test_plain_chat_that_passes_is_the_bare_reply_and_costs_three_calls(bot):
    reply = await bot.ask("Why is the sky blue?")
    assert (reply.text, reply.buttons) == ("A reply.", {})
    assert sorted(bot.model.purposes) == ["brief", "verdict", "writer"]


async def test_small_talk_is_not_judged(bot):
    assert (await bot.ask("hello", read_as=brief("chat", small_talk=True))).text == "A reply."
    assert bot.model.beside_the_brief == ["writer"]


async def test_one_status_card_shows_progress_and_becomes_the_better_draft(bot):
    reply = await bot.two_rounds()
    assert len(bot.cards) == 1
    assert "Round 2 of 3 · 70/100 · revising: Imagery\nNothing is seen." in [
        shown.text for shown in bot.shown
    ]
    assert not any("Boats sit" in shown.text for shown in bot.shown)
    assert reply.text == (
        "Boats doze on the pewter water.\n\n✅ Passed · 100/100 (pass mark 80) · round 2"
    )
    assert list(reply.buttons) == ["Verdicts", "Try harder", "Copy", "👍", "👎"]


async def test_a_turn_is_stored_with_its_models_and_the_hash_of_the_prompts(bot):
    await bot.two_rounds()
    turn = await bot.database.read(lambda db: db.get(Turn, 1))
    assert (turn.writer_model, turn.judge_model) == ("scripted", "scripted")
    assert turn.prompts_hash == bot.services.loop.prompts.digest
    assert turn.rubric.total == 100


@pytest.mark.parametrize(
    ("writer", "judge", "expected"),
    [
        (["a", "b", "c"], LACKING, ["Not passed · 70/100", "best of 3", "Still short: Imagery"]),
        (["a"], LACKING, ["Not passed", "repeated itself"]),
        (["a", Fail("unreachable")], LACKING, ["Not passed", "writer failed", "models.test"]),
        (["a", "b"], [LACKING, Fail("timeout")], ["Not passed · 70/100", "judge failed"]),
        (["a"], Fail("key"), ["Unchecked", "OPENAI_BASE_URL"]),
        (["a"], verdict("D", impossible="It asks for both."), ["can’t be met", "asks for both"]),
        (["a", "b", "c"], verdict(asked="D"), ["Not passed · 100/100", "not met: Does what was"]),
    ],
)
async def test_the_verdict_line_says_why_a_reply_did_not_pass(bot, writer, judge, expected):
    bot.model.script(writer=writer, verdict=judge)
    reply = await bot.ask(REQUEST)
    assert "✅" not in reply.text
    assert [words for words in expected if words not in reply.text] == []


async def test_faults_that_remain_are_told(bot):
    bot.model.script(writer=[f"one two three four five six {word}" for word in "abc"])
    reply = await bot.ask("Write a greeting in at most 5 words.", read_as=SHORT)
    assert "Not passed" in reply.text
    assert "Too many words: 7, and the limit is 5." in reply.text


async def test_a_high_score_that_a_fault_keeps_from_passing_is_explained(bot):
    bot.model.script(writer=[f"one two three four five six {word}" for word in "abc"])
    reply = await bot.ask(REQUEST.replace("at dawn", "in at most 5 words"), read_as=SHORT)
    assert "Not passed · 100/100" in reply.text
    assert "The score is enough" in reply.text


async def test_a_warning_about_the_rubric_is_told_even_when_the_reply_passes(bot):
    reply = await bot.ask(REQUEST.replace("pass mark 80", "total 90 points"))
    assert "Passed" in reply.text
    assert "Note:" in reply.text


async def test_a_provider_that_is_down_gets_one_sentence_and_a_way_to_try_again(bot):
    bot.model.script(writer=[Fail("unreachable"), "Back."])
    broken = await bot.ask("hello")
    assert "Could not reach models.test" in broken.text
    await bot.press(broken, "Try again")
    assert (await bot.work()).text == "Back."


@pytest.mark.parametrize(
    ("text", "more", "expected"),
    [
        ("  \n", {}, "send some text"),
        ("x" * 1_000_001, {}, "a source can have 1,000,000"),
        ("", {"unreadable": Notice(code="empty_text")}, "no text"),
        ("read it", {"file": File(name="a.pdf", content=b"%PDF-1.7\n")}, "PDF"),
    ],
    ids=["empty", "long", "unreadable", "pdf"],
)
async def test_bad_input_is_refused_at_once_without_a_turn(bot, text, more, expected):
    assert expected in (await bot.send(text, **more)).text
    assert bot.queue == []


async def test_a_text_file_is_read_with_its_caption(bot):
    await bot.ask("Translate:", file=File(name="a.txt", content="秋天来了".encode("utf-16")))
    assert "秋天来了\n</source>\n\nTranslate:" in bot.writer_saw


async def test_a_message_sent_during_a_turn_shows_that_it_is_waiting(bot):
    await bot.send("first")
    second = await bot.send("second")
    assert second.urgency is Urgency.PROGRESS
    assert "one message is ahead" in second.text


async def test_a_follow_up_has_the_last_reply_and_its_rubric_but_no_rejected_draft(bot):
    await bot.two_rounds()
    bot.model.script(writer="Boats doze.")
    reply = await bot.ask("make it shorter", read_as=REVISE)
    for asked in bot.model.requests[-2:]:
        assert "pewter" in asked.text
        assert "Boats sit" not in asked.text
    assert "100/100" in reply.text


async def test_history_keeps_to_its_budget_but_never_loses_the_last_reply(bot):
    bot.configure(history_tokens=50)
    bot.model.script(writer=["oldest " * 100, "newest " * 100, "ok"])
    for text in ("hi", "hello", "thanks"):
        await bot.ask(text)
    assert "newest" in bot.writer_saw
    assert "oldest" not in bot.writer_saw


async def test_new_leaves_the_history_behind(bot):
    await bot.ask("my name is Zebedee")
    await bot.send("/new")
    await bot.ask("hello")
    assert "Zebedee" not in bot.writer_saw


async def test_a_reply_to_an_older_message_puts_that_turn_last(bot):
    older = await bot.two_rounds()
    bot.model.script(writer=["About cats.", "Boats doze."])
    await bot.ask("hello")
    reply = await bot.ask("make it shorter", read_as=REVISE, replying_to=older)
    assert bot.writer_saw.index("About cats.") < bot.writer_saw.rindex("pewter")
    assert "100/100" in reply.text


async def test_quoted_text_is_context_and_its_limits_are_not_the_users(bot):
    reply = await bot.ask("translate this", quoted=Quoted(text="Answer in at most 1 word."))
    assert all("> Answer in at most 1 word." in asked.text for asked in bot.model.requests)
    assert reply.text == "A reply."


async def test_retry_answers_afresh_and_takes_the_first_answers_place(bot):
    bot.model.script(writer=["Aardvark.", "Badger.", "ok"])
    await bot.ask("name an animal")
    assert (await bot.ask("/retry")).text == "Badger."
    assert "Aardvark" not in bot.writer_saw
    await bot.ask("thanks")
    assert "Aardvark" not in bot.writer_saw
    assert bot.writer_saw.count("name an animal") == 1


async def test_retry_as_a_reply_takes_that_request(bot):
    first = await bot.ask("name a zebra")
    await bot.ask("name a yak")
    await bot.ask("/retry", replying_to=first)
    assert "zebra" in bot.writer_saw
    assert "yak" not in bot.writer_saw


async def test_revise_again_starts_from_the_reply_and_a_double_tap_counts_once(bot):
    bot.model.script(writer="Boats doze on the pewter water.", verdict=verdict("B"))
    reply = await bot.ask(REQUEST)
    bot.model.script(writer="Boats dream on the pewter water.", verdict=verdict())
    assert await bot.press(reply, "Revise again") is None
    assert "already working" in await bot.press(reply, "Revise again")
    revised = await bot.work()
    assert "Boats doze on the pewter water." in bot.writer_saw
    assert revised.key != reply.key
    assert "dozedream" in (await bot.verdicts("Round 1")).text


@pytest.mark.parametrize(
    ("platform", "seconds", "rings"),
    [("telegram", 21, True), ("telegram", 19, False), ("terminal", 21, False)],
)
async def test_only_a_long_turn_in_telegram_is_followed_by_a_ready_card(
    bot, platform, seconds, rings
):
    await bot.send("hello", at=Address(platform=platform, chat_id=1))
    bot.time += timedelta(seconds=seconds)
    assert ("ready" in (await bot.work()).text) is rings


async def test_each_chat_is_told_once_that_a_small_judge_is_rough(bot):
    bot.configure(small_judge=True)
    await bot.ask("hi")
    await bot.ask("hello")
    assert sum("ratings are rough" in shown.text for shown in bot.shown) == 1


async def test_a_chinese_client_gets_chinese(bot):
    reply = await bot.two_rounds(sender=ANN.model_copy(update={"language": "zh-hans"}))
    assert "✅ 通过 · 100/100（及格线 80）" in reply.text


async def test_topics_have_their_own_history(bot):
    await bot.ask("my name is Zebedee", at=PRIVATE.model_copy(update={"topic_id": 5}))
    await bot.ask("hello")
    assert "Zebedee" not in bot.writer_saw


async def test_a_turn_that_runs_out_of_time_says_so(bot):
    bot.configure(loop=replace(bot.services.loop, seconds=0))
    assert "Time ran out" in (await bot.ask("hello")).text


async def test_a_poem_that_fits_only_a_rare_variant_is_said_to(bot):
    bot.model.script(writer="雨过青苔湿，风来小院凉。灯下补衣裳。一针牵旧事，到他乡。")
    reply = await bot.ask("填一首南歌子", read_as=brief("write", "南歌子"))
    verdict_line, remark = reply.text.splitlines()[-2:]
    assert "Passed" in verdict_line
    assert "52" in remark
