"""Ways to tell from outside what a process has done."""

import os
import re
import socket
import sqlite3
import time
from contextlib import closing, suppress

import psycopg


def echo(asked):
    """Answers the latest "Question N" with "Answer N"."""
    return f"Answer {max(re.findall(r'Question ([0-9]+)', asked.text), key=int, default=0)}"


def answers(chat):
    return [text for text in chat.texts if text.startswith("Answer")]


def sql(database, statement):
    """On a SQLite file, or on the database of a URL."""
    if str(database).startswith("postgres"):
        with psycopg.connect(database) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []
    file = str(database).removeprefix("sqlite:///")
    with closing(sqlite3.connect(file, timeout=60)) as connection, connection:
        return connection.execute(statement).fetchall()


def kill_and_wait_out(process):
    """`kill -9` the process that started last, and skip the wait for its next heartbeat."""
    process.kill()
    if (url := process.settings["DATABASE_URL"]).startswith("postgres"):
        latest = "SELECT max(id) FROM procrastinate_workers"
        long_ago = "last_heartbeat = now() - interval '15 s'"
        sql(url, f"UPDATE procrastinate_workers SET {long_ago} WHERE id = ({latest})")


def eventually(condition, timeout=90):
    """For what announces no change: a database, or a port."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {timeout} s"
        time.sleep(0.05)
    return result


def free_port():
    """Below the ports that the system hands out, or another test could get it before it is used."""
    for port in range(20_000 + os.getpid() % 10_000, 32_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")
