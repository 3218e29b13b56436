"""Cards that the conversation does not produce at will: with files, shrinking, and growing."""

from contextlib import closing

import pytest
from telegram import Bot

from bot.core.cards import Button, Card, File, Span
from bot.core.ports import Address, Urgency
from bot.doors.telegram.dispatcher import CardSender
from bot.doors.telegram.outbox import Outbox
from bot.doors.telegram.rate_limits import Pace
from bot.health import Vitals
from storage import Database
from tests.fakes.bot_api import TOKEN, BotAPI, Outage

REPORT = File(name="报告.csv", content=b"\xef\xbb\xbfname,score\r\n\x00\xff")
BUTTONS = ((Button(label="More", data="more"),),)


@pytest.fixture
def chat():
    with BotAPI() as api:
        yield api.private()


@pytest.fixture
async def show(chat, tmp_path):
    """Shows a card under one key, and delivers until nothing is due."""
    with closing(Database(f"sqlite:///{tmp_path}/redraft.db")) as database:
        database.migrate()
        async with Bot(TOKEN, base_url=f"{chat.api.url}/bot") as bot:
            sender = CardSender(bot, database, Vitals())
            address = Address(platform="telegram", chat_id=chat.id)
            pace = Pace(1)

            async def show(text, urgency=Urgency.REPLY, **card):
                card = Card(spans=(Span(text=text),), **card)
                await Outbox(database).show(address, "key", card, urgency=urgency)
                while await sender.deliver(chat.id, pace):
                    pass

            yield show


async def test_a_card_that_grows_and_shrinks_keeps_its_buttons_under_the_last_part(chat, show):
    await show("short", buttons=BUTTONS)
    await show("word " * 2000, buttons=BUTTONS)
    assert [bool(shown.buttons) for shown in chat.messages] == [False, False, True]
    await show("short again", buttons=BUTTONS)
    assert [(shown.text, shown.buttons) for shown in chat.messages] == [
        ("short again", {"More": "more"})
    ]


async def test_showing_the_same_card_again_makes_no_call(chat, show):
    await show("word " * 1000)
    calls = len(chat.api.calls)
    await show("word " * 1000)
    assert len(chat.api.calls) == calls


async def test_a_file_arrives_unchanged_with_a_long_text_after_its_caption(chat, show):
    await show("word " * 400, file=REPORT)
    assert [shown.document for shown in chat.messages] == [(REPORT.name, REPORT.content), None]
    assert " ".join(chat.texts).split() == ["word"] * 400


async def test_a_reply_with_a_file_takes_the_place_of_its_status_once(chat, show):
    await show("Grading…", Urgency.PROGRESS)
    chat.api.fail("editMessageMedia", Outage(arrives=True))
    await show("Here", file=REPORT)
    (shown,) = chat.messages
    assert (shown.text, shown.document) == ("Here", (REPORT.name, REPORT.content))


async def test_text_that_replaces_a_file_is_sent_anew(chat, show):
    await show("", file=REPORT)
    await show("Only words")
    assert chat.texts[-1] == "Only words"


async def test_half_a_surrogate_pair_does_not_cost_the_reply(chat, show):
    await show("before \ud83d after")
    assert chat.texts[0].startswith("before") and chat.texts[0].endswith("after")


async def test_a_file_that_the_server_cannot_take_does_not_block_the_chat(chat, show):
    chat.api.fail("sendDocument", Outage(404, "Not Found"), times=2)
    await show("Here", file=REPORT)
    await show("Only words")
    assert (chat.texts, len(chat.api.calls_to("sendDocument"))) == (["Only words"], 1)


@pytest.mark.parametrize("refusal", [None, Outage(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")])
async def test_a_picture_goes_as_a_photo_or_else_as_a_document(chat, show, refusal):
    if refusal:
        chat.api.fail("sendPhoto", refusal)
    await show("Here", file=File(name="poem.png", content=b"picture"))
    assert [shown.document[1] for shown in chat.messages] == [b"picture"]
    assert len(chat.api.calls_to("sendDocument")) == bool(refusal)


async def test_a_preview_is_never_sent_as_a_new_message(chat, show):
    await show("Drafting", Urgency.PROGRESS)
    chat.messages.clear()  # The user has deleted it.
    await show("Cold rain", Urgency.PROGRESS, preview=1)
    assert chat.texts == []
    await show("Cold rain falls.")
    assert chat.texts == ["Cold rain falls."]


async def test_previews_stop_after_a_flood_wait_and_the_reply_still_comes(chat, show):
    await show("Drafting", Urgency.PROGRESS)
    chat.api.fail("editMessageText", Outage(429))
    await show("Cold", Urgency.PROGRESS, preview=1)
    await show("Cold rain", Urgency.PROGRESS, preview=2)
    await show("Cold rain falls.")
    assert [text for _, text in chat.messages[0].history] == ["Drafting", "Cold rain falls."]
