"""Ways to tell from outside what a process has done."""

import os
import re
import socket
import sqlite3
import time
from contextlib import closing, suppress


def echo(asked):
    """Answers the latest "Question N" with "Answer N"."""
    return f"Answer {max(re.findall(r'Question ([0-9]+)', asked.text), key=int, default=0)}"


def answers(chat):
    return [text for text in chat.texts if text.startswith("Answer")]


def sql(file, statement):
    with closing(sqlite3.connect(file, timeout=60)) as connection, connection:
        return connection.execute(statement).fetchall()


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
