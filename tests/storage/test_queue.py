import asyncio
import time

import pytest
from sqlalchemy import inspect
from sqlmodel import Session, delete, text

from storage import chats
from storage.columns import now
from storage.delivery import queue
from storage.delivery.queue import Place
from storage.delivery.receiver_lock import outlived_leases
from storage.erasure import purge_dbos_records
from storage.tables import Lane, Turn
from tests.process.watching import eventually


@pytest.fixture
def db(database):
    with Session(database.engine, expire_on_commit=False) as session, session.begin():
        yield session


def stored(db, chat=1, topic=0, platform="telegram"):
    chat_id = chats.find_or_add(db, platform, chat).id
    where = {"session_id": chats.open_session(db, chat_id, topic).id, "topic_id": topic}
    turn = Turn(chat_id=chat_id, kind="reply", request="", language="en", sender_id=1, **where)
    db.add(turn)
    db.flush()
    return turn.id


def queued(db, **where):
    queue.add(db, turn_id := stored(db, **where))
    return turn_id


def ready(db):
    return [place.turn_id for place in queue.ready(queue.places(db))]


def test_each_topic_runs_one_turn_at_a_time_oldest_first(db):
    first, second, in_topic, elsewhere = (
        queued(db, **where) for where in ({}, {}, {"topic": 7}, {"chat": 2})
    )
    assert not queue.add(db, first)
    assert ready(db) == [first, in_topic, elsewhere]
    queue.finish(db, queue.begin(db, first))
    assert ready(db) == [second, in_topic, elsewhere]


def test_a_group_merged_with_its_supergroup_runs_one_turn_at_a_time(db):
    old, _new = queued(db, chat=1), queued(db, chat=2)
    chats.move(db, "telegram", 1, 2)
    assert ready(db) == [old]


def test_an_attempt_that_was_replaced_can_change_nothing(db):
    turn = queued(db)
    old = queue.begin(db, turn)
    queue.add_step(db, turn, "draft", 1, b"kept")
    new = queue.begin(db, turn)
    assert (queue.is_current(db, old), queue.is_current(db, new)) == (False, True)
    assert queue.replaced(db, [old, new]) == [old]
    queue.forget_steps(db, old)
    queue.set_crashes(db, old, 9)
    queue.finish(db, old)
    assert [step.result for step in queue.steps_of(db, turn)] == [b"kept"]
    assert queue.begin(db, turn).crashes == 0


def test_an_earlier_releases_receiver_is_waited_for_and_then_its_table_goes(db):
    db.exec(text(f"INSERT INTO leases VALUES ('a', 'receiver', 'h', 1, {time.time() + 60})"))
    assert not outlived_leases(db)
    db.exec(text("UPDATE leases SET expires_at = expires_at - 120"))
    assert outlived_leases(db)
    assert not inspect(db.connection()).has_table("leases")
    assert outlived_leases(db)


def test_a_turn_that_has_ended_is_not_replayed(db):
    turn = queued(db)
    queue.add_step(db, turn, "draft", 1, b"")
    db.get_one(Turn, turn).finished_at = now()
    assert queue.steps_of(db, turn) == []


def test_only_telegrams_unanswered_turns_are_overlooked(db):
    waiting, answered, _, _ = stored(db), stored(db), stored(db, platform="terminal"), queued(db)
    db.get_one(Turn, answered).finished_at = now()
    assert queue.overlooked(db) == [waiting]


def test_our_dbos_records_are_purged_and_another_programs_are_left(db):
    sql, schema = db.connection().exec_driver_sql, ""
    if db.get_bind().dialect.name == "postgresql":
        sql("CREATE SCHEMA dbos")
        schema = "dbos."
    sql(f"CREATE TABLE {schema}workflow_status (workflow_uuid TEXT, status TEXT)")
    for row in [(f"turn-{1:019}", "SUCCESS"), (f"turn-{2:019}", "PENDING"), ("theirs", "PENDING")]:
        sql(f"INSERT INTO {schema}workflow_status VALUES {row}")
    purge_dbos_records(db)
    assert sql(f"SELECT workflow_uuid FROM {schema}workflow_status").all() == [("theirs",)]


@pytest.mark.postgres
@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
async def test_a_turn_that_is_erased_as_it_is_queued_is_left_out(database):
    turn = await database.transact(stored)
    waiting = text("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
    with Session(database.engine) as erasing, erasing.begin():
        erasing.exec(delete(Turn))
        adding = asyncio.create_task(database.transact(lambda db: queue.add(db, turn)))
        await asyncio.to_thread(eventually, lambda: erasing.exec(waiting).first())
    await adding
    assert not await database.read(queue.places)


def test_background_turns_run_side_by_side_and_hold_up_only_a_turn_that_waits_for_all():
    def ready(*lanes):
        places = [Place(number, 1, 0, lane) for number, lane in enumerate(lanes)]
        return sorted(place.turn_id for place in queue.ready(places))

    most = queue.BACKGROUND_AT_A_TIME
    assert ready(*[Lane.BACKGROUND] * 30, Lane.ORDINARY) == [*range(most), 30]
    assert ready(Lane.ORDINARY, Lane.BACKGROUND) == [0]
    assert ready(Lane.BACKGROUND, Lane.AFTER_ALL, Lane.ORDINARY, Lane.BACKGROUND) == [0]
