import asyncio
import importlib
import pkgutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import MetaData
from sqlmodel import SQLModel

import storage
from bot.features.admin import housekeeping
from storage import chats, sqlite_file
from storage.tables import Turn
from tests.bot.harness import ANN, GROUP, PRIVATE
from tests.process.watching import eventually, sql

MARKER = "quokka"


def tables_with(database, text):
    """Of the database as it is, and not only the tables that the code knows of."""
    found = MetaData()
    with database.engine.connect() as connection:
        found.reflect(connection)
        rows = {name: connection.execute(t.select()).all() for name, t in found.tables.items()}
    return {name for name in rows if any(text in repr(tuple(row)) for row in rows[name])}


def bytes_of(file):
    return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))


async def forget(bot, **how):
    return await bot.press(await bot.send("/forget", **how), "Erase everything")


async def test_nothing_of_the_chat_is_left_in_any_table_and_other_chats_are_whole(bot):
    await bot.ask("Keep the wombat", at=GROUP)
    bot.model.script(writer=f"A {MARKER}.")
    await bot.send(f"/remember I like the {MARKER}")
    await bot.send(f"/daily 08:00 UTC a {MARKER}")
    await bot.ask(f"Describe a {MARKER}")
    await bot.forge("vote:2:up")
    await bot.send(f"/rubric Rubric:\n- Shows a {MARKER}: 60 points\n- Rhythm: 40 points")
    await bot.send("/grade")
    await bot.send(f"My essay on the {MARKER}")
    holding = {"turns", "rounds", "memories", "dailies", "active_rubrics"}
    assert tables_with(bot.database, MARKER) >= holding
    assert tables_with(bot.database, str(ANN.id)) >= {"chats", "votes", "gradings"}

    await forget(bot)

    assert bot.last.text.startswith("Erased")
    assert bot.cancelled == [3]
    await bot.work()
    assert tables_with(bot.database, MARKER) == set()
    assert tables_with(bot.database, str(ANN.id)) == {"spending", "turns"}  # Hers in the group.
    assert "wombat" in (await bot.send("/verdicts", at=GROUP)).text


async def test_waiting_turns_leave_the_queue_before_the_one_that_holds_them_back(bot):
    for text in ("One", "Two", "Three"):
        await bot.send(text)
    await forget(bot)
    assert bot.cancelled == [3, 2, 1]


def test_every_table_is_erased_with_its_chat_or_is_known_not_to_be():
    for module in pkgutil.walk_packages(storage.__path__, "storage."):
        if not module.name.startswith("storage.migrations"):
            importlib.import_module(module.name)

    def cascades(table):
        parents = [key.column.table for key in table.foreign_keys if key.ondelete == "CASCADE"]
        return table.name in {"chats", "outbox"} or any(map(cascades, parents))

    apart = {name for name, table in SQLModel.metadata.tables.items() if not cascades(table)}
    assert apart == {"inbox", "members", "owner_links", "spending"}


async def test_rows_that_sqlite_moved_between_pages_leave_no_trace(bot):
    def fill(db):
        random, turns = Random(1), []
        for _ in range(600):
            address, word = random.choice([(PRIVATE, MARKER), *[(GROUP, "wombat")] * 3])
            chat = chats.find_or_add(db, "telegram", address.chat_id)
            session = chats.open_session(db, chat.id, 0)
            same = {"topic_id": 0, "kind": "reply", "sender_id": 1, "language": "en"}
            request = word * random.randrange(1, 40)
            turns.append(Turn(chat_id=chat.id, session_id=session.id, request=request, **same))
            turns[-1].finished_at = bot.time
            db.add(turns[-1])
            random.choice(turns[-6:]).reply = "x" * random.randrange(900)

    await bot.database.transact(fill)
    await forget(bot)
    assert tables_with(bot.database, MARKER) == set()
    if file := bot.database.file:
        assert (MARKER.encode() in bytes_of(file), b"wombat" in bytes_of(file)) == (False, True)


async def test_a_large_file_is_wiped_at_once_and_rewritten_only_when_nobody_chats(bot, monkeypatch):
    if not (file := bot.database.file):
        pytest.skip("PostgreSQL has no file of ours")
    monkeypatch.setattr(housekeeping, "_SMALL_FILE_BYTES", 0)

    async def is_rewritten(minutes_later):
        bot.time += timedelta(minutes=minutes_later)
        await housekeeping.scrub_when_quiet(bot.services)
        return sql(file, "PRAGMA freelist_count") == [(0,)]

    await bot.ask(f"{MARKER} " * 3000)
    await forget(bot)
    assert MARKER.encode() not in bytes_of(file)
    assert not await is_rewritten(1)
    await bot.send("An open turn", at=GROUP)
    assert not await is_rewritten(60)
    await bot.work()
    assert not await is_rewritten(1)
    assert await is_rewritten(10)
    assert await bot.database.read(sqlite_file.scrub_owed_since) is None


async def test_a_reader_of_the_log_holds_up_the_erasure_but_no_other_chat(bot):
    if not (file := bot.database.file):
        pytest.skip("PostgreSQL has no file of ours")
    await bot.ask(MARKER)
    question = await bot.send("/forget")
    with closing(sqlite3.connect(file)) as reader:
        reader.executescript("BEGIN; SELECT * FROM turns")
        erasing = asyncio.create_task(bot.press(question, "Erase everything"))
        await asyncio.to_thread(eventually, lambda: not sql(file, "SELECT 1 FROM chats"))
        await bot.send("/remember the wombat", at=GROUP)
        assert not erasing.done()
    await erasing
    assert MARKER.encode() not in bytes_of(file)


async def test_it_asks_first_names_the_backups_and_its_button_works_once(bot):
    bot.configure(backups=7)
    await bot.ask(MARKER)
    question = await bot.send("/forget")
    assert "7 daily backups" in question.text
    await bot.press(question, "Keep it")
    assert (bot.last.text, bot.last.buttons) == ("Nothing was erased.", {})
    assert tables_with(bot.database, MARKER)

    await bot.press(question, "Erase everything")
    await bot.ask("wombat")
    assert "has been used" in await bot.press(question, "Erase everything")
    assert tables_with(bot.database, "wombat")


async def test_it_is_for_a_groups_admins_and_for_a_user_who_is_no_longer_allowed(bot):
    await bot.ask(MARKER, at=GROUP)
    await bot.ask("wombat")
    question, member = await bot.send("/forget", at=GROUP), ANN.model_copy(update={"is_admin": 0})
    assert "admins" in await bot.press(question, "Erase everything", sender=member)
    await bot.forge(question.buttons["Erase everything"])

    bot.configure(allowed_users=())
    await forget(bot)
    assert tables_with(bot.database, MARKER)
    assert not tables_with(bot.database, "wombat")
