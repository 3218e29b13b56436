import asyncio
import logging

from telegram.ext import ApplicationBuilder

from bot.doors.telegram.job_queue import Schedule
from storage import StorageError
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


async def test_a_job_that_finds_the_database_away_logs_one_line(caplog):
    failed = asyncio.Event()

    async def needs_the_database():
        failed.set()
        raise StorageError("database_server_unusable")

    app = ApplicationBuilder().token(TOKEN).build()
    async with asyncio.timeout(WAIT_SECONDS), Schedule(app).running() as schedule:
        schedule.repeat(needs_the_database, seconds=60)
        await failed.wait()

    [logged] = [each for each in caplog.records if each.levelno >= logging.WARNING]
    assert "database_server_unusable" in logged.getMessage()
    assert logged.exc_info is None
