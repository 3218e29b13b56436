"""Starts today's bot on the dump of a database that a release wrote before it was killed."""

import re
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

from tests.fakes.bot_api import BotAPI
from tests.fakes.bot_api_chat import Shown
from tests.fakes.model_server import ModelServer
from tests.fakes.process import ForkedRedraft
from tests.fakes.scripted import verdict
from tests.process.watching import echo


def restore(release, killed_at, file):
    """Move every time in the dump, so that the kill was a minute ago."""
    shift = int(time.time()) - 60 - killed_at

    def later(found):
        if found["time"]:
            return str(datetime.fromisoformat(found["time"]) + timedelta(seconds=shift))
        return str(int(found["epoch"]) + shift)

    times = r"(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)|(?<=,)(?P<epoch>179\d{7})"
    dump = Path(__file__).with_name(f"{release}.sql").read_text("utf-8")
    with closing(sqlite3.connect(file)) as database:
        database.executescript(re.sub(times, later, dump))


@contextmanager
def started_on(release, killed_at, folder, chats, status_id):
    """The last of `chats` has an open turn, whose status is the message `status_id`."""
    file = folder / "redraft.db"
    restore(release, killed_at, file)
    with BotAPI() as api, ModelServer(writer=echo, verdict=verdict()) as model:
        for chat in map(api.private, chats):
            chat.last_message_id = 20
        api.chats[chats[-1]].messages.append(Shown(status_id, 0, None, "Round 1 of 3 · judging…"))
        allowed = ",".join(map(str, chats))
        with ForkedRedraft(api, model, folder, REDRAFT_ALLOWED_USERS=allowed) as bot:
            yield SimpleNamespace(api=api, model=model, bot=bot, chats=api.chats, file=file)


def exported(chat, command, suffix=".json"):
    """The content of the file that the command sends."""
    sent = chat.say(command)

    def files():
        new = [each.document for each in chat.messages if each.id > sent["message_id"]]
        return [content for name, content in filter(None, new) if name.endswith(suffix)]

    return chat.api.wait_until(files)[0]
