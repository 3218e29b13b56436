import asyncio

import pytest

from bot.core import outages
from bot.core.outages import Outages
from bot.core.progress import PACES, PreviewDelays
from bot.core.slots import Slots
from loop import Loop
from loop.model import Failure, abilities_of
from tests.bot.features.chat.test_photos import SCENE, SEES, photo
from tests.bot.harness import ANN, GROUP, PRIVATE
from tests.fakes.scripted import ScriptedModel, verdict
from tests.loop.model.requests import HELLO


class Flaky:
    """Fails as a provider that is down does, for as long as `is_down(request)`."""

    name = "usual"

    def __init__(self, model, is_down):
        self.model, self.is_down, self.failures = model, is_down, 0
        self.abilities, self.kind = abilities_of(model), "provider"

    async def complete(self, request):
        if not self.is_down(request):
            return await self.model.complete(request)
        self.failures += 1
        where = {"host": "models.test", "model": self.name}
        return Failure(kind=self.kind, detail="HTTP 503", transient=True, **where)


@pytest.fixture
def flaky(bot, monkeypatch):
    monkeypatch.setattr(outages, "PAUSE_SECONDS", 0)
    model = Flaky(bot.model, lambda request: True)
    bot.configure(
        loop=Loop(model),
        slots=Slots(1),
        allowed_users=(str(PRIVATE.chat_id), "*"),
    )
    return model


def texts(bot, at):
    return [each.text for each in bot.shown if each.address == at]


async def test_a_turn_says_that_it_waits_and_goes_on_and_the_owner_is_told_once(bot, flaky):
    flaky.is_down = lambda request: flaky.failures < 5
    assert (await bot.ask("Name a river", at=GROUP)).text == "A reply."
    assert sum("unavailable" in each for each in texts(bot, GROUP)) == 1
    assert not any("models.test" in each for each in texts(bot, GROUP))
    (alert,) = texts(bot, PRIVATE)
    assert "models.test" in alert and "HTTP 503" in alert


async def test_an_outage_that_begins_at_the_judge_costs_no_draft(bot, flaky):
    flaky.is_down = lambda request: bot.model.asked("writer") and flaky.failures < 5
    assert (await bot.ask("Name a river", at=GROUP)).text == "A reply."
    assert bot.model.beside_the_brief == ["writer", "verdict"]


async def test_after_the_longest_wait_the_user_gets_plain_words_and_a_retry(
    bot, flaky, monkeypatch
):
    monkeypatch.setattr(outages, "LONGEST_WAIT_SECONDS", 0)
    reply = await bot.ask("Name a river", at=GROUP)
    assert "unavailable" in reply.text and reply.buttons
    assert "models.test" not in reply.text and "OPENAI" not in reply.text


async def test_a_schema_that_always_fails_is_no_outage(bot, flaky):
    flaky.is_down = lambda request: request.shape and request.shape.name == "verdict"
    assert "Unchecked" in (await bot.ask("Name a river", at=GROUP)).text
    assert (flaky.failures, texts(bot, PRIVATE)) == (2, [])


async def test_the_fallback_answers_and_is_named_and_the_usual_model_is_left_in_peace(bot, flaky):
    spare = ScriptedModel(writer="From the spare.", verdict=verdict())
    bot.configure(outages=Outages(spare))
    assert (await bot.ask("Name a river", at=GROUP)).text == "From the spare."
    assert flaky.failures == 3  # The brief, the first draft, and the probe that confirms it.
    assert spare.name in (await bot.verdicts("Details", at=GROUP)).text


async def test_an_owner_who_is_known_by_name_is_found(bot, flaky):
    bot.configure(allowed_users=(f"@{ANN.username.lower()}",))
    flaky.is_down = lambda request: not request.shape and flaky.failures < 2
    await bot.ask("Name a river", at=GROUP)
    assert [each.address.chat_id for each in bot.shown if "is down" in each.text] == [ANN.id]


def has_pictures(request):
    return any(message.images for message in request.messages)


async def test_a_picture_that_always_fails_is_no_outage(bot, flaky, monkeypatch):
    monkeypatch.setattr(outages, "LONGEST_WAIT_SECONDS", 0)
    flaky.abilities, flaky.is_down = SEES, has_pictures
    assert "unavailable" in (await bot.ask("What is this?", at=GROUP, file=photo())).text
    assert (bot.services.outages.failed_at, texts(bot, PRIVATE)) == ({}, [])


async def test_throttling_is_waited_out_although_a_small_request_would_pass(bot, flaky):
    flaky.kind, flaky.is_down = "rate_limit", lambda request: request.shape and flaky.failures < 5
    assert (await bot.ask("Name a river", at=GROUP)).text == "A reply."


async def test_a_fallback_that_cannot_see_is_not_asked_about_a_photo(bot, flaky):
    flaky.abilities, flaky.is_down = SEES, lambda request: flaky.failures < 5
    spare = ScriptedModel(writer="Made up.", verdict=verdict())
    bot.configure(outages=Outages(spare))
    assert (await bot.ask("What is this?", at=GROUP, file=photo())).text == "A reply."
    assert spare.requests == []


async def test_the_vision_model_is_waited_for_and_has_no_stand_in(bot, flaky):
    eyes = Flaky(ScriptedModel(SCENE), lambda request: eyes.failures < 5)
    spare = ScriptedModel("Made up.")
    eyes.abilities = spare.abilities = SEES
    bot.configure(loop=Loop(bot.model, vision=eyes), outages=Outages(spare))
    assert (await bot.ask("What is this?", at=GROUP, file=photo())).text == "A reply."
    assert SCENE in bot.writer_saw


async def test_a_broken_draft_goes_with_the_outage_and_the_next_ends_the_notice(
    bot, flaky, monkeypatch
):
    monkeypatch.setitem(PACES, "telegram", PreviewDelays(0, 0, 0))
    fail, seen = flaky.complete, []

    async def stream(request):
        if request.on_text:
            request.on_text(words := "Second try" if flaky.failures else "First try")
            async with asyncio.timeout(30):
                while words not in bot.last.text:  # noqa: ASYNC110
                    await asyncio.sleep(0)
            seen.append(bot.last.text)
        return await fail(request)

    flaky.complete, flaky.is_down = stream, lambda request: not request.shape and flaky.failures < 2
    assert (await bot.ask("Name a river", at=GROUP)).text == "A reply."
    assert "unavailable" not in seen[-1]
    waits = [each for each in texts(bot, GROUP) if "unavailable" in each]
    assert waits and not any("First try" in each for each in waits)


async def test_a_turn_that_waits_holds_no_slot_and_ends_on_a_cancel(bot, flaky, monkeypatch):
    monkeypatch.setattr(outages, "PAUSE_SECONDS", 600)
    waiting = asyncio.create_task(bot.ask("Name a river", at=GROUP))
    async with asyncio.timeout(30):
        while not any("unavailable" in each for each in texts(bot, GROUP)):  # noqa: ASYNC110
            await asyncio.sleep(0)
        await bot.services.slots.complete(bot.model, HELLO, priority=(True, 9))
        waiting.cancel()
        await asyncio.wait([waiting])
    assert waiting.cancelled()


async def test_an_outage_longer_than_a_turns_time_does_not_use_it_up(bot, flaky, monkeypatch):
    monkeypatch.setattr(outages, "PAUSE_SECONDS", 1.2)
    bot.configure(loop=Loop(flaky, seconds=1))
    flaky.is_down = lambda request: not request.shape and not flaky.failures
    assert (await bot.ask("Name a river", at=GROUP)).text == "A reply."
