import asyncio
from datetime import UTC, datetime, time, timedelta

import pytest
from sqlmodel import select

from bot.core.services import Limits
from bot.features.daily.sending import send_dailies
from bot.features.daily.timetable import Timetable, read_order
from storage import chats, dailies
from storage.tables import Turn
from tests.bot.features.admin.test_allow import BOB
from tests.bot.harness import GROUP, PRIVATE


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


async def tick(bot, *times):
    for bot.time in times:
        await send_dailies(bot.services)
    found = await bot.database.read(lambda db: db.exec(select(Turn).order_by(Turn.id)).all())
    return [f"{turn.created_at:%d %H:%M}" for turn in found]


@pytest.mark.parametrize(
    ("typed", "at", "zone"),
    [
        ("08:00 Asia/Shanghai", time(8), "Asia/Shanghai"),
        ("８：３０ 北京时间", time(8, 30), "Asia/Shanghai"),
        ("9:30 PM new_york", time(21, 30), "America/New_York"),
        ("12am europe/london,", time(0), "Europe/London"),
        ("7.05 GMT+5:30", time(7, 5), "UTC+05:30"),
        ("23:59 utc-8", time(23, 59), "UTC-08:00"),
    ],
)
def test_times_and_zones_are_read_as_people_write_them(typed, at, zone):
    assert read_order(f"{typed}\na haiku\non rain") == (Timetable(at, zone), "a haiku\non rain")


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("08:00 UTC", "Give a time"),
        ("every morning a haiku", "Give a time"),
        ("24:00 UTC a haiku", "not a time of day"),
        ("13pm UTC a haiku", "not a time of day"),
        ("08:00 write a haiku", "“write” is not a time zone"),
        ("08:00 ../../etc/passwd a haiku", "not a time zone"),
        ("08:00 Asia/Shangai a haiku", "Did you mean Asia/Shanghai?"),
        pytest.param("08:00 UTC " + "x" * 20_001, "20,000", id="too long"),
        ("remove 1", "which one"),
    ],
)
async def test_a_bad_order_is_explained_and_not_kept(bot, typed, said):
    assert said in (await bot.send(f"/daily {typed}")).text
    assert "No daily piece" in (await bot.send("/daily")).text


@pytest.mark.parametrize(
    ("order", "start", "sent"),
    [
        ("08:00 Asia/Shanghai", "2030-01-01 12:00", ["02 00:00", "03 00:00", "04 00:00"]),
        ("08:00 UTC-8", "2030-01-01 12:00", ["01 16:00", "02 16:00", "03 16:00"]),
        ("02:30 New_York", "2030-03-09 00:00", ["09 07:30", "10 07:30", "11 06:30"]),
        ("01:30 New_York", "2030-11-02 00:00", ["02 05:30", "03 05:30", "04 06:30"]),
        ("23:30 America/Nuuk", "2030-03-30 00:00", ["30 01:30", "31 01:30", "01 00:30"]),
    ],
)
async def test_one_piece_comes_each_day_as_the_clocks_change(bot, order, start, sent):
    bot.time = utc(start)
    await bot.send(f"/daily {order} a greeting")
    assert await tick(bot, *(bot.time + timedelta(minutes=30 * n) for n in range(144))) == sent


@pytest.mark.parametrize(("back", "count"), [("05 23:00", 1), ("06 00:30", 1), ("06 09:00", 0)])
async def test_after_downtime_at_most_one_fresh_piece_is_made_up_for(bot, back, count):
    await bot.send("/daily 22:00 UTC a greeting")
    now = utc(f"2030-01-{back}")
    assert await tick(bot, now, now, utc("2030-01-06 22:00")) == [*[back] * count, "06 22:00"]


async def test_rival_processes_and_a_crash_still_give_one_piece(bot):
    await bot.send("/daily 08:00 UTC a greeting", at=GROUP.model_copy(update={"topic_id": 9}))
    bot.time = utc("2030-01-01 08:00")
    await asyncio.gather(*(send_dailies(bot.services) for _ in range(3)))
    await bot.database.transact(lambda db: dailies.reschedule(db, 1, bot.time))
    assert await tick(bot, bot.time) == ["01 08:00"]
    answer = await bot.work()
    assert (answer.text, answer.address.topic_id) == ("A reply.", 9)


async def test_it_pauses_while_its_user_is_denied(bot):
    bot.configure(allowed_users=("@ann", "*"))
    await bot.send("/daily 08:00 UTC a greeting", **BOB)
    denial = await bot.send("/deny @bobby")
    assert await tick(bot, utc("2030-01-01 08:00")) == []
    assert bot.last is denial
    await bot.send("/allow 42")
    assert await tick(bot, utc("2030-01-01 09:00"), utc("2030-01-02 08:00")) == ["02 08:00"]


async def test_a_spent_budget_skips_the_day_and_says_so(bot):
    bot.configure(limits=Limits(user_daily_tokens=1))
    await bot.send("/daily 08:00 UTC a greeting")
    await bot.ask("hello")
    await tick(bot, utc("2030-01-01 08:00"))
    assert "Skipped today. You have used" in bot.last.text
    assert await tick(bot, utc("2030-01-02 08:00")) == ["01 00:00", "02 08:00"]


async def test_they_are_listed_bounded_and_removed_only_from_their_own_chat(bot):
    for hour in range(1, 11):
        listed = await bot.send(f"/daily {hour}:00 UTC a greeting")
    assert "10. 10:00 UTC\na greeting" in listed.text
    assert "already set" in (await bot.send("/daily 1:00 UTC a greeting")).text
    assert "remove one" in (await bot.send("/daily 11:00 UTC a greeting")).text
    assert "which one" in (await bot.send("/daily off")).text
    assert "which one" in await bot.forge(listed.buttons["Remove 3"], **BOB)

    await bot.press(listed, "Remove 1")
    assert "1. 03:00 UTC" in (await bot.send("/daily remove 1")).text
    assert await tick(bot, utc("2030-01-01 02:00"), utc("2030-01-01 03:00")) == ["01 03:00"]


async def test_a_chat_that_blocked_the_bot_costs_nothing_until_it_writes_again(bot):
    await bot.send("/daily 08:00 UTC a haiku")
    await bot.database.transact(lambda db: chats.mark_blocked(db, "telegram", PRIVATE.chat_id))
    assert await tick(bot, utc("2030-01-01 08:00"), utc("2030-01-02 08:00")) == []
    await bot.send("/start")
    assert await tick(bot, utc("2030-01-02 09:00"), utc("2030-01-03 08:00")) == ["03 08:00"]
