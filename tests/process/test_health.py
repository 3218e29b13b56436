import os
import signal

import pytest

from tests.fakes import forked
from tests.fakes.bot_api import Outage
from tests.fakes.process import QUICK_PACE
from tests.process.test_starting import status_of
from tests.process.watching import eventually, free_port, sql

QUICK = QUICK_PACE | {"bot.health._REPORT_SECONDS": 0.1}


def says(process, code, words):
    """Wait until `redraft health`, with the process's settings, gives this answer."""
    env = {name: str(value) for name, value in process.settings.items() if value is not None}

    def is_so():
        ran = forked.run(["health"], stdin="", env=env)
        return ran.returncode == code and words in ran.stdout + ran.stderr

    return eventually(is_so)


def test_it_fails_while_telegram_cannot_be_heard_or_answered_and_once_the_bot_is_gone(own):
    port, down = free_port(), set()
    own.api.chaos = lambda call: Outage(502) if call.method in down else None
    bot, chat = own.process(PORT=port, constants=QUICK), own.api.private()
    assert says(bot, 1, "Neither")
    bot.start()
    assert says(bot, 0, "nothing is failing")

    down |= {"getUpdates", "sendMessage"}
    own.api.wait_until(lambda: own.api.calls_to("getUpdates"))
    chat.say("Question 1")
    assert says(bot, 1, "cannot take")
    assert status_of("GET", port) == 503
    down.remove("getUpdates")
    assert says(bot, 1, "cannot send")
    down.clear()
    chat.ask("Question 2", "Answer 2")
    assert says(bot, 0, "nothing is failing")
    assert status_of("GET", port) == 200

    bot.child.send_signal(signal.SIGSTOP)
    for report in bot.folder.glob(".cache/redraft/health/*"):
        os.utime(report, (0, 0))
    assert says(bot, 1, "died or hangs")
    bot.restart()
    assert says(bot, 0, "nothing is failing")
    bot.kill()
    assert says(bot, 1, "died or hangs")


def test_it_fails_once_the_webhook_is_no_longer_ours(own):
    port, often = free_port(), {"bot.doors.telegram.updates._WEBHOOK_LOOK_SECONDS": 0.1}
    url = f"http://127.0.0.1:{port}/hook"
    bot = own.process(REDRAFT_WEBHOOK_URL=url, PORT=port, constants=QUICK | often).start()
    own.api.wait_until(lambda: len(own.api.calls_to("getWebhookInfo")) > 2)
    assert says(bot, 0, "nothing is failing")
    own.api.webhook = None
    assert says(bot, 1, "cannot take")


@pytest.mark.postgres
@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_a_worker_fails_it_while_it_cannot_write(own, database_url):
    worker = own.process("worker", DATABASE_URL=database_url, constants=QUICK).start()
    assert says(worker, 0, "nothing is failing")
    name = database_url.rpartition("/")[2]
    others = f"pg_stat_activity WHERE datname = '{name}' AND pid != pg_backend_pid()"
    sql(database_url, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    sql(database_url, f"SELECT pg_terminate_backend(pid) FROM {others}")
    assert says(worker, 1, "`redraft worker` cannot write")
