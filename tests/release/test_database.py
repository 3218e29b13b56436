"""Today's bot, started with the release's prompts on a database that the release wrote.

`database.sql` is a dump of it after a kill. Chat 104's "Question 3" had its draft on record, as a
pickled step, and was waiting for the judge.
"""

import json
import re
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.fakes.bot_api import BotAPI
from tests.fakes.bot_api_chat import Shown
from tests.fakes.model_server import ModelServer
from tests.fakes.process import ForkedRedraft
from tests.fakes.scripted import verdict
from tests.process.watching import answers, echo, eventually, sql
from tests.release.released import HAIKU, HERE, lost_keys, marked_prompts

KILLED_AT = 1_798_522_897
POET, TEACHER, READER, WAITING = CHATS = 101, 102, 103, 104
CHAT_COMMANDS = (
    "verdicts retry cancel new sessions check form rhyme remember memory export rubric grade done "
    "daily usage forget allow deny stats settings start help"
)


def restore(file):
    """Move every time in the dump, so that the kill was a minute ago."""
    shift = int(time.time()) - 60 - KILLED_AT

    def later(found):
        if found["time"]:
            return str(datetime.fromisoformat(found["time"]) + timedelta(seconds=shift))
        return str(int(found["epoch"]) + shift)

    times = r"(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)|(?<=,)(?P<epoch>17985\d{5})"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(re.sub(times, later, (HERE / "database.sql").read_text("utf-8")))


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    restore(folder / "redraft.db")
    with BotAPI() as api, ModelServer(writer=echo, verdict=verdict()) as model:
        for chat in map(api.private, CHATS):
            chat.last_message_id = 20
        api.chats[WAITING].messages.append(Shown(4, 0, None, "Round 1 of 3 · judging…"))
        settings = {
            "REDRAFT_ALLOWED_USERS": ",".join(map(str, CHATS)),
            "REDRAFT_PROMPTS_DIR": marked_prompts(folder / "old"),
        }
        with ForkedRedraft(api, model, folder, **settings):
            yield SimpleNamespace(api=api, model=model, chats=api.chats, file=folder / "redraft.db")


def exported(chat, command):
    """The JSON that the command sends."""
    sent = chat.say(command)

    def files():
        new = [each.document for each in chat.messages if each.id > sent["message_id"]]
        return [content for name, content in filter(None, new) if name.endswith(".json")]

    return chat.api.wait_until(files)[0]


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
    assert lost_keys("export-reply", export) == set()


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
    assert lost_keys("export-grade", export) == set()
    chat.ask("/done", "Grading is off")

    tap(chat, "revise:3")
    chat.wait_for("Answer 0")
    assert any("[old revise_own.md]" in asked.text for asked in upgraded.model.asked("writer"))

    chat.ask("/rubric off")
    assert "On towns" in chat.ask("/rubric Essays", "Argument (30 points)").text


def test_every_chat_command_is_still_known(upgraded):
    chat = upgraded.chats[POET]
    listed = re.findall(r"/(\w+)", chat.ask("/help", "/verdicts").text)
    known = {*listed, *upgraded.api.wait_until(lambda: upgraded.api.menus.get(""))}
    unknown = chat.ask("/nonesuch").text
    for command in sorted(set(CHAT_COMMANDS.split()) - known):
        assert chat.ask(f"/{command}").text != unknown.replace("nonesuch", command)
