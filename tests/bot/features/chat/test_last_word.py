"""The user's words outrank the form, the rubric and the judge."""

import pytest

from bot.core.ports import Quoted
from storage import pieces
from tests.fakes.scripted import Fail, brief, verdict
from tests.loop.samples import JUEJU

BIRTHDAY = """五十年来绛帐香，金陵秋好正称觞。
一生杜句灯前讲，六代江山笔底藏。
曾许春风容末座，今看玉树满华堂。
小窗兰蕙花初发，岁岁清芬伴寿长。"""
ANNEXES = """

注：绛帐用马融事；“秋”“兰”二字嵌名。

Fifty years of fragrance from the crimson curtain;
autumn is fine in Nanjing, and we raise the cup."""
DICTATED = BIRTHDAY.replace("金陵秋好正称觞", "秋满金陵共举觞")
NEAR = {"2": ["金陵秋色入壶觞", "秋到金陵共举觞", "金陵秋满共称觞", "金陵秋满共举觞"]}
COAT = """The kettle ticks. My mother's coat still hangs
beside the door, its pockets full of string.
I never learned the words of what she sang
while pegging sheets, or why she'd stop and bring
the basket in before it started raining.
The neighbours say I ought to clear the hall.
I tell them that I will. I'm not complaining,
it's only that the house has got so small
and every cupboard is a kind of wound.
On Tuesday I put on the coat and walked
down to the allotments and around
the beds where she and Mrs. Okafor talked.
The beans had climbed with nobody to tie them.
I had the string. I stood there, right beside them."""
CI = """浣溪沙·秋夜
小院秋深落叶黄，孤灯独坐夜初长。十年往事到心头。
雁过南楼书不至，月照西窗梦难成。起来无语立空廊。"""
MENDED_CI = CI.replace("到心头", "费思量").replace("月照西窗梦难成", "风来西牖梦犹凉")
CICADA = """高树藏身久，清声入夏长。
餐风知味淡，饮露觉心凉。
蜕骨留苔径，遗音过草堂。
夜来风雨过，一叶下横塘。"""
OWN_RUBRIC = "写首咏蝉的五律。\n\n评分标准：\n- 不落俗套：40分\n- 意象：30分\n- 结句有余味：30分"


@pytest.fixture
def poet(bot):
    async def says(text, reading, writer="A reply.", how=None, **script):
        bot.model.script(brief=reading, writer=writer, **{"repair": {}} | script)
        bot.model.requests.clear()
        return await bot.ask(text, **how or {})

    async def taps(shown, label):
        bot.model.requests.clear()
        await bot.press(shown, label)
        return await bot.work()

    bot.says, bot.taps = says, taps
    return bot


async def birthday(poet):
    return await poet.says("写首七律贺寿", brief("write", "七律 七阳"), BIRTHDAY)


async def dictate(poet, **script):
    await birthday(poet)
    reading = brief("revise", lines=[2], dictated="秋满金陵共举觞")
    return await poet.says("不对，第二句改成“秋满金陵共举觞”", reading, **{"repair": NEAR} | script)


async def review(poet, poem=COAT):
    reading = brief("review", "sonnet", begins="The kettle", ends="beside them.")
    return await poet.says(f"Here's one of mine. Be honest.\n\n{poem}", reading, "It is moving.")


async def current(poet):
    address = poet.last.address
    _, piece = await poet.database.read(lambda db: pieces.in_hand(db, 1, address.topic_id))
    return piece.current


def folded(shown):
    return "\n".join(span.text for span in shown.card.spans if span.style == "folded")


async def test_a_dictated_line_that_breaks_the_form_stays_beside_the_nearest_that_fit(poet):
    reply = await dictate(poet)
    assert reply.text.startswith(DICTATED)
    assert "(失对): “满” should be" in reply.text
    assert list(reply.buttons) == ["1. 金陵秋满共称觞", "2. 金陵秋色入壶觞", "Keep mine"]
    assert poet.model.purposes == ["brief", "repair"]
    mended = await poet.taps(reply, "1. 金陵秋满共称觞")
    assert "金陵秋满共称觞。" in mended.text
    assert "✅ Passed" in mended.text


async def test_a_line_that_the_writer_copies_from_the_message_is_dictated_too(poet):
    await birthday(poet)
    reading = brief("revise", lines=[2], demands=["第二句是“秋满金陵共举觞”"])
    reply = await poet.says("不对，第二句改成“秋满金陵共举觞”", reading, DICTATED, repair=NEAR)
    assert reply.text.startswith(DICTATED)
    assert poet.model.purposes == ["brief", "writer", "repair"]
    await poet.taps(reply, "1. 金陵秋满共称觞")
    assert "] 第二句是" not in poet.model.asked("verdict")[0].last


async def test_a_kept_line_costs_nothing_and_no_later_change_repairs_it(poet):
    kept = await poet.taps(await dictate(poet), "Keep mine")
    assert kept.text.startswith(DICTATED)
    assert "✅ Passed · 100/100" in kept.text
    assert "Kept as your choice: “满” in line 2" in kept.text
    warmer = DICTATED.replace("伴寿长", "伴寿康")
    later = await poet.says("再喜庆些", brief("revise"), warmer, repair=NEAR)
    assert later.text.startswith(warmer)
    assert "Kept as your choice" in later.text
    assert poet.model.purposes == ["brief", "writer", "verdict"]
    assert "The user dictated line 2" in poet.writer_saw


async def test_a_dictated_line_is_not_repaired_while_the_choice_is_open(poet):
    await dictate(poet)
    warmer = DICTATED.replace("伴寿长", "伴寿康")
    assert (await poet.says("再喜庆些", brief("revise"), warmer, repair=NEAR)).text.startswith(
        warmer
    )
    assert "repair" not in poet.model.purposes


async def test_the_fault_is_told_even_if_no_mended_line_can_be_had(poet):
    reply = await dictate(poet, repair=Fail())
    assert "失对" in reply.text
    assert list(reply.buttons) == ["Keep mine"]


async def test_a_sound_dictated_line_goes_in_as_typed_with_no_writer(poet):
    await birthday(poet)
    reading = brief("revise", lines=[3, 4], dictated="“一生杜律灯前讲，六代烟霞笔底藏。”")
    reply = await poet.says("颔联改成“一生杜律灯前讲，六代烟霞笔底藏。”", reading)
    assert "\n一生杜律灯前讲，六代烟霞笔底藏。\n" in reply.text
    assert poet.model.purposes == ["brief", "verdict"]
    assert "Revise again" not in reply.buttons


async def test_words_that_the_user_never_typed_are_not_dictated(poet):
    await birthday(poet)
    reading = brief("revise", lines=[2], dictated="秋满金陵共举觞")
    written = BIRTHDAY.replace("秋好正称", "秋满共举")
    assert (await poet.says("第二句再热闹些", reading, written)).text.startswith(written)


async def test_a_dictated_sentence_does_not_replace_its_paragraph(poet):
    await poet.says("Write a note", brief("write", slight=True), "Hi Sam,\nI am late. Start now.")
    reading = brief("revise", lines=[2], dictated="Do not wait.")
    reply = await poet.says("End on: Do not wait.", reading, "Hi Sam,\nI am late. Do not wait.")
    assert reply.text.startswith("Hi Sam,\nI am late. Do not wait.")


@pytest.mark.parametrize("annexes", [ANNEXES, ANNEXES.replace("注：", "")])
async def test_notes_and_a_translation_leave_the_poem_checked_and_numbered(poet, annexes):
    await birthday(poet)
    reading = brief("revise", language="Chinese")
    noted = await poet.says("加个小注，再附个英文翻译", reading, BIRTHDAY + annexes)
    assert "not checked" not in noted.text
    reading = brief("revise", lines=[8], dictated="岁岁清香伴寿翁")
    reply = await poet.says("最后一句改成“岁岁清香伴寿翁”", reading)
    assert "9. " not in poet.model.asked("brief")[0].last
    assert reply.text.startswith(BIRTHDAY.replace("清芬伴寿长", "清香伴寿翁") + annexes)
    assert "Line 8: “翁” is in the rhyme group 一东" in reply.text


async def test_a_limit_holds_for_the_poem_and_not_for_its_notes(poet):
    limits = [{"quote": "不许出现蝉字", "kind": "omits", "text": "蝉"}]
    written = f"{CICADA}\n\n— 注释 —\n此诗咏蝉。"
    reply = await poet.says(
        "五律，不许出现蝉字，加注", brief("write", "五律", limits=limits), written
    )
    assert reply.text.startswith(written)
    assert "✅ Passed" in reply.text


async def test_a_borrowed_line_is_named_under_the_reply(poet):
    reply = await poet.says("写首咏蝉的五律", brief("write", "五律"), CICADA)
    assert "Line 7 is one character from a line of 孟浩然" in reply.text


async def test_a_question_in_a_later_round_reaches_the_user_and_the_next_turn(poet):
    question = "“翁”属一东，出了阳韵。可否作“岁岁清芬入寿章”？"
    reply = await poet.says(
        "写首七律贺寿，末句用寿翁",
        brief("write", "七律"),
        [BIRTHDAY, f"[aside] {question}"],
        verdict=verdict(asked="D", gap="末句没有寿翁"),
    )
    assert reply.text.startswith(BIRTHDAY)
    assert reply.text.endswith(f"The writer asks: {question}")
    assert poet.model.purposes.count("verdict") == 1
    assert "best of" not in reply.text
    await poet.says("可以", brief("chat"), verdict=verdict())
    assert question in poet.model.asked("brief")[0].last


async def test_a_review_opens_with_the_critique_and_loose_rhymes_are_folded_advice(poet):
    reply = await review(poet)
    assert reply.text.startswith("It is moving.")
    assert "1 fault" in reply.text.replace(folded(reply), "")
    faults, advice = folded(reply).split("Advice")
    assert "Line 11" in faults
    assert "“sang” is only a near rhyme for hangs" in advice
    assert "“beside them” is only a near rhyme for tie them" in advice
    assert "“wound” can be said in two ways" in advice


async def test_words_with_nothing_in_common_are_no_rhyme_in_the_users_own_poem_either(poet):
    reply = await review(poet, COAT.replace("she sang", "she wrote"))
    assert "“wrote” does not rhyme with hangs" in folded(reply)


async def test_the_writers_own_slant_rhyme_is_a_fault_until_the_user_means_it(poet):
    poem = COAT.replace("down to the", "and wandered to").replace("tie them", "guide them")
    first = await poet.says("a sonnet on a coat", brief("write", "sonnet"), poem)
    assert "“sang” does not rhyme" in first.text
    assert "It’s deliberate" in first.buttons
    kept = await poet.says("That slant rhyme on hangs is deliberate", brief("keep", lines=[1]))
    assert kept.text.startswith(poem)
    assert "✅ Passed" in kept.text
    assert "Kept as your choice: “sang” in line 3" in kept.text
    assert poet.model.purposes == ["brief"]
    other = await poet.says("another on the coat", brief("write", "sonnet"), poem)
    assert "“sang” does not rhyme" in other.text


async def test_revising_one_line_of_ones_own_poem_leaves_the_others_alone(poet):
    await review(poet)
    fixed = COAT.replace("is a kind of wound", "keeps her smallest sound")
    said = "tie them / beside them is a feminine rhyme, hangs/sang is deliberate. just fix line 9"
    reply = await poet.says(said, brief("revise", lines=[9]), fixed)
    assert reply.text.startswith(fixed)
    assert "rhyme" not in reply.text
    await poet.taps(reply, "Revise again")
    order = poet.model.asked("writer")[0].last
    assert not any(f"Line {number}" in order for number in (3, 11, 14))
    assert "✅ Passed" in (await poet.taps(reply, "It’s deliberate")).text


async def test_one_message_can_keep_a_fault_and_change_another_line(poet):
    await review(poet)
    fixed = COAT.replace("is a kind of wound", "keeps her smallest sound")
    reading = brief("revise", lines=[9], meant=[11])
    reply = await poet.says("line 11 is short on purpose; fix line 9", reading, fixed)
    assert "✅ Passed" in reply.text
    assert "Kept as your choice: line 11" in reply.text


async def test_an_objection_has_that_criterion_rated_again_and_both_ratings_stay(poet):
    low = {"rating": "C", "reasoning": "Stock."}
    await poet.says(OWN_RUBRIC, brief("write", "五律"), CICADA, verdict=verdict("B", c1=low))
    argument = "蜕骨不是套语，是写蝉蜕"
    heard = verdict(c1={"rating": "A", "reasoning": "The husk is seen afresh."})
    reply = await poet.says(argument, brief("object", disputed=["c1"]), verdict=heard)
    assert poet.model.purposes == ["brief", "verdict"]
    asked = poet.model.asked("verdict")[0]
    assert list(asked.schema["properties"]["criteria"]["properties"]) == ["c1"]
    assert f"<objection>\n{argument}" in asked.last
    assert "不落俗套, rated again: C → A\nThe husk is seen afresh." in reply.text
    assert "✅ Passed · 85/100" in reply.text
    rating = (await current(poet)).verdict.ratings[0]
    assert (rating.before_objection.reasoning, rating.objection) == ("Stock.", argument)


async def test_a_corrected_pass_mark_rescores_the_piece_and_holds_from_then_on(poet):
    first = await poet.says(
        OWN_RUBRIC, brief("write", "五律"), CICADA, verdict=verdict("B", c3="A")
    )
    assert "✅ Passed · 82.5/100 (pass mark 80)" in first.text
    reading = brief("object", rubric="corrected")
    reply = await poet.says("我说的是85", reading, amendment={"pass_mark": 85}, verdict=verdict())
    assert "Not passed · 82.5/100 (pass mark 85)" in reply.text
    assert "verdict" not in poet.model.purposes
    poet.model.script(writer=CICADA.replace("高树", "老树"), verdict=verdict())
    assert "✅ Passed · 100/100 (pass mark 85)" in (await poet.taps(reply, "Revise again")).text


async def test_a_mark_that_the_user_sets_for_a_built_in_rubric_lasts(poet):
    await birthday(poet)
    await poet.says(
        "我要90分以上", brief("object", rubric="corrected"), amendment={"pass_mark": 90}
    )
    reply = await poet.says("再喜庆些", brief("revise"), BIRTHDAY.replace("伴寿长", "伴寿康"))
    assert "(pass mark 90)" in reply.text


@pytest.mark.parametrize("after_another", [False, True])
async def test_mend_this_mends_the_faulty_lines_alone_and_undo_has_the_original(
    poet, after_another
):
    if after_another:
        await birthday(poet)
    reading = brief("revise", "浣溪沙", begins="浣溪沙·秋夜", ends="立空廊。")
    meddling = MENDED_CI.replace("小院", "深院")
    reply = await poet.says(f"我填的，帮我把出律的地方改了，别的别动\n\n{CI}", reading, meddling)
    assert reply.text.startswith(MENDED_CI)
    assert "Version 2" in reply.text
    assert "✅ Passed" in reply.text
    assert (await poet.ask("/undo")).text.startswith(CI)


async def test_prose_is_mended_within_the_messages_limits(poet):
    text = "Me and him goes to the shop yesterday, and we buys much bread."
    limits = [{"quote": "at most 9 words", "kind": "count", "unit": "words", "max": 9}]
    reading = brief("revise", begins="Me and him", ends="much bread.", limits=limits)
    drafts = ["He and I went to the shop yesterday and bought bread.", "We bought bread yesterday."]
    reply = await poet.says(f"Please correct this, at most 9 words: {text}", reading, drafts)
    assert reply.text.startswith(drafts[1])
    assert "do not rewrite" not in poet.writer_saw
    assert "Version 2" in reply.text


async def test_a_selected_line_is_the_one_that_is_meant(poet):
    shown = await poet.says("七绝 夜渡", brief("write", "七绝"), JUEJU)
    how = {"quoted": Quoted(text="飞入芦花", card_key=shown.key)}
    written = JUEJU.replace("飞入芦花不肯休", "点破寒江万顷秋")
    reply = await poet.says("这句太弱", brief("revise"), written.replace("野渡", "古渡"), how)
    assert reply.text.startswith(written)
    assert "4. 飞入芦花不肯休 [selected]" in poet.model.asked("brief")[0].last


ANSWERS = ["灯深村寺钟", "茶烹凿壁泉", "枫燃镇海堤"]


@pytest.mark.parametrize(
    "written",
    [
        "\n".join(ANSWERS),
        "\n\n".join(
            f"**其{n}**\n上联：烟锁池塘柳\n下联：{a}"
            for n, a in zip("一二三", ANSWERS, strict=True)
        ),
        "\n".join(f"{n}. 烟锁池塘柳，{each}。" for n, each in enumerate(ANSWERS, 1)),
    ],
)
async def test_three_answers_to_a_line_are_three_lines(poet, written):
    reading = brief("write", "对联 上联:烟锁池塘柳", count=3)
    reply = await poet.says("上联：烟锁池塘柳。给我对三个下联", reading, written)
    assert reply.text.startswith("\n".join(ANSWERS) + "\n\n✅ Passed")
    assert "own title" not in poet.writer_saw


async def test_a_selected_line_is_meant_also_where_no_model_reads_the_message(poet):
    shown = await poet.says("七绝 夜渡", brief("write", "七绝"), JUEJU)
    how = {"quoted": Quoted(text="飞入芦花不肯休", card_key=shown.key)}
    written = JUEJU.replace("飞入芦花不肯休", "点破寒江万顷秋")
    reply = await poet.says("重写", Fail(), written.replace("野渡", "古渡"), how)
    assert reply.text.startswith(written)


@pytest.mark.parametrize("line", ["金陵秋好正好称觞", "秋好正称觞", "金陵秋色正宜人，同举寿觞"])
async def test_a_dictated_line_of_the_wrong_shape_loses_no_other_line(poet, line):
    await birthday(poet)
    reading = brief("revise", lines=[2], dictated=line)
    reply = await poet.says(f"第二句改成{line}", reading, repair=NEAR)
    assert reply.text.startswith(BIRTHDAY.replace("金陵秋好正称觞", line))
    for label in list(reply.buttons)[:-1]:
        mended = await poet.taps(reply, label)
        assert mended.text.startswith(BIRTHDAY.replace("金陵秋好正称觞", label[3:]))


async def test_a_rhyme_that_a_dictated_line_breaks_is_kept_though_its_partner_is_blamed(poet):
    await review(poet)
    line = "and every cupboard is a kind of hurt."
    reading = brief("revise", lines=[9], dictated=line)
    near = {"9": ["and every cupboard is a kind of pain.", "and every cupboard is a burial mound."]}
    reply = await poet.says(f"make line 9: {line}", reading, repair=near)
    assert "“around” does not rhyme with hurt" in reply.text
    assert list(reply.buttons) == ["1. and every cupboard is a burial mound.", "Keep mine"]
    assert "✅ Passed" in (await poet.taps(reply, "Keep mine")).text


async def test_revising_again_after_keeping_a_line_tells_the_writer_to_leave_it(poet):
    poet.model.script(verdict=verdict("B", asked="A"))
    kept = await poet.taps(await dictate(poet), "Keep mine")
    poet.model.script(writer=DICTATED.replace("伴寿长", "伴寿康"))
    await poet.taps(kept, "Revise again")
    told = poet.model.asked("writer")[0].text
    assert "The user dictated line 2" in told
    assert "keep it as it is" not in told


async def test_undo_takes_a_kept_fault_back(poet):
    await poet.taps(await dictate(poet), "Keep mine")
    assert "失对" in (await poet.ask("/undo")).text


NOTES = "\n\n— 注释 —\n绛帐用马融事。"


@pytest.mark.parametrize("poem", [BIRTHDAY.replace("伴寿长", "伴寿康"), ""])
async def test_asking_for_notes_changes_no_word_and_no_rating_of_the_poem(poet, poem):
    await birthday(poet)
    reading, harsh = brief("revise", annexes=True), verdict("C", asked="A")
    reply = await poet.says("加个注", reading, poem + NOTES, verdict=harsh)
    assert reply.text.startswith(BIRTHDAY + NOTES)
    assert "✅ Passed · 100/100" in reply.text
    assert poet.model.purposes == ["brief", "writer", "verdict"]


async def test_notes_on_ones_own_faulty_poem_do_not_mend_it(poet):
    await poet.says(f"看看\n\n{CI}", brief("review", "浣溪沙", begins="浣溪沙", ends="立空廊。"))
    reply = await poet.says("加个注", brief("revise", annexes=True), MENDED_CI + NOTES)
    assert reply.text.startswith(CI + NOTES)
    assert poet.model.purposes == ["brief", "writer", "verdict"]


async def test_notes_that_fall_short_are_written_again(poet):
    await birthday(poet)
    drafts = [BIRTHDAY + NOTES.replace("马融", "李白"), BIRTHDAY + NOTES]
    verdicts = [verdict(asked="C"), verdict()]
    reply = await poet.says("加个注", brief("revise", annexes=True), drafts, verdict=verdicts)
    assert reply.text.startswith(BIRTHDAY + NOTES)


@pytest.mark.parametrize(("form", "may_choose"), [("", False), ("ci", True)])
async def test_a_change_keeps_the_tune_that_the_writer_chose(poet, form, may_choose):
    await poet.says("填首词", brief("write", "ci"), MENDED_CI)
    await poet.says("改一改", brief("revise", form), MENDED_CI.replace("小院", "深院"))
    assert ("沁园春" in poet.writer_saw) is may_choose


async def test_whoever_writes_options_is_told_the_limits(poet):
    limits = [{"quote": "不许出现蝉字", "kind": "omits", "text": "蝉"}]
    await poet.says("五律，不许出现蝉字", brief("write", "五律", limits=limits), CICADA)
    await poet.says("首句给备选", brief("options", lines=[1]), repair={"1": ["老树藏身久"]})
    assert 'Does not contain "蝉"' in poet.model.asked("repair")[0].last


async def test_a_draft_that_lost_is_known_by_where_it_differs(poet):
    drafts = [BIRTHDAY.replace("伴寿长", "伴寿康"), BIRTHDAY]
    await poet.says("七律", brief("write", "七律"), drafts, verdict=[verdict("C"), verdict()])
    await poet.says("要寿康那稿", brief("restore", draft=1))
    told = "Draft that lost 1: it differs in: 小窗兰蕙花初发，岁岁清芬伴寿康。\n"
    assert told in poet.model.asked("brief")[0].last
