"""Retention, backups, and a database from the first schema."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlmodel import func, select, update

from bot.features.admin.housekeeping import back_up, purge
from storage import Database
from storage.columns import now
from storage.delivery import outbox
from storage.delivery.outbox import OutboxCard
from storage.tables import ChatSession, Receipt, Spending, StoredRound, Turn
from tests.bot.harness import GROUP, PRIVATE, Harness, unfinished
from tests.process.watching import sql

FIRST_SCHEMA = Path(__file__).parents[3] / "storage" / "database_0001.sql"


@pytest.fixture
def on_sqlite(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/redraft.db")) as database:
        yield Harness(database)


async def counts(bot, *tables):
    return await bot.database.read(
        lambda db: [db.exec(select(func.count()).select_from(table)).one() for table in tables]
    )


async def test_retention_deletes_only_old_turns_that_have_ended(bot):
    await bot.ask("Old")
    await bot.send("/new")
    await bot.send("Old, but still waiting", at=GROUP)
    bot.queue.clear()
    bot.time += timedelta(days=20)
    await bot.ask("Recent")
    bot.time += timedelta(days=11)
    await purge(bot.services, retention_days=30)
    assert await counts(bot, Turn, StoredRound, ChatSession) == [2, 1, 2]
    assert "Recent" in (await bot.send("/verdicts")).text


async def test_without_retention_only_old_receipts_and_token_counts_go(bot):
    bot.time = Receipt().created_at
    await bot.ask("hello")
    await purge(bot.services, retention_days=0)
    assert await counts(bot, Turn, Receipt, Spending) == [1, 1, 1]
    bot.time += timedelta(days=8)
    await purge(bot.services, retention_days=0)
    assert await counts(bot, Turn, Receipt, Spending) == [1, 0, 0]


async def test_receipts_do_not_outlast_a_short_retention(bot):
    bot.time = now()
    await bot.ask("hello")
    bot.time += timedelta(days=3)
    await purge(bot.services, retention_days=2)
    assert await counts(bot, Turn, Receipt) == [0, 0]


async def test_sent_cards_go_with_their_age_and_a_strangers_at_once(bot):
    await bot.ask("hello")
    stranger = PRIVATE.chat_id + 1

    def fill(db):
        for chat_id, key in ((PRIVATE.chat_id, "sent"), (stranger, "sent"), (stranger, "due")):
            outbox.put(db, outbox.Slot(chat_id, 0, key), {}, final=True)
        db.exec(update(OutboxCard).filter_by(key="sent").values(rank=None))

    await bot.database.transact(fill)
    for days_later, left in ((29, 2), (31, 1)):
        bot.time = now() + timedelta(days=days_later)
        await purge(bot.services, retention_days=30)
        assert await counts(bot, OutboxCard) == [left]


async def test_one_backup_is_made_a_day_and_the_latest_are_kept(on_sqlite, tmp_path):
    bot, folder = on_sqlite, tmp_path / "backups"
    bot.database.migrate()
    bot.configure(backups=0)
    await back_up(bot.services)
    assert not folder.exists()

    bot.configure(backups=2)
    folder.mkdir()
    (folder / "redraft-0-mine.db").touch()
    for _ in range(6):
        await bot.ask("hello")
        await back_up(bot.services)
        bot.time += timedelta(hours=12)
    mine, older, latest = sorted(folder.iterdir())
    assert (mine.name, older.name) == ("redraft-0-mine.db", "redraft-2030-01-02.db")
    assert sql(latest, "SELECT count(*) FROM turns") == [(5,)]
    assert latest.stat().st_mode & 0o077 == 0


async def test_a_backup_that_fails_is_logged_and_costs_no_older_one(on_sqlite, tmp_path, caplog):
    bot = on_sqlite
    bot.database.migrate()
    bot.configure(backups=1)
    await back_up(bot.services)
    bot.time += timedelta(days=1)
    bot.database.engine.dispose()
    bot.database.file.write_bytes(b"not a database" * 100)
    await back_up(bot.services)
    assert "No backup was written" in caplog.text
    assert [each.name for each in (tmp_path / "backups").iterdir()] == ["redraft-2030-01-01.db"]


async def test_a_database_of_the_first_schema_opens_whole(on_sqlite):
    bot, file = on_sqlite, on_sqlite.database.file
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(FIRST_SCHEMA.read_text("utf-8"))
    assert sql(file, "SELECT * FROM alembic_version") == [("0001",)]
    queries = [
        f"SELECT {', '.join(f'[{row[1]}]' for row in sql(file, f'PRAGMA table_info({name})'))} "
        f"FROM {name}"
        for name in ("chats", "sessions", "turns", "rounds", "calls", "receipts")
    ]
    before = [sql(file, query) for query in queries]

    bot.database.migrate()

    assert all(before)
    assert [sql(file, query) for query in queries] == before
    summary = await bot.send("/verdicts")
    assert "Nothing is seen." in summary.text
    await bot.press(summary, "Round 1")
    assert all(each in bot.last.text for each in ("Imagery", "Rhythm", "Boats sit on the water."))
    await bot.forge("verdicts:3", at=GROUP)
    assert "syllables" in bot.last.text

    assert await unfinished(bot.database) == [4]
    for _ in sql(file, "SELECT * FROM receipts"):
        bot.message("")  # Their keys are taken.
    await bot.ask("Go on")
    assert "Boats doze on the pewter water." in bot.writer_saw
