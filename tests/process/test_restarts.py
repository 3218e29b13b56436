"""The guarantees of docs/deployment.md, on both runners."""

import re
import resource
import sys
from functools import partial

import pytest

from tests.fakes.bot_api import Outage
from tests.fakes.process import QUICK_PACE
from tests.fakes.scripted import Gate, Slow, brief, verdict
from tests.process.watching import answers, echo, eventually, free_port, kill_and_wait_out, sql


@pytest.fixture
def own(own, database_url):
    own.url, own.process = database_url, partial(own.process, DATABASE_URL=database_url)
    return own


def caught_judging(own):
    """A process whose first turn has its draft on record, with a second turn behind it."""
    gate, chat = Gate(verdict()), own.api.private()
    own.model.script(verdict=[gate, verdict()])
    bot = own.process().start()
    chat.ask("Question 1", "judging")
    gate.wait_until_reached()
    chat.ask("Question 2", "Waiting")
    return bot, chat


def answered_once_each(chat, count):
    chat.wait_for(f"Answer {count}")
    return answers(chat) == [f"Answer {number}" for number in range(1, count + 1)]


def test_after_a_kill_the_turn_resumes_without_paying_again_and_then_is_purged(own):
    bot, chat = caught_judging(own)
    kill_and_wait_out(bot)
    chat.say("Question 3")
    bot.start()
    assert answered_once_each(chat, 3)
    assert len(own.model.asked("writer")) == 3

    assert bot.stop() == 0
    assert sql(own.url, "SELECT * FROM queue") == sql(own.url, "SELECT * FROM steps") == []
    assert not sql(own.url, "SELECT 1 FROM inbox WHERE payload IS NOT NULL")
    assert not sql(own.url, "SELECT 1 FROM outbox WHERE coalesce(reply, progress) IS NOT NULL")


def test_a_prosecutor_that_its_writer_overtook_is_replayed_in_its_place(own):
    prosecuting, chat = Gate("No rubric."), own.api.private()
    own.model.script(brief=brief("write"), rubric=prosecuting)
    bot = own.process().start()
    chat.say("Question 1. Write a cover letter for a junior accountant who is moving to Leeds.")
    prosecuting.wait_until_reached()
    eventually(lambda: sql(own.url, "SELECT 1 FROM calls WHERE purpose = 'writer'"))
    kill_and_wait_out(bot)
    prosecuting.release()
    bot.start()
    reply = chat.wait_for("Answer 1")
    assert answers(chat) == [reply.text]
    assert "Passed" in reply.text
    assert len(own.model.asked("writer")) == 1
    assert "cannot be replayed" not in bot.log


def test_sigterm_stops_it_within_ten_seconds_loses_nothing_and_counts_against_no_turn(own):
    bot, chat = caught_judging(own)
    assert bot.stop(timeout=10) == 0
    assert not re.search("Traceback|WARNING|ERROR", bot.log)
    assert sql(own.url, "SELECT crashes FROM queue") == [(0,), (0,)]
    bot.start()
    assert answered_once_each(chat, 2)
    assert len(own.model.asked("writer")) == 2


def test_updates_that_were_confirmed_but_not_handled_survive_a_kill(own):
    bot, chat = own.process().start(), own.api.private()
    own.api.fail("getFile", Outage(stall=9))
    chat.upload("request.txt", b"Question 1", caption="See the file.")
    chat.say("Question 2")
    chat.say("Question 3")
    own.api.wait_until(lambda: own.api.calls_to("getFile") and not own.api.unconfirmed)
    kill_and_wait_out(bot)
    bot.start()
    assert answered_once_each(chat, 3)


@pytest.mark.parametrize(
    "upgrade",
    [
        "UPDATE steps SET version = 1",
        "UPDATE steps SET name = 'no more: ' || name",
        "UPDATE steps SET result = substr(result, 1, 9) WHERE name != 'start#1'",
        "DELETE FROM steps; DELETE FROM queue",
    ],
)
def test_a_turn_that_cannot_be_replayed_starts_again_in_its_place(own, upgrade):
    bot, chat = caught_judging(own)
    kill_and_wait_out(bot)
    for statement in upgrade.split(";"):
        sql(own.url, statement)
    bot.start()
    assert answered_once_each(chat, 2)


def test_a_turn_starts_again_after_each_upgrade_and_then_resumes_from_its_latest_record(own):
    gate, chat = Gate(verdict()), own.api.private()
    own.model.script(verdict=gate)
    bot = own.process().start()
    chat.say("Question 1")
    for number, is_upgrade in enumerate((True, True, False), 1):
        gate.wait_until_reached(number)
        kill_and_wait_out(bot)
        if is_upgrade:
            sql(own.url, "UPDATE steps SET version = 1")
        bot.start()
    gate.release()
    assert answered_once_each(chat, 1)
    assert len(own.model.asked("writer")) == 3


def test_a_turn_that_keeps_killing_its_process_is_given_up_alone(own):
    sooner = {"bot.durable.runner._AT_A_TIME": {1: 1}, "bot.durable.runner._MOST_CRASHES": 3}
    bot, held, kills = own.process(constants=QUICK_PACE | sooner), Gate(echo), []

    def write(asked):
        if "Question 9" in asked.text and "Question 10" not in asked.text:
            kills.append(bot.child.kill())
        return Slow(0.3, echo) if kills else held

    own.model.script(writer=write)
    bot.start()
    guilty, *innocent = (own.api.private() for _ in range(4))
    for chat in innocent:
        chat.say("Question 1")
    held.wait_until_reached(len(innocent))
    guilty.say("Question 9")
    guilty.say("Question 10")
    for _ in range(3):
        bot.wait()
        kill_and_wait_out(bot)
        bot.start(wait=False)
    guilty.wait_for("Answer 10")
    assert "went wrong" in guilty.messages[0].text
    assert all(answered_once_each(chat, 1) for chat in innocent)
    assert len(kills) == 3


def test_forget_ends_the_statuses_of_open_turns(own):
    _bot, chat = caught_judging(own)
    chat.press(chat.ask("/forget", "Erase"), "Erase everything")
    chat.wait_for("Erased")
    own.api.wait_until(lambda: all("Stopped" in each.text for each in chat.messages[:2]))
    assert not sql(own.url, "SELECT 1 FROM turns")


def test_a_second_receiver_waits_and_takes_over_when_the_first_stops(own):
    old, chat = own.process().start(), own.api.private()
    new = own.process(PORT=free_port()).start(wait=False)
    new.wait_for_log("Waiting for the receiver")
    chat.ask("Question 1", "Answer 1")
    assert not new.has_logged("Listening as")
    assert old.stop() == 0
    chat.say("Question 2")
    assert answered_once_each(chat, 2)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_slow_turn_ends_with_a_message_that_rings(own):
    gate, chat = Gate(echo), own.api.private()
    own.model.script(writer=gate)
    own.process().start()
    status = chat.ask("Question 1", "drafting")
    sql(own.file, "UPDATE turns SET created_at = datetime('now', '-21 seconds')")
    gate.release()
    assert chat.wait_for("ready").id > status.id
    assert status.text == "Answer 1"


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_loses_nothing_and_the_user_is_told_once(own):
    gate, busy, chat = Gate(verdict()), own.api.private(), own.api.private()
    own.model.script(verdict=[gate, verdict()])
    bot = own.process().start()
    busy.ask("Question 7", "judging")
    gate.wait_until_reached()

    limits = resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    gate.release()
    chat.ask("Question 1", "can't save anything")
    chat.say("Question 2")
    polls = len(own.api.calls_to("getUpdates"))
    own.api.wait_until(lambda: len(own.api.calls_to("getUpdates")) > polls + 1)
    assert len(own.api.unconfirmed) == 2

    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, limits)
    assert answered_once_each(chat, 2)
    assert len(chat.messages) == 3
    busy.wait_for("Answer 7")
    assert len(own.model.asked("writer")) == 3
