import asyncio

import pytest
from telegram import Bot, Update

from bot.doors.telegram.client import connected
from bot.doors.telegram.error_replies import ErrorReplies
from bot.doors.telegram.inbox import Inbox
from bot.settings import Settings
from loop.types import BadInputError
from tests.fakes.bot_api import TOKEN, BotAPI


class Fatal:
    """An adapter that dies of one text, as far as the inbox can tell."""

    def __init__(self):
        self.begun = asyncio.Queue()

    async def show_typing(self, _message):
        """It has no chat to show that in."""

    def is_transcribing(self, chat_id):
        return False

    async def handle(self, updates, _comment):
        self.begun.put_nowait(text := updates[0].message.text)
        if text == "poison":
            raise asyncio.CancelledError


@pytest.fixture
async def door(database, request):
    with BotAPI() as api:
        async with Bot(TOKEN, f"{api.url}/bot") as bot:
            chat, adapter = api.private(), Fatal()

            def new_process():
                return Inbox(bot, database, adapter, ErrorReplies(bot))

            file = {"document": {"file_id": "f", "file_unique_id": "f"}}
            sent = (chat.compose("poison", **getattr(request, "param", file)), chat.compose("next"))
            updates = [Update.de_json(api.push(message=each), bot) for each in sent]
            await new_process().accept(updates)
            assert await adapter.begun.get() == "poison"
            yield chat, adapter, new_process


async def test_an_update_that_has_killed_three_processes_is_given_up(door):
    chat, adapter, new_process = door
    for expected in ("poison", "poison", "next"):
        assert chat.texts == []
        await (inbox := new_process()).resume()
        assert await adapter.begun.get() == expected
    await inbox.finish(30)
    assert "given it up" in chat.texts[0]


@pytest.mark.parametrize("door", [{}], indirect=True)
async def test_a_run_of_kills_is_not_blamed_on_a_bare_text(door):
    _, adapter, new_process = door
    for _ in range(4):
        await new_process().resume()
        assert await adapter.begun.get() == "poison"


async def test_orderly_stops_are_not_held_against_an_update(door):
    _, adapter, new_process = door
    for _ in range(4):
        await (inbox := new_process()).resume()
        assert await adapter.begun.get() == "poison"
        await inbox.finish(30)


async def test_a_proxy_of_an_unknown_kind_is_named_as_the_fault(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1")
    with BotAPI() as api, pytest.raises(BadInputError) as refusal:
        async with connected(Settings(telegram_bot_token=TOKEN, telegram_api_url=api.url)):
            pass
    assert refusal.value.notice.code == "telegram_proxy"
