import resource
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.fakes.bot_api import TOKEN, Outage
from tests.process.watching import answers, free_port


def refusal(process):
    """The output of a process that must end as for a wrong setting."""
    assert process.start(wait=False).wait() == 2
    assert "Traceback" not in process.log
    return process.log


def status_of(method, port):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request(method, "/")
        return connection.getresponse().status


def test_a_wrong_token_is_named_but_not_shown(own):
    log = refusal(own.process(TELEGRAM_BOT_TOKEN="99:not-the-right-one"))
    assert "did not accept TELEGRAM_BOT_TOKEN" in log
    assert "not-the-right-one" not in log


def test_a_telegram_that_stays_out_of_reach_ends_the_start_as_a_failed_service(own):
    own.api.chaos = lambda call: Outage(429) if len(own.api.calls) < 7 else Outage()
    bot = own.process().start(wait=False)
    assert (bot.wait(), len(own.api.calls)) == (3, 7)
    assert f"{own.api.url.removeprefix('http://')} cannot be reached" in bot.log
    assert "Traceback" not in bot.log and TOKEN not in bot.log


def test_a_worker_needs_postgresql(own):
    assert "PostgreSQL" in refusal(own.process("worker"))


def test_a_second_bot_gives_way_on_the_same_database_or_the_same_token(own, tmp_path):
    own.process().start()
    assert "already running" in refusal(own.process())
    elsewhere = own.process(DATABASE_URL=f"sqlite:///{tmp_path}/other.db")
    assert "Another program is taking this bot's updates" in " ".join(refusal(elsewhere).split())
    own.api.private().ask("Question 1", "Answer 1")


def test_on_a_heroku_like_host_it_outlasts_a_late_network_listens_and_warns_of_the_disk(own):
    port = free_port()
    own.api.fail("getMe", Outage(502))
    own.api.fail("deleteWebhook", Outage())
    own.api.webhook = (f"http://127.0.0.1:{port}/left-over", "secret")
    own.api.post_to_webhook = lambda update, secret: None
    bot = own.process(DYNO="web.1", PORT=port).start()
    own.api.private().ask("Question 1", "Answer 1")
    assert "discards its disk" in bot.log
    assert status_of("GET", port) == 200


@pytest.mark.parametrize("by_webhook", [False, True])
def test_a_successor_with_a_port_answers_health_checks_and_waits_to_take_over(own, by_webhook):
    old, port, chat = own.process().start(), free_port(), own.api.private()
    url = f"http://127.0.0.1:{port}/hook" if by_webhook else None
    new = own.process(PORT=port, REDRAFT_WEBHOOK_URL=url).start(wait=False)
    new.wait_for_log("Waiting for the receiver")
    assert [status_of(method, port) for method in ("GET", "POST")] == [200, 503]
    chat.ask("Question 1", "Answer 1")
    assert old.stop() == 0
    new.wait_for_log("Listening as")
    chat.ask("Question 2", "Answer 2")


def test_a_webhook_checks_its_secret_and_keeps_what_it_confirmed(own):
    port, api, chat = free_port(), own.api, own.api.private()
    bot = own.process(REDRAFT_WEBHOOK_URL=f"http://127.0.0.1:{port}/hook", PORT=port).start()
    forged = {"update_id": 1, "message": chat.compose("Question 9")}
    assert [api.post_to_webhook(forged, secret) for secret in ("", "guess")] == [403, 403]

    api.fail("getFile", Outage(stall=9))
    chat.upload("request.txt", b"Question 1", caption="See the file.")
    api.wait_until(lambda: api.calls_to("getFile") and not api.unconfirmed)
    bot.kill()
    chat.say("Question 2")
    bot.start()
    chat.wait_for("Answer 2")
    assert answers(chat) == ["Answer 1", "Answer 2"]
    assert api.calls_to("getUpdates") == []
    assert bot.stop(timeout=10) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_webhook_confirms_nothing_that_it_cannot_store(own):
    port, chat = free_port(), own.api.private()
    bot = own.process(REDRAFT_WEBHOOK_URL=f"http://127.0.0.1:{port}/hook", PORT=port).start()
    limits = resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    update = {"update_id": 1, "message": chat.compose("Question 1")}
    assert own.api.post_to_webhook(update, own.api.webhook[1]) == 500
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, limits)
    assert own.api.post_to_webhook(update, own.api.webhook[1]) == 200
    chat.wait_for("Answer 1")
    assert "Question 1" not in bot.log


def test_a_webhook_port_that_is_taken_is_named(own):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        bot = own.process(REDRAFT_WEBHOOK_URL=f"http://127.0.0.1:{port}/hook", PORT=port)
        said = " ".join(refusal(bot).split())
    assert f"127.0.0.1, port {port}" in said
    assert "Set PORT" in said


def test_ask_check_and_the_library_do_not_load_the_database(own):
    for arguments in (
        ["-m", "bot.cli", "check", "--form", "haiku"],
        ["-m", "bot.cli", "ask", "Question 1"],
        ["-c", "import prosody; from loop import Loop, OpenAIModel"],
    ):
        command = [sys.executable, "-X", "importtime", *arguments]
        run = subprocess.run(
            command, input="frost", env=own.model.env, capture_output=True, text=True
        )
        assert run.returncode in (0, 1) and "Traceback" not in run.stderr
        assert "import time:" in run.stderr
        assert "sqlalchemy" not in run.stderr
