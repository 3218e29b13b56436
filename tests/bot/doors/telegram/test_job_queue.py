import asyncio
import logging

from telegram.ext import ApplicationBuilder

from bot.doors.telegram.job_queue import Schedule
from tests.fakes.bot_api import TOKEN
from tests.fakes.scripted import WAIT_SECONDS


async def test_a_job_that_is_under_way_at_the_end_stops_and_is_no_error(caplog):
    begun, ended = asyncio.Event(), asyncio.Event()

    async def endless():
        begun.set()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    app = ApplicationBuilder().token(TOKEN).build()  # Never started, so it calls nobody.
    async with asyncio.timeout(WAIT_SECONDS), Schedule(app).running() as schedule:
        schedule.repeat(endless, seconds=60)
        await begun.wait()

    assert ended.is_set()
    assert [each for each in caplog.records if each.levelno >= logging.ERROR] == []
