import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import event
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, SQLModel, delete, func, select, text

from loop.model.base import Usage
from loop.records import Call, Round, Status, Verdict
from loop.types import BadInputError
from storage import Database, StorageError, chats, outcomes, receipts, turns
from storage.tables import Chat, Receipt, Turn

BIG = -(2**52)
ROUND = Round(number=1, draft="a\0b\ud83d", verdict=Verdict(status=Status.SATISFIED))
CALL = Call(step="writer", purpose="writer", model="m", usage=Usage(calls=1), seconds=0.5)


def add_turn(db, request="hello", **more):
    chat = chats.find_or_add(db, "telegram", BIG)
    session = chats.open_session(db, chat.id, 0)
    where = {"chat_id": chat.id, "session_id": session.id, "topic_id": 0, "sender_id": -BIG}
    turn = Turn(kind="reply", request=request, language="en", **where, **more)
    db.add(turn)
    db.flush()
    outcomes.add_round(db, turn.id, ROUND)
    outcomes.add_calls(db, turn.id, [CALL])
    return turn


def count(table):
    return lambda db: db.exec(select(func.count()).select_from(table)).one()


async def test_odd_text_large_ids_and_times_come_back_alike(database):
    noon = datetime(2030, 1, 1, 20, tzinfo=timezone(timedelta(hours=8)))
    added = await database.transact(lambda db: add_turn(db, "词\0🌊\udc00", created_at=noon))
    turn = await database.read(lambda db: db.get(Turn, added.id))
    outcome = await database.read(lambda db: outcomes.outcome_of(db, turn))
    assert (turn.request, turn.sender_id) == ("词\ufffd🌊\ufffd", -BIG)
    assert (turn.created_at.hour, turn.created_at.tzinfo) == (12, UTC)
    assert (outcome.rounds[0].draft, outcome.calls) == ("a\0b\ufffd", (CALL,))


async def test_a_failed_transaction_keeps_nothing_and_its_error_has_no_message_text(database):
    def work(db):
        add_turn(db)
        db.add(Receipt(chat_id=404, key="k", result="a private thought"))

    with pytest.raises(IntegrityError) as caught:
        await database.transact(work)
    assert "private thought" not in str(caught.value)
    assert await database.read(count(Chat)) == 0


async def test_erasing_a_chat_erases_all_that_it_owns_and_its_ids_never_return(database):
    first = await database.transact(add_turn)
    await database.transact(lambda db: receipts.once(db, first.chat_id, "k", lambda _: 1))
    await database.transact(lambda db: db.exec(delete(Chat)))
    for name in ("sessions", "turns", "rounds", "calls", "receipts"):
        assert await database.read(count(SQLModel.metadata.tables[name])) == 0
    assert (await database.transact(add_turn)).id > first.id


async def test_two_processes_writing_at_once_take_each_message_once(database, database_url):
    def take(key):
        def work(db):
            chat = chats.find_or_add(db, "telegram", BIG)
            return receipts.once(db, chat.id, key, lambda db: add_turn(db).id)

        return work

    other = Database(database_url)
    taken = await asyncio.gather(
        *(each.transact(take(str(key))) for key in range(100) for each in (database, other))
    )
    other.close()
    assert taken[::2] == taken[1::2]
    assert await database.read(count(Turn)) == 100


async def test_a_writer_waits_for_another_programs_lock_while_reading_goes_on(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/new/folder/redraft.db")
    database.migrate()
    other = sqlite3.connect(database.file, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    writing = asyncio.create_task(database.transact(add_turn))
    assert await database.read(count(Turn)) == 0
    other.execute("CREATE TABLE theirs (x)")
    other.execute("COMMIT")
    assert (await writing).id == 1


def test_no_query_of_a_turn_walks_or_sorts_a_table(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/redraft.db")
    database.migrate()
    turn = asyncio.run(database.transact(add_turn))
    sent = []
    event.listen(database.engine, "before_cursor_execute", lambda *call: sent.append(call[2:4]))

    def plan_of(work):
        asyncio.run(database.transact(work))
        rows = sqlite3.connect(database.file).execute(
            f"EXPLAIN QUERY PLAN {sent[-1][0]}", sent[-1][1]
        )
        return " ".join(row[-1] for row in rows)

    for index, work in [
        ("ix_turns_topic", lambda db: turns.latest(db, 1, 0)),
        ("ix_turns_topic", lambda db: turns.following(db, turn)),
        ("ix_turns_finished", lambda db: turns.unfinished_in(db, 1, 0)),
        ("ix_turns_finished", lambda db: turns.unfinished_on(db, "telegram")),
        ("ix_turns_session", lambda db: turns.answered_before(db, turn, 10)),
        ("uq_sessions_active", lambda db: chats.active_session(db, 1, 0)),
    ]:
        plan = plan_of(work)
        assert index in plan
        assert "SCAN" not in plan
        assert "TEMP" not in plan


@pytest.mark.parametrize("name", ["notes.txt", "notes.txt/redraft.db", "."])
def test_a_file_that_cannot_be_a_database_is_named_and_left_alone(tmp_path, name):
    (tmp_path / "notes.txt").write_text("My notes. " * 20)
    with pytest.raises(StorageError, match="database_file_unusable"):
        Database(f"sqlite:///{tmp_path / name}").migrate()
    assert (tmp_path / "notes.txt").read_text() == "My notes. " * 20


@pytest.mark.parametrize("url", ["redraft.db", "mysql://h/db", "sqlite://", "sqlite://redraft.db"])
def test_an_address_that_is_not_of_a_lasting_database_is_refused(url):
    with pytest.raises(BadInputError, match="database_url"):
        Database(url)


@pytest.mark.postgres
@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_process_that_stalls_in_a_transaction_loses_its_locks_and_can_go_on(database):
    def take_lock(db):
        db.exec(text("SELECT pg_advisory_xact_lock(1)"))

    def stall(db):
        assert db.exec(text("SHOW idle_in_transaction_session_timeout")).one() == ("12s",)
        take_lock(db)
        db.exec(text("SET LOCAL idle_in_transaction_session_timeout = '50ms'"))
        with Session(database.engine) as rival:
            take_lock(rival)
        take_lock(db)

    with pytest.raises(StorageError):
        await database.transact(stall)
    await database.transact(take_lock)


@pytest.mark.parametrize(("before", "after"), [(None, 0o600), (0o644, 0o600), (0o640, 0o640)])
def test_a_database_file_is_closed_to_other_users(tmp_path, before, after):
    file = tmp_path / "redraft.db"
    if before:
        file.touch()
        file.chmod(before)
    with closing(Database(f"sqlite:///{file}")) as database:
        database.migrate()
        modes = {each.name: each.stat().st_mode & 0o777 for each in tmp_path.glob("redraft.db*")}
    assert modes == {f"redraft.db{suffix}": after for suffix in ("", "-wal", "-shm")}
