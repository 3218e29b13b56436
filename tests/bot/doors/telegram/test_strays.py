"""A status whose send seemed to fail, and arrived."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

import pytest
from telegram import Bot, Update

from bot.catalogue import LANGUAGES, Words
from bot.core.cards import plain_card
from bot.core.ports import Address, Urgency
from bot.core.progress import is_status, progress_line, queued_card
from bot.doors.telegram.courier import Courier
from bot.doors.telegram.outbox import Outbox
from bot.doors.telegram.rate_limits import Pace
from bot.doors.telegram.stray_ids import MOST_PROBES
from bot.doors.telegram.strays import Strays
from bot.doors.telegram.update_fields import key_of
from loop.records import Drafting, Judging
from storage import chats, receipts
from storage.delivery import doubts, outbox
from tests.fakes.bot_api import TOKEN, BotAPI, Outage
from tests.process.watching import eventually

pytestmark = pytest.mark.filterwarnings("ignore:.*retry_after")

PROBE = "editMessageReplyMarkup"
ARRIVES = Outage(500, arrives=True)
SUPERGROUP = -1001234567890


class Sender:
    """The outbox, and what sends it, without the pauses."""

    def __init__(self, bot, database):
        self.bot, self.database, self._turns = bot, database, count(1)
        self.restart()

    def restart(self):
        self.strays = Strays(self.bot, self.database, lambda _: asyncio.sleep(0, Pace(0)))
        self.courier = Courier(self.bot, self.database, self.strays)

    async def ask(self, chat):
        """Gives the turn, whose status is now due."""
        turn = next(self._turns)
        message = chat.compose("Question")
        key = key_of(Update.de_json({"update_id": turn, "message": message}))

        def receive(db):
            receipts.once(db, chats.find_or_add(db, "telegram", chat.id).id, key, lambda _: turn)

        await self.database.transact(receive)
        await self.status(chat, turn, reply_to=message["message_id"] if chat.id < 0 else None)
        return turn

    async def status(self, chat, turn, ahead=0, reply_to=None):
        card = queued_card(Words("en"), turn, ahead)
        await self._show(chat, turn, card, urgency=Urgency.PROGRESS, reply_to=reply_to)

    async def answer(self, chat, turn):
        await self._show(chat, turn, plain_card("Answer"))
        while await self.attempt(chat):
            pass

    async def attempt(self, chat, outage=None):
        if outage:
            chat.api.fail("sendMessage", outage)
        return await self.courier.deliver(chat.id, Pace(0))

    async def doubtful_turn(self, chat):
        turn = await self.ask(chat)
        await self.attempt(chat, ARRIVES)
        return turn

    @asynccontextmanager
    async def searching(self):
        task = asyncio.create_task(self.strays.run())
        yield
        task.cancel()

    async def clean_up(self):
        async with self.searching(), asyncio.timeout(30):
            while await self.database.read(doubts.count):  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    async def _show(self, chat, turn, card, **how):
        address = Address(platform="telegram", chat_id=chat.id)
        await Outbox(self.database).show(address, f"turn:{turn}", card, **how)


@pytest.fixture(params=[False, True], ids=["own ids", "shared ids"])
def api(request):
    with BotAPI(shared_ids=request.param) as api:
        yield api
        assert api.refusals == []


@pytest.fixture
def chat(api):
    return api.private()


@pytest.fixture
async def sender(api, database):
    async with Bot(TOKEN, base_url=f"{api.url}/bot") as bot:
        yield Sender(bot, database)


def probed(chat):
    return [call.parameters["message_id"] for call in chat.api.calls_to(PROBE, chat=chat)]


def shown(chat):
    return [(each.text, each.buttons) for each in chat.messages]


async def test_each_stray_of_a_card_is_deleted_whatever_it_says(chat, sender):
    turn = await sender.doubtful_turn(chat)
    await sender.status(chat, turn, ahead=2)
    await sender.attempt(chat, Outage(arrives=True))
    await sender.answer(chat, turn)
    assert len(set(chat.texts)) == 3
    await sender.clean_up()
    assert chat.texts == ["Answer"]


@pytest.mark.parametrize("outage", [None, Outage(500), Outage(429)])
async def test_a_send_that_left_no_gap_costs_no_probe(chat, sender, outage):
    turn = await sender.ask(chat)
    await sender.attempt(chat, outage)
    await sender.answer(chat, turn)
    await sender.clean_up()
    assert (chat.texts, probed(chat)) == (["Answer"], [])


async def test_the_other_messages_in_the_gap_are_left_as_they_were(chat, sender):
    turn = await sender.doubtful_turn(chat)
    chat.compose("Starting…")
    await sender.bot.send_message(chat.id, "Sorry")
    running = await sender.ask(chat)
    await Outbox(sender.database).show(
        Address(platform="telegram", chat_id=chat.id), "help", plain_card("Help")
    )
    await sender.attempt(chat)
    await sender.answer(chat, turn)
    await sender.clean_up()
    stop = {"Stop": f"cancel:{running}"}
    assert shown(chat) == [("Sorry", {}), ("Help", {}), ("Answer", {}), ("Starting…", stop)]
    assert len(chat.deleted) == 1
    assert not set(probed(chat)) & {each.id for each in chat.messages[1:]}


async def test_a_past_that_is_not_on_record_is_not_probed(chat, sender):
    await sender.bot.send_message(chat.id, "Starting…")
    await sender.status(chat, turn=99)
    await sender.attempt(chat, Outage(500))
    await sender.answer(chat, 99)
    await sender.answer(other := chat.api.private(), await sender.ask(other))
    forgotten = await sender.bot.send_message(chat.id, "Starting…")
    await sender.answer(chat, await sender.doubtful_turn(chat))
    await sender.clean_up()
    assert chat.texts == ["Starting…", "Answer"] * 2
    assert min(probed(chat)) > forgotten.message_id


async def test_a_send_that_a_kill_cut_off_is_doubted_at_the_next_start(chat, sender):
    turn = await sender.ask(chat)
    await sender.bot.send_message(chat.id, "Starting…")
    await sender.status(chat, turn, ahead=1)
    sender.restart()
    await sender.strays.resume()
    await sender.answer(chat, turn)
    await sender.clean_up()
    assert chat.texts == ["Answer"]


@pytest.mark.parametrize("method", [PROBE, "deleteMessage"])
async def test_a_call_of_the_search_that_fails_is_repeated(api, chat, sender, method):
    turn = await sender.doubtful_turn(chat)
    await sender.bot.send_message(chat.id, "Sorry")
    await sender.answer(chat, turn)
    api.fail(method, Outage(429, retry_after=0))
    api.fail(method, Outage(arrives=method == PROBE))
    await sender.clean_up()
    assert shown(chat) == [("Sorry", {}), ("Answer", {})]


async def test_a_button_that_a_kill_left_is_taken_off_at_the_next_start(api, chat, sender):
    turn = await sender.ask(chat)
    await sender.attempt(chat, Outage(500))
    await sender.bot.send_message(chat.id, "Sorry")
    await sender.answer(chat, turn)
    api.fail(PROBE, Outage(stall=5, arrives=True))
    async with sender.searching():
        await asyncio.to_thread(eventually, lambda: chat.messages[0].buttons)
    sender.restart()
    await sender.strays.resume()
    await sender.clean_up()
    assert shown(chat) == [("Sorry", {}), ("Answer", {})]


@pytest.mark.parametrize("refusal", [Outage(400, "Bad Request: too old"), Outage(404, "Not Found")])
async def test_a_stray_that_cannot_be_deleted_loses_its_button(api, chat, sender, refusal):
    await sender.answer(chat, await sender.doubtful_turn(chat))
    api.fail("deleteMessage", refusal)
    await sender.clean_up()
    assert shown(chat) == [("Starting…", {}), ("Answer", {})]


@pytest.mark.parametrize("refusal", [Outage(404, "Not Found"), Outage(403, "Forbidden")])
async def test_the_search_ends_quietly_where_it_cannot_probe(api, chat, sender, refusal, caplog):
    turn = await sender.doubtful_turn(chat)
    chat.compose("More")
    await sender.answer(chat, turn)
    api.fail(PROBE, refusal)
    caplog.clear()
    await sender.clean_up()
    assert len(probed(chat)) == 1
    assert not [each for each in caplog.records if each.levelname != "INFO"]


async def test_ids_that_other_chats_have_taken_are_passed_over(api, chat, sender):
    async def other_turns():
        for _ in range(MOST_PROBES):
            await sender.answer(other := api.private(), await sender.ask(other))

    turn = await sender.ask(chat)
    await other_turns()
    await sender.attempt(chat, ARRIVES)
    await other_turns()
    await sender.answer(chat, turn)
    await sender.clean_up()
    assert (chat.texts, len(probed(chat))) == (["Answer"], 1)


async def test_a_busy_supergroup_is_searched_from_both_ends_and_only_so_far(api, chat, sender):
    group = api.group(SUPERGROUP)
    await sender.answer(chat, await sender.ask(chat))
    turn = await sender.doubtful_turn(group)
    for _ in range(100):
        group.compose("Chatter")
    await sender.attempt(group, ARRIVES)
    await sender.answer(group, turn)
    await sender.clean_up()
    assert (group.texts, len(probed(group))) == (["Answer"], MOST_PROBES)


async def test_a_gap_of_middling_size_is_searched_whole(chat, sender):
    turn = await sender.ask(chat)
    for _ in range(2):
        for _ in range(12):
            chat.compose("Chatter")
        await sender.attempt(chat, ARRIVES)
    await sender.answer(chat, turn)
    await sender.clean_up()
    assert chat.texts == ["Answer"]


@pytest.mark.parametrize("end", [outbox.erase, lambda db, old: outbox.move(db, old, SUPERGROUP)])
async def test_a_doubt_ends_with_its_chat(chat, sender, database, end):
    await sender.answer(chat, await sender.doubtful_turn(chat))
    await database.transact(lambda db: end(db, chat.id))
    assert await database.read(doubts.count) == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_status_is_told_from_other_text(language):
    words = Words(language)
    events = [Drafting(round=1, rounds=3), Judging(round=10, rounds=12)]
    statuses = [queued_card(words, 1, ahead).text for ahead in (0, 1, 2, 25)]
    statuses += [words("progress.outage"), *(progress_line(words, each) for each in events)]
    assert all(map(is_status, statuses))
    others = ["", words("progress.round", round=1, rounds=3), f"{statuses[0]} and more"]
    assert not any(map(is_status, others))
