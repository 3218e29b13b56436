"""Several processes on one PostgreSQL database."""

import os
import signal

import pytest
from sqlalchemy import make_url

from tests.fakes.process import QUICK_PACE
from tests.fakes.scripted import Gate, verdict
from tests.process.watching import answers, echo, eventually, kill_and_wait_out, sql

pytestmark = [
    pytest.mark.postgres,
    pytest.mark.parametrize("database_url", ["postgres"], indirect=True),
]
IMPATIENT = QUICK_PACE | {"storage.database.Database.silent_seconds": 4}


def worker(own, name, url, **settings):
    """Its key tells the model's server whose a call is."""
    settings |= {"DATABASE_URL": url, "TELEGRAM_BOT_TOKEN": None, "OPENAI_API_KEY": name}
    return own.process("worker", **settings)


def drafts_by(own, name):
    return sum(name in each.headers["authorization"] for each in own.model.asked("writer"))


def crowd(own, size):
    chats = [own.api.private() for _ in range(size)]
    for number, chat in enumerate(chats, 1):
        chat.say(f"Question {number}")
    return chats


def all_answered_once(chats):
    for number, chat in enumerate(chats, 1):
        chat.wait_for(f"Answer {number}")
    return [answers(chat) for chat in chats] == [[f"Answer {n + 1}"] for n in range(len(chats))]


def test_workers_that_join_a_rush_take_their_share_and_leave_it_in_good_order(database_url, own):
    """They share a host name, and nothing else about a machine or process is stored."""
    own.model.script(writer=(gate := Gate(echo)))
    slots = {"REDRAFT_MAX_CONCURRENT_CALLS": 2}
    own.process(DATABASE_URL=database_url, **slots).start()
    chats = crowd(own, 8)
    gate.wait_until_reached(2)
    late = [worker(own, name, database_url, **slots).start() for name in ("second", "third")]
    gate.wait_until_reached(6)
    assert [drafts_by(own, name) for name in ("second", "third")] == [2, 2]
    gate.release()
    assert all_answered_once(chats)
    assert len(own.model.asked("writer")) == 8
    assert [each.stop(timeout=10) for each in late] == [0, 0]
    eventually(lambda: not sql(database_url, "SELECT 1 FROM procrastinate_jobs"))


def test_a_frozen_workers_turn_is_taken_over_and_it_writes_nothing_when_it_wakes(database_url, own):
    busy, late, timely = Gate(echo), Gate("A late draft"), Gate(echo)
    own.model.script(writer=[busy, late, timely, echo])
    settings = {"REDRAFT_MAX_CONCURRENT_CALLS": 1, "constants": IMPATIENT}
    receiver = own.process(DATABASE_URL=database_url, **settings).start()
    other, chat = own.api.private(), own.api.private()
    other.say("Question 7")
    busy.wait_until_reached()
    frozen = worker(own, "frozen", database_url, **settings).start()
    chat.say("Question 1")
    late.wait_until_reached()
    chat.ask("Question 2", "Waiting")

    frozen.child.send_signal(signal.SIGSTOP)  # As when its machine is cut off: it does not exit.
    late.release()
    busy.release()
    other.wait_for("Answer 7")
    timely.wait_until_reached()
    record = ("SELECT * FROM steps", "SELECT * FROM queue", "SELECT * FROM procrastinate_jobs")
    before = [sorted(sql(database_url, query)) for query in record]
    frozen.child.send_signal(signal.SIGCONT)
    assert frozen.stop(timeout=10) == 0
    assert [sorted(sql(database_url, query)) for query in record] == before

    timely.release()
    chat.wait_for("Answer 2")
    assert answers(chat) == ["Answer 1", "Answer 2"]
    assert not any("late draft" in text for each in chat.messages for _, text in each.history)
    assert "Traceback" not in frozen.log + receiver.log


def test_a_worker_takes_over_the_receivers_turn_and_cancel_reaches_it_there(database_url, own):
    gate, held, chat = Gate(echo), Gate(echo), own.api.private()
    own.model.script(writer=[gate, held, echo])
    receiver = own.process(DATABASE_URL=database_url).start()
    chat.say("Question 1")
    chat.ask("Question 2", "Waiting")
    gate.wait_until_reached()

    kill_and_wait_out(receiver)
    worker(own, "second", database_url).start()
    held.wait_until_reached()
    receiver.start()
    chat.ask("/cancel", "Stopped")
    chat.wait_for("Answer 2")
    assert answers(chat) == ["Answer 2"]


def test_a_worker_that_was_struck_off_as_dead_joins_again(database_url, own):
    own.process(DATABASE_URL=database_url).start()
    eventually(lambda: sql(database_url, "DELETE FROM procrastinate_workers RETURNING id"))
    own.api.private().ask("Question 1", "Answer 1")


def test_work_goes_on_after_every_connection_was_cut(database_url, own):
    own.model.script(verdict=(gate := Gate(verdict())))
    own.process(DATABASE_URL=database_url).start()
    chats = crowd(own, 2)
    gate.wait_until_reached(2)
    others = "pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    assert sql(database_url, f"SELECT pg_terminate_backend(pid) FROM {others}")
    gate.release()
    assert all_answered_once(chats)
    chats[0].ask("Question 9", "Answer 9")
    assert len(own.model.asked("writer")) == 3


def test_a_stand_by_replaces_a_frozen_receiver_which_gives_way_when_it_wakes(database_url, own):
    old = own.process(DATABASE_URL=database_url, constants=IMPATIENT).start()
    old.child.send_signal(signal.SIGSTOP)
    own.process(DATABASE_URL=database_url).start()
    old.child.send_signal(signal.SIGCONT)
    assert old.wait() == 2
    own.api.private().ask("Question 1", "Answer 1")


def test_all_of_it_works_behind_a_pooler_of_transactions(database_url, own):
    if "REDRAFT_TEST_POOLER_PORT" not in os.environ:
        pytest.skip("set REDRAFT_TEST_POOLER_PORT")
    pooled = make_url(database_url).set(port=int(os.environ["REDRAFT_TEST_POOLER_PORT"]))
    url, slots = pooled.render_as_string(hide_password=False), {"REDRAFT_MAX_CONCURRENT_CALLS": 2}
    own.model.script(writer=(gate := Gate(echo)))
    receiver = own.process(DATABASE_URL=url, **slots).start()
    second = worker(own, "second", url, **slots).start()
    rival = own.process(DATABASE_URL=url).start(wait=False)
    rival.wait_for_log("Waiting for the receiver")
    assert rival.stop() == 0

    chats = crowd(own, 12)
    gate.wait_until_reached(4)
    kill_and_wait_out(second)
    gate.release()
    assert all_answered_once(chats)
    assert receiver.stop(timeout=10) == 0
    assert "Traceback" not in receiver.log + second.log
