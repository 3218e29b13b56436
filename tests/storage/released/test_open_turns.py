"""Turns that 5e2d419 left open, in its own queue, on either database."""

from contextlib import closing

from storage import Database
from storage.migrations import upgrade
from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import ForkedRedraft
from tests.fakes.scripted import verdict
from tests.process.watching import answers, echo, eventually, sql

CHAT = 7_000_000_001
TURN = """INSERT INTO turns (chat_id, session_id, topic_id, kind, request, input, sender_id,
    username, language, state, reply, writer_model, judge_model, prompts_hash, created_at)
    VALUES (1, 1, 0, 'reply', 'Question {}', '{{}}', 1, '', 'en', '{}', '', '', '', '', {})"""
NOW = "CURRENT_TIMESTAMP"
# The first turn was running in a dead process, the second queued, and the third only stored.
LEFT = [
    "INSERT INTO chats (platform, external_id, told_of_small_model, created_at)"
    f" VALUES ('telegram', {CHAT}, false, {NOW})",
    f"INSERT INTO sessions (chat_id, topic_id, active, created_at) VALUES (1, 0, true, {NOW})",
    *(TURN.format(n, state, NOW) for n, state in enumerate(("running", "waiting", "waiting"), 1)),
    "INSERT INTO leases VALUES ('gone', 'receiver', 'host', 1, 0)",
    "INSERT INTO queue VALUES (1, 1, 0, 'gone', 29), (2, 1, 0, NULL, 0)",
    "INSERT INTO steps VALUES (1, 'start#1', 3, 'an old pickle')",
]


def test_they_are_answered_once_and_in_order(database_url, tmp_path):
    with closing(Database(database_url)) as database:
        upgrade(database.engine, "0014")
    for statement in LEFT:
        sql(database_url, statement)
    with BotAPI() as api, ModelServer(writer=echo, verdict=verdict()) as model:
        chat = api.private(CHAT)
        with ForkedRedraft(api, model, tmp_path, DATABASE_URL=database_url):
            chat.wait_for("Answer 3")
            chat.ask("Question 4", "Answer 4")
            eventually(lambda: not sql(database_url, "SELECT 1 FROM queue"))
        assert answers(chat) == [f"Answer {number}" for number in range(1, 5)]
        assert len(model.asked("writer")) == 4
