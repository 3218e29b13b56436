"""Who goes first, and how fast, when there is more to do than can be done at once."""

import asyncio
from time import monotonic

from bot.catalogue import Words
from bot.core.progress import PreviewDelays, StatusCard
from bot.core.slots import Slots
from loop import OpenAIModel
from loop.model import Message, Request
from storage.delivery import outbox
from tests.fakes.model_server import ModelServer
from tests.fakes.scripted import Fail, Gate, ScriptedModel


def call(slots, model, turn_id, *, background=False):
    request = Request(messages=(Message(role="user", content=str(turn_id)),))
    return asyncio.create_task(slots.complete(model, request, priority=(background, turn_id)))


async def test_the_oldest_turn_goes_first_and_a_class_after_people_who_are_chatting():
    slots, model = Slots(1), ScriptedModel(gate := Gate("Done."))
    running, stopped = call(slots, model, 9), call(slots, model, 2)
    waiting = [call(slots, model, 1, background=True), call(slots, model, 7), call(slots, model, 3)]
    await gate.reached()
    stopped.cancel()
    gate.release()
    await asyncio.gather(running, *waiting)
    assert [asked.last for asked in model.requests] == ["9", "3", "7", "1"]


async def test_a_wave_of_throttling_halves_the_calls_once_and_they_grow_back(monkeypatch):
    now = [0]
    monkeypatch.setattr("bot.core.slots.monotonic", lambda: now[0])
    slots, wave = Slots(8), Gate(Fail("rate_limit"))
    with ModelServer([*[wave] * 8, "Done."]) as server:
        model = OpenAIModel("scripted", base_url=server.url)
        calls = [call(slots, model, number) for number in range(8)]
        await wave.reached(8)
        wave.release()
        answers = await asyncio.gather(*calls)
        await model.aclose()
    assert ([each.message.content for each in answers], slots.limit) == (["Done."] * 8, 4)
    now[0] = 60
    assert slots.limit == 8


async def test_previews_slow_down_as_a_draft_goes_on():
    times, enough = [], asyncio.Event()

    async def show(card):
        times.append(monotonic())
        status.on_text("more " * len(times))
        if len(times) == 12:
            enough.set()

    status = StatusCard(Words(), 1, show, PreviewDelays(0, 0.01, 1))
    async with status.previewing():
        status.on_text("Once")
        await enough.wait()
    assert times[-1] - times[-2] > 0.1


async def test_a_chats_reply_is_sent_before_its_class_whose_cards_keep_their_order(bot):
    def sent(db):
        for key, final in (("first", False), ("second", True), ("chat", True)):
            outbox.put(db, outbox.Slot(1, 0, key), {}, final=final, background=key != "chat")
        while due := outbox.next_due(db, 1):
            yield due.card.key
            outbox.finish(db, due.card)

    assert await bot.database.transact(lambda db: list(sent(db))) == ["chat", "first", "second"]
