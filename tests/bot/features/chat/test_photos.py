from dataclasses import replace
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image
from sqlmodel import select

from bot.core.cards import File
from bot.core.ports import Quoted
from bot.features.admin.housekeeping import purge
from loop import Loop
from loop.model import Abilities
from storage.tables import Photo
from tests.fakes.scripted import Fail, ScriptedModel, verdict

SEES = Abilities(images=True)
SCENE = "A red boat under willows."


def photo(width=40, name="photo-1.jpg"):
    Image.new("RGB", (width, 30), "red").save(written := BytesIO(), "JPEG")
    return File(name=name, content=written.getvalue())


def widths(asked):
    return [image.width for message in asked.messages for image in message.images]


async def stored(bot):
    return len(await bot.database.read(lambda db: db.exec(select(Photo)).all()))


@pytest.fixture(autouse=True)
def sighted(bot):
    bot.model.abilities = SEES


async def test_writer_and_judge_both_see_a_photo_shrunk(bot):
    assert (await bot.ask("What is this?", file=photo(4000))).text == "A reply."
    seen = {asked.purpose: widths(asked) for asked in bot.model.requests}
    assert seen == {"brief": [], "writer": [1568], "verdict": [1568]}


async def test_an_album_a_forward_and_a_quoted_photo_all_arrive_in_order(bot):
    parts = (bot.message("", file=photo(20)), bot.message("", file=photo(30), origin="Pat"))
    await bot.ask("Compare them.", file=parts[0].file, parts=parts, quoted=Quoted(file=photo(10)))
    assert widths(bot.model.asked("writer")[0]) == [10, 20, 30]


async def test_a_retry_and_a_follow_up_see_it_and_later_talk_does_not(bot):
    for text, how in (
        ("What is this?", {"file": photo()}),
        ("/retry", {}),
        ("And its colour?", {}),
    ):
        await bot.ask(text, **how)
        assert widths(bot.model.asked("writer")[-1]) == [40]
    assert "earlier in this conversation" in bot.writer_saw
    await bot.ask("What is the capital of Peru?")
    assert widths(bot.model.asked("writer")[-1]) == []


async def test_a_vision_model_describes_it_once_for_both(bot):
    eyes = ScriptedModel(SCENE)
    eyes.abilities = SEES
    bot.configure(loop=replace(bot.services.loop, vision=eyes))
    await bot.ask("What is this?", file=photo())
    assert [widths(asked) for asked in eyes.requests] == [[40]]
    both = bot.model.asked("writer") + bot.model.asked("verdict")
    assert [(SCENE in asked.text, widths(asked)) for asked in both] == [(True, [])] * 2


async def test_the_writer_describes_it_for_a_judge_whose_provider_refuses_pictures(bot):
    judge = ScriptedModel(lambda asked: Fail("no_vision") if widths(asked) else verdict())
    judge.abilities = SEES
    bot.model.script(writer=["A reply.", SCENE])
    bot.configure(loop=Loop(bot.model, judge))
    assert (await bot.ask("What is this?", file=photo())).text == "A reply."
    assert SCENE in judge.requests[-1].text


async def test_models_that_cannot_see_are_not_left_to_make_it_up(bot):
    bot.model.abilities = Abilities()
    assert "REDRAFT_VISION_MODEL" in (await bot.ask("What is this?", file=photo())).text
    assert bot.model.beside_the_brief == []


async def test_a_bare_photo_is_asked_about_without_a_name_that_the_user_never_saw(bot):
    assert "What shall I do with this photo?" in (await bot.send("", file=photo())).text


async def test_a_damaged_photo_is_refused(bot):
    shown = await bot.ask("What is this?", file=File(name="a.jpg", content=b"\xff\xd8\xff"))
    assert "picture" in shown.text
    assert bot.model.requests == []


async def test_photos_go_with_forget_and_with_retention(bot):
    await bot.ask("What is this?", file=photo())
    assert await stored(bot) == 1
    bot.time += timedelta(days=2)
    await purge(bot.services, retention_days=1)
    assert await stored(bot) == 0
    await bot.ask("What is this?", file=photo())
    question = await bot.send("/forget")
    await bot.press(question, next(iter(question.buttons)))
    assert await stored(bot) == 0


async def test_a_photo_still_waits_for_its_request_after_an_example(bot):
    await bot.send("", file=photo())
    await bot.forge("example:sum")
    await bot.ask("What is this?")
    assert widths(bot.model.asked("writer")[-1]) == [40]
