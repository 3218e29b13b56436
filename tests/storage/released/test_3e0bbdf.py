"""Today's bot, started on a database that the release 3e0bbdf wrote.

`3e0bbdf.sql` is a dump of it after a kill. Chat 104's "Question 3" had its draft on record, as a
pickled step, and was waiting for the judge.
"""

import json
import re

import pytest

from tests.fakes.bot_api_chat import Shown
from tests.loop.samples import HAIKU
from tests.process.watching import answers, eventually, sql
from tests.storage.released.restoring import exported, started_on

KILLED_AT = 1_798_522_897
POET, TEACHER, READER, WAITING = CHATS = 101, 102, 103, 104


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    with started_on("3e0bbdf", KILLED_AT, tmp_path_factory.mktemp("upgraded"), CHATS, 4) as bot:
        yield bot


def tap(chat, data):
    """Tap a button that the release put under one of its messages."""
    chat.press(Shown(8, 0, None, "An old message"), data=data)


def test_the_open_turn_is_answered_once_and_its_chat_goes_on(upgraded):
    chat = upgraded.chats[WAITING]
    assert chat.wait_for("Answer 3").id == 4
    chat.ask("Question 4", "Answer 4")
    assert answers(chat) == ["Answer 3", "Answer 4"]
    [asked] = [each for each in upgraded.model.asked("writer") if "Question 4" in each.last]
    assert re.findall(r"Answer \d", asked.text) == ["Answer 2", "Answer 3"]
    eventually(lambda: not sql(upgraded.file, "SELECT 1 FROM turns WHERE state != 'done'"))
    assert answers(chat) == ["Answer 3", "Answer 4"]


def test_what_the_release_recorded_of_its_steps_is_deleted(upgraded):
    for table in ("workflow_status", "workflow_input", "workflow_output", "operation_outputs"):
        assert sql(upgraded.file, f"SELECT * FROM {table}") == []


def test_history_and_verdicts_are_whole(upgraded):
    chat = upgraded.chats[POET]
    chat.ask("/verdicts", "Warm rain needs no stove")
    chat.ask("/sessions", "Question 1")
    export = exported(chat, "/export session")
    [turn] = json.loads(export)["turns"]
    assert (turn["request"], turn["reply"]) == ("Write a haiku about rain", HAIKU)
    assert (turn["status"], turn["score"], turn["best_round"]) == ("satisfied", 100, 2)
    assert turn["rounds"][0]["draft"] == HAIKU.replace("Cold", "Warm")
    assert turn["usage"]["calls"] == 5


def test_preferences_settings_members_and_votes_are_whole(upgraded):
    chat = upgraded.chats[POET]
    chat.ask("/memory", "Use British spelling")
    assert "85%" in chat.ask("/settings", "Rounds: 5").text
    chat.ask("/allow", "105")
    assert sql(upgraded.file, "SELECT count(*) FROM votes") == [(1,)]


def test_a_daily_piece_and_its_chats_language_are_whole(upgraded):
    listed = upgraded.chats[READER].ask("/daily", "08:00 Asia/Shanghai")
    assert "a thought for the morning" in listed.text
    assert "每日" in listed.text


def test_a_graded_text_and_a_saved_rubric_are_whole(upgraded):
    chat = upgraded.chats[TEACHER]
    export = exported(chat, "/export")
    [turn] = json.loads(export)["turns"]
    assert (turn["text"][:20], turn["score"]) == ("Towns need libraries", 50)
    chat.ask("/done", "Grading is off")

    tap(chat, "revise:3")
    chat.wait_for("Answer 0")
    assert any("Towns need libraries" in asked.text for asked in upgraded.model.asked("writer"))

    chat.ask("/rubric off")
    assert "On towns" in chat.ask("/rubric Essays", "Argument (30 points)").text
