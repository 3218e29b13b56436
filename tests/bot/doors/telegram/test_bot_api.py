"""The loopback server is only worth testing against if it is as strict as Telegram."""

import json

import pytest
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from telegram.error import BadRequest, EndPointNotFound, RetryAfter

from tests.fakes.bot_api import TOKEN, BotAPI, SendLimits
from tests.fakes.bot_api_rules import ENTITY_TYPES, METHODS


@pytest.fixture
def api():
    with BotAPI() as api:
        yield api


@pytest.fixture
async def bot(api):
    async with Bot(TOKEN, base_url=f"{api.url}/bot") as bot:
        yield bot


def test_its_methods_are_those_of_the_published_api(shared):
    published = json.loads((shared / "data/telegram/api.json").read_text("utf-8"))
    for name, parameters in METHODS.items():
        fields = published["methods"][name].get("fields", [])
        assert set(parameters.split()) == {f["name"] + "!" * f["required"] for f in fields}, name
    types = published["types"]["MessageEntity"]["fields"][0]["description"]
    assert set(types.split('"')[1::2]) == ENTITY_TYPES


@pytest.mark.parametrize(
    ("message", "refusal"),
    [
        ({"text": "😀" * 2049}, "too long"),
        ({"text": " \n"}, "empty"),
        ({"entities": [MessageEntity("bold", 0, 1)] * 101}, "(?i)entities_too_long"),
        ({"entities": [MessageEntity("bold", 1, 9)]}, "(?i)bounds"),
        ({"text": "😀", "entities": [MessageEntity("bold", 0, 1)]}, "(?i)bounds"),
        ({"api_kwargs": {"colour": 1}}, "(?i)unknown parameters"),
        ({"message_thread_id": 1}, "thread not found"),
        (
            {"reply_markup": InlineKeyboardMarkup([[InlineKeyboardButton("a", None, "词" * 22)]])},
            "(?i)button_data",
        ),
    ],
)
async def test_it_refuses_what_telegram_would(api, bot, message, refusal):
    chat = api.private()
    with pytest.raises(BadRequest, match=refusal):
        await bot.send_message(chat.id, **{"text": "hello"} | message)
    assert (chat.messages, len(api.refusals)) == ([], 1)


async def test_it_refuses_an_unknown_method_and_an_edit_that_changes_nothing(api, bot):
    with pytest.raises(EndPointNotFound):
        await bot.do_api_request("sendPoem")
    message = await bot.send_message(api.private().id, "hello")
    with pytest.raises(BadRequest, match="not modified"):
        await message.edit_text("hello")


@pytest.mark.filterwarnings("ignore:.*retry_after")
async def test_it_can_hold_a_chat_to_its_send_limit(api, bot):
    api.limits, chat = SendLimits(burst=1), api.private()
    with pytest.raises(RetryAfter):
        for _ in range(50):
            await bot.send_message(chat.id, "hello")
    assert chat.messages
