import os
import re
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from storage import Database
from tests.bot.features.admin.test_forget import MARKER, bytes_of, tables_with
from tests.fakes.scripted import Gate, verdict
from tests.process.watching import answers, eventually, sql
from tests.storage.fixtures import on_postgres

MANUAL = Path(__file__).parents[2] / "docs" / "operating.md"


def test_the_link_makes_an_owner_whose_decisions_and_dailies_outlast_restarts(own):
    bot = own.process(REDRAFT_ALLOWED_USERS=None).start()
    code = re.search(r"https://t\.me/redraft_test_bot\?start=([\w-]{1,64})\n", bot.log)[1]
    assert code.encode() not in bytes_of(own.file)
    owner, friend = own.api.private(), own.api.private()
    owner.ask("Question 1", "This bot is private")
    owner.ask(f"/start {code}", "now this bot’s owner")
    friend.ask(f"/start {code}", "has been used")
    owner.ask(f"/allow {friend.id}", "can use the bot")
    friend.wait_for("Answer 1", after=friend.upload("request.txt", b"Question 1", caption="Do"))
    friend.ask(f"/daily {datetime.now(UTC):%H:%M} UTC Question 2", "The first one comes")

    for number in (3, 4):  # It falls due while the bot is down, and is then handed over again.
        bot.stop()
        sql(own.file, "UPDATE dailies SET next_at = '2020-01-01 00:00:00'")
        bot.start()
        eventually(lambda: sql(own.file, "SELECT 1 FROM dailies WHERE next_at > '2021-01-01'"))
        friend.ask(f"Question {number}", f"Answer {number}")
    assert answers(friend) == ["Answer 1", "Answer 2", "Answer 3", "Answer 4"]
    assert not bot.has_logged("t.me")


def test_forget_stops_a_running_turn_and_leaves_no_byte_of_the_chat(own):
    bot = own.process().start()
    chat, other = own.api.private(), own.api.private()
    other.ask("Question 1", "Answer 1")
    own.model.script(writer=f"A {MARKER}.")
    chat.ask(f"Describe a {MARKER}", f"A {MARKER}.")
    own.model.script(verdict=(judging := Gate(verdict())))
    chat.say(f"Another {MARKER}")
    judging.wait_until_reached()
    question = chat.ask(f"A third {MARKER}", "Waiting") and chat.ask("/forget", "Erase everything")
    assert sql(own.file, "SELECT * FROM steps")
    assert MARKER.encode() in bytes_of(own.file)

    chat.press(question, "Erase everything")
    chat.wait_for("Erased")
    judging.release()

    assert MARKER.encode() not in bytes_of(own.file)
    assert sql(own.file, "SELECT * FROM queue") == sql(own.file, "SELECT * FROM steps") == []
    other.ask("/verdicts", "Question 1")
    assert bot.stop() == 0
    with closing(Database(f"sqlite:///{own.file}")) as database:
        assert tables_with(database, MARKER) == set()
    assert len(own.model.asked("writer")) == 3
    assert "ERROR" not in bot.log


def test_a_backup_is_restored_by_the_steps_in_the_manual(own, tmp_path):
    chat, bot = own.api.private(), own.process(REDRAFT_BACKUPS=0).start()
    chat.ask("Question 1", "Answer 1")
    bot.stop()
    bot = own.process().start()
    bot.wait_for_log("Backed up")
    later = chat.ask("Question 2", "Answer 2")
    bot.kill()

    steps = re.search(r"### Restoring.*?```sh\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    (backup,) = (tmp_path / "backups").iterdir()
    paths = {"DATABASE": own.file, "BACKUP": backup, "PATH": "/usr/bin:/bin"}
    subprocess.run(["sh", "-ec", steps], env=paths, check=True)

    bot.start()
    chat.ask("/verdicts", "Question 1")
    chat.ask("Question 3", "Answer 3")
    assert sql(own.file, "SELECT request FROM turns") == [("Question 1",), ("Question 3",)]
    assert own.file.stat().st_mode & 0o077 == 0

    tap = chat.press(later, data="retry:2")
    assert "no longer works" in own.api.wait_until(lambda: own.api.toasts.get(tap))
    assert len(sql(own.file, "SELECT 1 FROM turns")) == 2


@pytest.mark.postgres
def test_a_dump_of_postgresql_has_the_sources_and_the_open_turns_and_forget_leaves_none(own):
    chat, judging = own.api.private(), Gate(verdict())
    with on_postgres() as first, on_postgres() as restored:
        bot = own.process(DATABASE_URL=first).start()
        chat.wait_for("Kept as source 1", after=chat.upload("lease.txt", MARKER.encode()))
        own.model.script(verdict=judging)
        chat.say("Question 1")
        judging.wait_until_reached()
        chat.ask("Question 2", "Waiting")
        bot.kill()
        subprocess.run(
            [
                "bash",
                "-ec",
                'pg_dump --format=custom "$OLD" | pg_restore --no-owner --dbname "$NEW"',
            ],
            env={"OLD": first, "NEW": restored, "PATH": os.environ["PATH"]},
            check=True,
        )

        own.model.script(verdict=verdict())
        bot = own.process(DATABASE_URL=restored).start()
        chat.wait_for("Answer 2", timeout=60)
        assert answers(chat) == ["Answer 1", "Answer 2"]
        chat.ask("/sources", "lease.txt")

        chat.press(chat.ask("/forget", "Erase everything"), "Erase everything")
        chat.wait_for("Erased")
        eventually(lambda: not sql(restored, "SELECT 1 FROM procrastinate_jobs"))
        assert sql(restored, "SELECT * FROM procrastinate_events") == []
        bot.stop()
        with closing(Database(restored)) as database:
            assert tables_with(database, MARKER) == tables_with(database, "Question") == set()
