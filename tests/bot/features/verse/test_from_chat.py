"""Each form, from a plain message to the verdict: by a model's brief, and by the wording."""

import pytest

from loop import Loop
from tests.fakes.scripted import brief, verdict
from tests.prosody import test_english_forms as english
from tests.prosody.poems import SONNET

TRAIN = "千里飞驰一阵风，窗前山水送归程。当年硬座十八站，今日还家未上灯。"
MOORING = "月落乌啼霜满天，江枫渔火对愁眠。姑苏城外寒山寺，夜半钟声到客船。"
ANSWER = "一雁南飞欲暮天，孤村灯火未成眠。芦花两岸秋如雪，独倚西风上钓船。"
TRIPPING = SONNET.replace(
    "Rough winds do shake the darling buds of May", "Now, in the ward, they lie on top of the hay"
)
NOT_VERSE = "Rain.\nMore of it falls on every roof in town tonight than anybody needs."

REQUESTS = [
    ("用新韵写一首七律 国庆", "七律 新韵"),
    ("七绝 新韵 咏高铁", "七绝 新韵"),
    ("写一首七绝，按普通话押韵就行", "七绝 新韵"),
    ("用中华通韵写一首五律", "五律 通韵"),
    (f"步韵一首：{MOORING}", "七绝 韵脚:天眠船"),
    ("和东坡水调歌头原韵", "水调歌头 韵脚:天年寒间眠圆全娟"),
    ("写一首七律，押十一尤", "七律 十一尤"),
    ("写一首五律，限尤韵", "五律 十一尤"),
    ("写一首平韵满江红", "满江红 平韵"),
    ("写一副对联，贺新居", "对联"),
    ("上联：春风得意马蹄疾，求下联", "对联 上联:春风得意马蹄疾"),
    ("写一首仄韵古绝", "古绝 仄韵"),
    ("写一首五言排律，六韵，咏长城", "排律 五言 六韵"),
    ("写一首古风，咏剑", "古风"),
    ("写一首藏尾诗，藏“生日快乐”", "藏尾:生日快乐"),
    ("Write some blank verse about rain", "blank verse"),
    ("Write a rhyming poem about rain", "rhyming poem"),
    *(
        (f"Write a {form} about rain", form)
        for form in ("ballad", "sestina", "pantoum", "triolet", "ghazal", "cinquain", "clerihew")
    ),
    *(
        (f"Write a poem in {form} about rain", form)
        for form in (
            *("couplets", "heroic couplets", "common metre", "trochaic tetrameter"),
            *("terza rima", "ottava rima", "rhyme royal"),
        )
    ),
]


@pytest.fixture(params=["brief", "wording"])
def poet(bot, request):
    bot.configure(loop=Loop(bot.model, brief=request.param == "brief"))

    async def writes(message, form, draft):
        bot.model.script(brief=brief("write", form), writer=draft, repair={}, verdict=verdict())
        return (await bot.ask(message)).text

    bot.writes = writes
    return bot


async def test_each_form_is_reached_and_a_draft_that_breaks_it_does_not_pass(poet):
    await poet.send("/settings rounds 1")
    for message, form in REQUESTS:
        draft = NOT_VERSE if form.isascii() else "今天天气好，我们一起出去玩。"
        assert "Not passed" in await poet.writes(message, form, draft), message
        heading = (await poet.send("/check")).text.partition("\n")[0]
        assert heading.partition(" · ")[0].lower() == form, message


@pytest.mark.parametrize(
    ("message", "form", "draft"),
    [
        ("七绝 新韵 咏高铁", "七绝 新韵", TRAIN),
        (f"步韵一首：{MOORING}", f"次韵:{MOORING}", ANSWER),
        ("上联：春风得意马蹄疾，求下联", "对联 上联:春风得意马蹄疾", "秋水无声雁影寒"),
        ("Write a triolet about a kettle", "triolet", english.TRIOLET),
    ],
)
async def test_a_draft_that_keeps_the_form_passes_as_it_is(poet, message, form, draft):
    reply = await poet.writes(message, form, draft)
    assert draft in reply and "✅ Passed" in reply


async def test_a_remembered_rhyme_book_keeps_a_poem_from_being_rewritten(poet):
    await poet.send("/remember 我写诗一律用中华新韵")
    reply = await poet.writes("写一首七绝，高铁回乡", "七绝 新韵", TRAIN)
    assert reply.startswith(TRAIN) and "✅ Passed" in reply
    assert all("中华新韵" in asked.text for asked in poet.model.asked("brief"))
    assert (await poet.send("/check")).text.startswith("七绝 新韵")


async def test_a_lifted_poem_passes_only_as_a_cento(poet):
    assert "Not passed" in await poet.writes("写一首七绝", "七绝", MOORING)
    assert "✅ Passed" in await poet.writes("写一首集句七绝", "七绝 集句", MOORING)


async def test_an_anapaest_in_a_sonnet_is_not_rewritten(poet):
    reply = await poet.writes("Write a sonnet", "sonnet", TRIPPING)
    assert "on top of the hay" in reply and "✅ Passed" in reply


async def test_repair_is_told_which_suggestions_replace_two_characters(poet):
    await poet.writes("写一首七绝", "七绝", ANSWER.replace("钓船", "钓舟"))
    assert "in place of it and the character before it" in poet.model.asked("repair")[0].text


async def test_an_anapaest_does_not_fail_a_sonnet_that_is_graded(bot):
    await bot.send("/rubric sonnet")
    assert "✅ Passed" in (await bot.ask(f"/grade {TRIPPING}")).text
