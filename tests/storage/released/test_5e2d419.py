"""Today's bot, started on a database that the release 5e2d419 wrote.

`5e2d419.sql` is a dump of it after a kill. "Question 3" had its start, brief and draft on record,
as pickled steps, and was waiting for the judge.
"""

import csv
import json

import pytest

from tests.fakes.bot_api_chat import Shown
from tests.process.watching import answers, eventually, sql
from tests.storage.released.restoring import exported, started_on

KILLED_AT = 1_798_881_442
POET, TEACHER, WAITING = CHATS = 7_000_000_001, 7_000_000_002, 7_000_000_003
FIRST_END, SECOND_END = "飞入芦花不肯休", "点破寒江万顷秋"


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    with started_on("5e2d419", KILLED_AT, tmp_path_factory.mktemp("upgraded"), CHATS, 4) as bot:
        yield bot


def test_the_open_turn_is_answered_once_without_loading_its_old_steps(upgraded):
    chat = upgraded.chats[WAITING]
    assert chat.wait_for("Answer 3").id == 4
    chat.ask("Question 4", "Answer 4")
    eventually(lambda: not sql(upgraded.file, "SELECT 1 FROM queue"))
    assert answers(chat) == ["Answer 3", "Answer 4"]
    assert sql(upgraded.file, "SELECT * FROM steps") == []


def test_verdicts_and_memories_are_whole(upgraded):
    chat = upgraded.chats[POET]
    chat.ask("/memory", "不用生僻字")
    chat.ask("/verdicts", "结句太弱")
    chat.ask("/verdicts", "The close is flat.", reply_to=Shown(4, 0, None, "The first version"))
    first, second = json.loads(exported(chat, "/export session"))["turns"]
    assert (first["request"], first["score"], second["score"]) == ("七绝 夜渡", 85, 100)
    assert FIRST_END in first["reply"]
    assert SECOND_END in second["reply"]


def test_a_piece_keeps_its_versions_and_can_go_back(upgraded):
    chat = upgraded.chats[POET]
    listed = chat.ask("/versions", "Version 2").text
    assert all(each in listed for each in (FIRST_END, SECOND_END, "结句太弱"))
    assert "85/100" in chat.ask("/undo", FIRST_END).text


def test_a_class_keeps_its_marks_and_the_teachers_correction(upgraded):
    chat = upgraded.chats[TEACHER]
    report = Shown(10, 0, None, "The report on ann.txt")
    chat.ask("/verdicts", "It only asserts.", reply_to=report)
    table = exported(chat, "/done", ".csv").decode("utf-8-sig").splitlines(keepends=True)
    columns = ("file", "final_score", "marked_by", "judge_score", "comment")
    assert [tuple(map(row.get, columns)) for row in csv.DictReader(table)] == [
        ("bob.txt", "48.00", "judge", "48.00", ""),
        ("ann.txt", "46.00", "teacher", "34.00", "Lovely opening!"),
    ]
    turns = json.loads(exported(chat, "/export session"))["turns"]
    assert [each["score"] for each in turns] == [48, 46]
