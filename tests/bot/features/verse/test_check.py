import unicodedata
from io import BytesIO

import pytest
from PIL import Image, ImageFont

from bot.core.cards import File, Style
from bot.core.ports import Quoted
from bot.features.verse.check import command
from bot.features.verse.picture import find_font
from tests.bot.features.verse.poems import CI, HAIKU, LIMERICK, SHI
from tests.bot.harness import ANN
from tests.fakes.scripted import brief

CHINESE = ANN.model_copy(update={"language": "zh-hans"})
UNPUNCTUATED = SHI.replace("，", " ").replace("。", " ")


def block(shown):
    return next(span.text for span in shown.card.spans if span.style is Style.BLOCK)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (CI, "蝶恋花"),
        (f"蝶恋花 {CI}", "蝶恋花"),
        (f"蝶戀花：{CI}", "蝶恋花"),
        (f"蝶恋花·春景\n苏轼\n{CI}", "蝶恋花"),
        (f"蝶念花\n{CI}", "蝶恋花"),
        (UNPUNCTUATED, "五绝"),
        (f"五绝 {UNPUNCTUATED}", "五绝"),
        (f"《渔父》\n{SHI}", "五绝"),
        ("江南好\n风景旧曾谙\n日出江花红胜火\n春来江水绿如蓝\n能不忆江南", "忆江南"),
        ("中仄平平仄，平平仄仄平。\n白日依山尽，黄河入海流。", "中仄平平仄"),
        (f"haiku {HAIKU}", "Haiku"),
        ("haiku: " + HAIKU.replace("\n", " / "), "Haiku"),
        (f"Limerick\n{LIMERICK}", "Limerick"),
        (f"12\n{LIMERICK}", "Limerick"),
        (f"五绝 词林正韵 {SHI}", "五绝 词林正韵"),
        (f"五绝 十一尤\n{SHI}", "五绝 十一尤"),
        (f"古风 {UNPUNCTUATED}", "古风"),
        ("对联 海内存知己，天涯若比邻", "对联"),
        ("上联：海内存知己\n下联：天涯若比邻", "对联"),
        ("千山鸟飞绝，万径人踪灭。孤舟蓑笠翁，独钓寒江雪。", "古绝"),
        (f"acrostic: aas\n{HAIKU}", "acrostic:AAS"),
    ],
)
async def test_a_sound_poem_passes_however_its_form_is_given(bot, text, form):
    heading, verdict, *_ = (await bot.send(f"/check {text}")).text.split("\n")
    assert heading.startswith(form)
    assert verdict == "✅ No faults."
    assert not bot.queue


async def test_a_named_form_rules_over_the_one_that_the_poem_fits(bot):
    shown = await bot.send(f"/check 七律\n{SHI}")
    assert "The form has 8 lines, and the poem has 4." in shown.text


async def test_each_mark_stands_under_its_character_in_full_width_columns(bot):
    broken = CI.replace("绿水人家绕", "绿水**小**家绕").replace("墙外行人", "墙外有行人")
    rows = block(await bot.send(f"/check 蝶恋花\n{broken.replace('声渐悄', '声悄')}"))
    assert "   中仄平平仄\n 3 绿水小家绕\n   　　＾\n" in rows
    assert " 7 墙外有行人\n   　　　　＋\n" in rows
    assert " 9 笑渐不闻声悄\n   　　　　　　－" in rows
    cells = "".join(row[3:] for row in rows.split("\n"))
    assert {unicodedata.east_asian_width(cell) for cell in cells} == {"W", "F"}


async def test_a_ci_fault_cites_the_old_poems_and_those_that_depart(bot):
    text = (await bot.send(f"/check 蝶恋花\n{CI.replace('无情恼', '无情人')}", sender=CHINESE)).text
    assert text.startswith("蝶恋花 · 60字\n⚠️ 有 2 处不合律。")
    assert "“小、绕、少、草、道、笑、悄”" in text
    assert "首宋词中有" in text
    assert "首例外" in text


async def test_an_english_fault_is_bracketed_and_advice_stands_apart(bot):
    text = (await bot.send(f"/check limerick\n{LIMERICK.replace('Wren', 'cat')}")).text
    faults, advice = text.split("Advice (not faults)")
    assert "4. Four Larks and a [cat], · 5 B ✗" in faults
    assert "⚠️ 1 fault." in faults
    assert "“beard” again" in advice


async def test_a_text_that_fits_no_form_is_not_said_to_pass(bot):
    text = (await bot.send("/check Dear Sir,\nmy heating is broken.")).text
    assert "nothing was checked" in text
    assert "✅" not in text


async def test_a_misspelt_form_gets_the_nearest_names(bot):
    assert "did you mean limerick?" in (await bot.send(f"/check limrick\n{LIMERICK}")).text
    assert "Did you mean 蝶恋花?" in (await bot.send("/check 蝶念花", quoted=Quoted(text=CI))).text


async def test_a_file_is_checked_against_its_caption(bot):
    file = File(name="诗.txt", content=SHI.encode("gbk"))
    assert "No faults" in (await bot.send("/check", file=file)).text
    assert (await bot.send("/check 七绝", file=file)).text.startswith("七绝")
    assert "No faults" in (await bot.send("/check", quoted=Quoted(text="Mine", file=file))).text


async def test_a_reply_to_an_earlier_check_command_takes_only_its_poem(bot):
    shown = await bot.send("/check", quoted=Quoted(text=f"/check@redraft_bot haiku\n{HAIKU}"))
    assert "No faults" in shown.text


async def test_our_own_answer_is_checked_without_its_verdict_against_the_form_asked_for(bot):
    bot.model.script(writer=f"{HAIKU}\nAnd so on it goes\nFor a line too far")
    answer = await bot.ask("Write a haiku about a pond.", read_as=brief("write", "haiku"))
    assert "Not passed" in answer.text
    text = (await bot.send("/check", replying_to=answer)).text
    assert text.startswith("Haiku")
    assert "The form has 3 lines, and the poem has 5." in text
    assert "Not passed" not in text


async def test_without_a_poem_it_says_how_to_give_one(bot):
    usage = await bot.send("/check 蝶恋花")
    assert usage.text.startswith("Send /check with a poem")
    assert (await bot.send("/check", replying_to=usage)).text == usage.text


async def test_a_long_text_is_refused_or_shown_in_bounds(bot):
    assert "at most 40,000" in (await bot.send("/check " + "la la\n" * 7000)).text
    shown = await bot.send("/check 5-7-5\n" + "la la\n" * 300)
    assert "240 more, not shown" in shown.text
    assert shown.messages <= 3


async def test_faults_come_first_with_suggestions_and_sound_lines_are_folded_away(bot):
    shown = await bot.send(f"/check 五绝\n{SHI.replace('层楼', '层山')}")
    in_sight = "".join(span.text for span in shown.card.spans if span.style is not Style.FOLDED)
    assert in_sight.index("“山”") < in_sight.index("→ 楼") < in_sight.index("更上一层山")
    assert "白日依山尽" not in in_sight
    assert "1. 白日依山尽　仄仄" in shown.text


@pytest.mark.parametrize(
    ("text", "heard"),
    [
        ("一车载尽闺中梦", "仄平仄仄平中中　一东/一送"),
        ("And spills the upper boulders in the sun", "x/x/x/xxx/ (10)"),
    ],
)
async def test_even_one_line_is_annotated(bot, text, heard):
    assert heard in (await bot.send(f"/check {text}")).text


async def test_lines_from_one_poem_are_credited_together(bot):
    assert "Lines 1, 2, 3, 4 are from 王之涣" in (await bot.send(f"/check {SHI}")).text


@pytest.fixture
def font(tmp_path):
    """Pillow's own font. It draws no Chinese, but every machine has it."""
    path = tmp_path / "font.ttf"
    path.write_bytes(ImageFont.load_default(20).font_bytes)
    return path


def colours(shown):
    return {colour for _, colour in Image.open(BytesIO(shown.card.file.content)).getcolors(10**6)}


@pytest.mark.parametrize(
    ("sound", "spoilt"),
    [
        (f"五绝 {SHI}", f"五绝 {SHI.replace('层楼', '层山')}"),
        (f"limerick\n{LIMERICK}", f"limerick\n{LIMERICK.replace('Wren', 'cat')}"),
    ],
)
async def test_a_button_gives_a_picture_with_the_faults_in_red(bot, font, sound, spoilt):
    bot.commands = bot.commands | {"check": command(font)}
    for text, is_red in ((sound, False), (spoilt, True)):
        await bot.press(await bot.send(f"/check {text}"), "🖼 As a picture")
        assert ((0xFB, 0xDC, 0xDC) in colours(bot.last)) is is_red


async def test_without_a_font_there_is_no_button_and_a_forged_one_draws_nothing(bot, font):
    assert not (await bot.send(f"/check {SHI}")).buttons
    bot.commands = bot.commands | {"check": command(font)}
    assert "no longer have" in await bot.forge("check:no-such-key")


def test_a_font_that_is_missing_or_has_no_chinese_is_not_used(font):
    assert find_font(font) is None
    assert find_font(font.with_name("none.ttf")) is None


async def test_the_chats_rhyme_book_serves_unless_another_is_named(bot):
    train = "千里飞驰一阵风，窗前山水送归程。当年硬座十八站，今日还家未上灯。"
    await bot.send("/settings rhyme 新韵")
    for text in (train, f"七绝 {train}"):
        assert "✅" in (await bot.send(f"/check {text}")).text
    assert "“八”" in (await bot.send(f"/check 七绝 平水韵 {train}")).text
    assert "中华新韵" in (await bot.send("/rhyme 东")).text
    assert "十五雍" in (await bot.send("/rhyme 东 通韵")).text


async def test_words_that_replace_two_characters_stand_apart_and_say_so(bot):
    rows = (await bot.send(f"/check 五绝 {SHI.replace('层楼', '层山')}")).text.split("\n")
    characters, words = (row.split()[-1].split("、") for row in rows if "→" in row)
    assert set(map(len, characters)) == {1} and set(map(len, words)) == {2}
    assert f"   → with the character before it: {'、'.join(words)}" in rows


async def test_an_old_style_quatrain_is_told_so_first_and_each_character_is_mended_once(bot):
    text = (await bot.send("/check 五绝 春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。")).text
    assert text.index("passes as 古绝") < text.index("•")
    assert text.count("“鸟”") == 2 and text.partition("Line 3")[0].count("before it") == 1
    assert "十七筱平声" not in text
