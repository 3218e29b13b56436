from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from bot.features.daily.sending import send_dailies
from bot.settings import load_settings
from bot.wiring import build_loop
from loop import BadInputError, Loop
from loop.rubric import PLAIN
from loop.types import day_in
from tests.bot.harness import CHAT, NEVER_CALLED, Journal
from tests.fakes.scripted import ScriptedModel, verdict

QUESTION = "who won the election in Brazil last month? and what's today's date?"
EAST, WEST = "UTC+14", "UTC-12"
"""These two never share a date."""


def dates_told(model):
    """The writer's and the judge's."""
    prompts = (model.asked(purpose)[-1].text for purpose in ("writer", "verdict"))
    return {each.partition("Today is ")[2].partition(", where")[0] for each in prompts}


def scripted():
    return ScriptedModel(writer="A reply.", verdict=verdict(), brief=CHAT)


async def test_the_chats_zone_goes_before_the_operators(bot):
    bot.configure(loop=replace(bot.services.loop, timezone="America/New_York"))
    await bot.ask(QUESTION)
    assert dates_told(bot.model) == {"Monday, 2029-12-31"}
    assert "Time zone: Asia/Hong_Kong" in (await bot.send("/settings timezone Hong Kong")).text
    await bot.ask(QUESTION)
    assert dates_told(bot.model) == {"Tuesday, 2030-01-01"}
    assert "Time zone: America/New_York" in (await bot.send("/settings timezone default")).text


async def test_a_daily_piece_has_the_date_of_its_own_zone(bot):
    await bot.send("/daily 07:00 Asia/Tokyo what day is it?")
    bot.time = datetime(2030, 1, 1, 22, tzinfo=UTC)
    await send_dailies(bot.services)
    await bot.work()
    assert dates_told(bot.model) == {"Wednesday, 2030-01-02"}


async def test_a_misspelt_zone_is_refused(bot):
    assert "Did you mean Europe/London?" in (await bot.send("/settings timezone Londn")).text


async def test_a_turn_that_runs_after_midnight_has_the_date_of_its_message(bot):
    await bot.send("/settings timezone UTC")
    await bot.send(QUESTION)
    bot.time = datetime(2030, 1, 2, tzinfo=UTC)
    await bot.work()
    assert dates_told(bot.model) == {"Tuesday, 2030-01-01"}


async def test_a_replay_in_the_library_keeps_its_date():
    model, journal = scripted(), Journal()
    await Loop(model, timezone=EAST).run(QUESTION, step=journal)
    journal.results = {name: each for name, each in journal.results.items() if "judge" not in name}
    await Loop(model, timezone=WEST).run(QUESTION, step=journal)
    assert len(model.asked("verdict")) == 2
    assert len(dates_told(model)) == 1


async def test_prompts_open_alike_on_any_day():
    model = scripted()
    for day in (date(2027, 3, 14), date(2027, 6, 12)):
        await Loop(model, today=day).run(QUESTION)
    assert dates_told(model) == {"Saturday, 2027-06-12"}
    for purpose in ("writer", "verdict"):
        first, second = (each.text.partition("Today is")[0] for each in model.asked(purpose))
        assert first == second != ""


async def test_the_library_takes_the_zone_from_the_environment_also_for_grading(monkeypatch):
    model = scripted()
    for zone in (EAST, WEST):
        monkeypatch.setenv("REDRAFT_TIMEZONE", zone)
        loop = Loop(model)
        await loop.grade("A text.", loop.freeze(PLAIN))
        assert str(day_in(zone, datetime.now(UTC))) in model.asked("verdict")[-1].last


async def test_the_setting_is_checked_and_reaches_the_loop(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", NEVER_CALLED)
    monkeypatch.setenv("REDRAFT_WRITER_MODEL", "any")
    monkeypatch.setenv("REDRAFT_TIMEZONE", "tokyo")
    assert (await build_loop(load_settings())).timezone == "Asia/Tokyo"
    monkeypatch.setenv("REDRAFT_TIMEZONE", "Mars")
    with pytest.raises(BadInputError) as refused:
        load_settings()
    assert refused.value.notice.values["name"] == "REDRAFT_TIMEZONE"
