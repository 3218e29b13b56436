import pytest

from loop.model import Abilities
from tests.fakes.scripted import Fail, brief, verdict
from tests.loop.samples import CI, CI_REQUEST, HAIKU, JUEJU, LIMERICK, OTHER_HAIKU

NEW_END = JUEJU.replace("飞入芦花不肯休", "点破寒江万顷秋")
ENDINGS = {"4": ["飞入芦花深处藏", "点破寒江万顷秋", "带得余凉上小楼", "掠过荻花白满洲啊"]}
FAULTY = "细雨敲窗夜未央，孤灯照影忆家乡。十年漂泊江湖远，一枕秋风梦里寒。"


@pytest.fixture
def poet(bot):
    async def says(text, reading, writer="A reply.", replying_to=None, **script):
        bot.model.script(brief=reading, writer=writer, **{"repair": {}} | script)
        bot.model.requests.clear()
        return await bot.ask(text, replying_to=replying_to)

    bot.says = says
    return bot


async def jueju(poet):
    return await poet.says("七绝 夜渡", brief("write", "七绝"), JUEJU)


async def test_only_the_named_line_changes_and_the_reply_marks_it(poet):
    await jueju(poet)
    meddling = NEW_END.replace("野渡无人", "古渡无人").replace("夜渡", "秋渡")
    reply = await poet.says("结句太弱", brief("revise", lines=[4]), meddling)
    assert reply.text.startswith(NEW_END)
    assert [span.text for span in reply.card.spans if span.style == "underline"] == [
        "点破寒江万顷秋"
    ]
    assert "Version 2" in reply.text
    assert "七绝 夜渡" in poet.model.asked("writer")[-1].messages[0].content


async def test_a_writer_that_gives_only_the_new_line_is_understood(poet):
    await jueju(poet)
    assert (
        await poet.says("换结句", brief("revise", lines=[4]), "点破寒江万顷秋。")
    ).text.startswith(NEW_END)


async def test_a_rhyme_partner_that_must_change_is_named(poet):
    await poet.says("limerick on bread", brief("write", "limerick"), LIMERICK)
    changed = LIMERICK.replace("with the tide", "in the night").replace(
        "spilled down the side", "blocked out the light"
    )
    reply = await poet.says(
        "line 3 is clunky", brief("revise", lines=[3]), changed.replace("baker", "joker")
    )
    assert reply.text.startswith(changed)
    assert "Line 4 had to change too, to keep the rhyme." in reply.text


async def test_repair_sees_the_original_request_and_the_preferences(poet):
    await poet.send("/remember 不用生僻字")
    await jueju(poet)
    off_rhyme = JUEJU.replace("飞入芦花不肯休", "飞入芦花深处藏")
    reply = await poet.says("结句太弱", brief("revise", lines=[4]), off_rhyme, repair=ENDINGS)
    assert all(each in poet.model.asked("repair")[0].last for each in ("七绝 夜渡", "不用生僻字"))
    assert "Line 4 was mended to fit the form." in reply.text


async def test_options_are_checked_in_place_and_a_pick_is_a_new_version_that_is_judged(poet):
    await jueju(poet)
    offer = await poet.says(
        "结句给我三个备选", brief("options", lines=[4], count=3), repair=ENDINGS
    )
    assert list(offer.buttons) == ["1. 点破寒江万顷秋", "2. 带得余凉上小楼"]
    poet.model.requests.clear()
    await poet.press(offer, "1. 点破寒江万顷秋")
    assert (await poet.work()).text.startswith(NEW_END)
    assert poet.model.purposes == ["verdict"]
    second = await poet.says("算了，用第二个", brief("revise", option=2))
    assert ("带得余凉上小楼。" in second.text, "Version 3" in second.text) == (True, True)
    assert "no option 5" in (await poet.says("用第五个", Fail())).text


async def test_with_no_sound_option_it_says_so(poet):
    await jueju(poet)
    reply = await poet.says("结句的备选", brief("options", lines=[4]), repair={"4": ["太短"]})
    assert "None of the candidates for line 4" in reply.text


async def test_an_earlier_version_comes_back_exactly_with_its_verdict_and_no_call(poet):
    poet.model.script(verdict=verdict("B"))
    await jueju(poet)
    await poet.says("结句太弱", brief("revise", lines=[4]), NEW_END, verdict=verdict())
    poet.model.requests.clear()
    back = await poet.ask("/undo")
    assert (back.text.startswith(JUEJU), "85/100" in back.text, poet.model.requests) == (
        True,
        True,
        [],
    )
    assert "none to go back to" in (await poet.ask("/undo")).text
    await poet.press(await poet.send("/versions"), "Back to 2")
    assert (await poet.work()).text.startswith(NEW_END)
    said = await poet.says("还是头一版好", brief("restore", version=1))
    assert (said.text.startswith(JUEJU), "verdict" in poet.model.purposes) == (True, False)
    assert "no version 7" in (await poet.ask("/undo 7")).text


async def test_the_piece_and_its_rubric_last_through_questions_and_thanks_until_new(poet):
    short = verdict(c4={"rating": "D", "gap": "意象太杂"})
    await poet.says(CI_REQUEST, brief("write", "ci"), CI, verdict=short)
    await poet.says("为什么没过", brief("chat"), verdict=verdict())
    assert "意象太杂" in poet.writer_saw
    await poet.says("谢谢", brief("chat"))
    await poet.says("换成七绝", brief("revise", "七绝"), JUEJU)
    page = (await poet.verdicts("Details")).text + (await poet.verdicts("Round 1")).text
    assert all(
        each in page
        for each in (
            "Read by the model as: a change to the piece · 七绝",
            "意象选用",
            "Checked as: 七绝",
        )
    )
    await poet.send("/new")
    assert "no piece" in (await poet.send("/versions")).text


async def test_a_new_form_brings_its_own_built_in_rubric(poet):
    await poet.says("haiku on rain", brief("write", "haiku"), HAIKU)
    reply = await poet.says(
        "make it free verse",
        brief("revise", "free verse"),
        "Rain again,\nand the dog will not go out.",
    )
    assert "Passed" in reply.text
    assert "Line breaks" in poet.writer_saw


async def test_a_reply_to_an_older_answer_makes_that_the_piece(poet):
    older = await jueju(poet)
    await poet.says("haiku on rain", brief("write", "haiku"), HAIKU)
    reply = await poet.says("结句太弱", brief("revise", lines=[4]), NEW_END, replying_to=older)
    assert reply.text.startswith(NEW_END)
    assert "野渡无人" in (await poet.send("/versions")).text


async def test_trying_harder_adds_a_version_and_verdicts_shows_the_drafts_that_lost(poet):
    first = await poet.says("haiku on rain", brief("write", "haiku"), HAIKU)
    poet.model.script(
        writer=[
            OTHER_HAIKU,
            OTHER_HAIKU.replace("First", "Hard"),
            OTHER_HAIKU.replace("First", "Late"),
        ]
    )
    await poet.press(first, "Try harder")
    assert "Try harder" not in (await poet.work()).buttons
    page = (await poet.send("/verdicts")).text
    assert ("Draft 3" in page, page.count("Lost to number 3")) == (True, 2)
    assert (await poet.ask("/undo")).text.startswith(HAIKU)


@pytest.mark.parametrize(
    "reading", [brief("review"), brief("review", "七绝", begins="细雨敲窗", ends="梦里寒")]
)
async def test_ones_own_poem_gets_the_critique_first_and_is_mended_only_where_faulty(poet, reading):
    review = await poet.says(f"帮我看看这首七绝：{FAULTY}", reading, "第三句最好。")
    assert review.text.index("寒") > review.text.index("第三句最好。")
    assert "It must end on a character of" in poet.writer_saw
    rewritten = "冷雨敲窗夜未央，孤灯照影忆家乡。十年漂泊江湖远，一枕秋风梦里长。"
    mended = await poet.says("把这首改合律", brief("revise"), rewritten)
    assert mended.text.startswith(FAULTY.replace("寒", "长"))
    await poet.press(review, "Mend the faults")
    assert (await poet.work()).text.startswith(FAULTY.replace("寒", "长"))


async def test_a_kept_lines_old_fault_is_not_revised_in_vain(poet):
    await poet.says(FAULTY, brief("review"))
    reply = await poet.says(
        "首句换一下", brief("revise", lines=[1]), FAULTY.replace("细雨", "冷雨")
    )
    assert ("Not passed" in reply.text, poet.model.purposes.count("verdict")) == (True, 1)


async def test_a_footer_says_what_is_missing_and_what_was_not_checked(poet):
    gap = {"rating": "C", "gap": "The last line only sums up."}
    reply = await poet.says(
        "haiku on rain", brief("write", "haiku"), HAIKU, verdict=verdict(cut=gap)
    )
    assert (
        "Not passed · 90/100\nA pass needs a B throughout. Below it: Cut\n"
        "▸ The last line only sums up." in reply.text
    )
    reply = await poet.says("a rondeau", brief("write", "rondeau"), HAIKU, verdict=verdict())
    assert "The form was not checked: code cannot scan this one (rondeau)." in reply.text


async def test_a_small_judges_opinion_does_not_read_as_a_pass(poet):
    poet.model.abilities = Abilities(small=True)
    reply = await poet.says("haiku on rain", brief("write", "haiku"), HAIKU, verdict=verdict("B"))
    assert not any(each in reply.text for each in ("✅", "Passed"))
    assert (
        "Verified by code: Five, seven, five\n"
        "A small model’s opinion, not to be relied on: 82/100" in reply.text
    )


async def test_a_chats_effort_and_rhyme_book_are_its_settings(poet):
    await poet.send("/settings effort best")
    await poet.send("/settings rhyme 中华新韵")
    await jueju(poet)
    assert (len(poet.model.asked("writer")), "新韵" in poet.writer_saw) == (3, True)
    for command in ("/rhyme 东", f"/check 七绝\n{FAULTY}"):
        assert "新韵" in (await poet.send(command)).text


async def test_while_grading_a_question_is_answered_from_the_verdicts(poet):
    await poet.send("/rubric haiku")
    poet.model.script(verdict=verdict(cut={"rating": "C", "gap": "Nothing is cut."}))
    await poet.ask(f"/grade {HAIKU}")
    poet.model.script(typed={"kind": "other"})
    reply = await poet.says(
        "why is line 3 wrong in the first one?", brief("chat"), "It has no cut.", verdict=verdict()
    )
    assert (reply.text, "Nothing is cut." in poet.writer_saw) == ("It has no cut.", True)


async def test_a_bare_check_checks_the_piece_also_after_a_question(poet):
    await jueju(poet)
    await poet.says("用了什么典", brief("chat"))
    assert "野渡无人" in (await poet.send("/check")).text


@pytest.mark.parametrize("said", ["Sorry, I can't help with that.", "Which way would you like it?"])
async def test_an_unmarked_question_or_refusal_does_not_become_a_line(poet, said):
    await poet.says("a haiku", brief("write", "haiku"), HAIKU)
    assert (await poet.says("line 2 is weak", brief("revise", lines=[2]), said)).text == said
    assert "Version 2" not in (await poet.send("/versions")).text


@pytest.mark.parametrize(
    ("poem", "number", "old"),
    [
        ("夜\n\n灯还亮着\n母亲的收音机\n停在天气预报\n\n没有人去关它\n也没有人听。", 1, "灯还亮着"),
        ("灯还亮着，像从前\n母亲的收音机\n停在天气预报\n\n没有人去关它。", 2, "母亲的收音机"),
        ("The lamp is on\nher radio\nreads the forecast\n\nNobody turns it off.", 4, "Nobody"),
    ],
)
async def test_free_verse_is_numbered_by_its_rows(poet, poem, number, old):
    await poet.says("a poem", brief("write", "free verse"), poem)
    changed = poem.replace(old, "Rain" if poem.isascii() else "雨")
    meddling = changed.replace("天气预报", "新闻").replace("forecast", "news")
    reply = await poet.says("change that one", brief("revise", lines=[number]), meddling)
    assert reply.text.startswith(changed)


@pytest.mark.parametrize("between", [brief("revise", "free verse"), brief("restore")])
async def test_an_offer_ends_with_the_text_that_it_was_checked_in(poet, between):
    await jueju(poet)
    await poet.says("改结句", brief("revise"), JUEJU.replace("不肯休", "未肯休"))
    await poet.says("结句给我备选", brief("options", lines=[4]), repair=ENDINGS)
    await poet.says("换一换", between, "夜里\n没有人\n渡口\n只有鸟")
    reply = await poet.says("用第二个", brief("revise", option=2), "夜里\n没有船\n渡口\n只有鸟")
    assert "带得余凉上小楼" not in reply.text


async def test_a_change_can_give_the_piece_another_number_or_no_form(poet):
    await poet.says("a haiku", brief("write", "haiku"), HAIKU)
    both = f"{HAIKU}\n\n{OTHER_HAIKU}"
    assert "✅" in (await poet.says("make it two", brief("revise", count=2), both)).text
    assert "✅" in (await poet.says("just the second", brief("revise", count=1), OTHER_HAIKU)).text
    prose = "It rained, and the kettle sang."
    assert (
        await poet.says("as a paragraph", brief("revise", "prose", slight=True), prose)
    ).text == prose


async def test_revise_again_may_keep_the_line_that_it_changed(poet):
    await jueju(poet)
    reply = await poet.says("结句太弱", brief("revise", lines=[4]), NEW_END, verdict=verdict("B"))
    await poet.press(reply, "Revise again")
    await poet.work()
    assert "✅" in poet.last.text


@pytest.mark.parametrize(
    ("message", "reading"),
    [
        (f'{HAIKU}\nis "{HAIKU[-8:]}" weak?', {"begins": HAIKU[:9], "ends": HAIKU[-8:]}),
        (f'Is "{HAIKU[:9]}" too plain?\n{HAIKU}', {"begins": HAIKU[:9], "ends": HAIKU[-8:]}),
        (f"{HAIKU}\nwhat do you think?", {}),
    ],
)
async def test_the_question_beside_ones_own_poem_is_no_part_of_it(poet, message, reading):
    assert "No faults" in (await poet.says(message, brief("review", "haiku", **reading))).text


async def test_a_poem_that_comes_with_the_order_to_mend_it_is_mended(poet):
    mended = FAULTY.replace("梦里寒", "梦里长")
    reply = await poet.says(f"把这首改合律：{FAULTY}", brief("revise", "七绝"), mended)
    assert reply.text.startswith(mended)


async def test_options_for_prose_are_not_held_to_what_a_line_of_verse_is(poet):
    await poet.says(
        "a note to the team", brief("write", slight=True), "Hello all.\nThe inbox is live."
    )
    given = {"1": ["Anywho, " + "hello again, " * 12 + "team."]}
    assert (await poet.says("other openings", brief("options", lines=[1]), repair=given)).buttons
