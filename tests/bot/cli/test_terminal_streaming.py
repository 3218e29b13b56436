"""`ask` and `chat` with a pseudo-terminal for their progress, and a pipe for their replies."""

import asyncio
import json
import os
import pty
import select
import subprocess
import sys
from contextlib import contextmanager
from io import StringIO

from bot.catalogue import Words
from bot.core.progress import PACES, StatusCard
from bot.doors.terminal.screen import ProgressLine
from loop.records import Drafting, Judging
from tests.fakes.model_server import Streamed
from tests.fakes.scripted import Gate, verdict

TERMINAL = {"TERM": "xterm", "COLUMNS": "60", "LINES": "12", "LC_ALL": "C.UTF-8"}
UP = "\x1b[1A"


@contextmanager
def on_a_terminal(model, *arguments):
    """The process, and a function that waits until the terminal has shown a text."""
    ours, theirs = pty.openpty()
    shown = bytearray()

    def wait_for(text):
        while text.encode() not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown.extend(os.read(ours, 4096))

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": theirs}
    command, env = [sys.executable, "-m", "bot.cli", *arguments], os.environ | TERMINAL | model.env
    with subprocess.Popen(command, env=env, encoding="utf-8", **pipes) as child:
        os.close(theirs)
        try:
            yield child, wait_for
        finally:
            child.kill()
            os.close(ours)


def test_ask_shows_the_draft_on_the_terminal_and_pipes_only_its_json(model):
    rest, judging = Gate(" falls."), Gate(verdict())
    model.script(writer=Streamed("Cold rain", rest), verdict=judging)
    with on_a_terminal(model, "ask", "Name a weather", "--json") as (child, wait_for):
        wait_for("not yet checked")
        wait_for("Cold rain")
        rest.release()
        wait_for("judging")
        judging.release()
        assert json.loads(child.communicate(timeout=60)[0])["reply"] == "Cold rain falls."


def test_chat_shows_the_draft_on_the_terminal_and_prints_the_reply_once(model):
    rest = Gate(" falls.")
    model.script(writer=Streamed("Cold rain", rest))
    with on_a_terminal(model, "chat") as (child, wait_for):
        print("Name a weather", file=child.stdin, flush=True)
        wait_for("Cold rain")
        rest.release()
        assert child.communicate(timeout=60)[0] == "Cold rain falls.\n\n"


def test_without_a_terminal_nothing_is_streamed(redraft, model):
    done = redraft("ask", "Name a weather")
    assert (done.stdout, done.stderr) == ("A reply.\n", "")
    assert not model.asked("writer")[0].body.get("stream")


def test_the_next_turns_progress_erases_nothing_of_the_last_reply(monkeypatch):
    for name, value in (TERMINAL | {"FORCE_COLOR": "1"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stderr", screen := StringIO())
    progress = ProgressLine()
    for text in ("A draft\n" * 30, "Starting"):
        before = len(screen.getvalue())
        progress.show(text)
        progress.clear()
    assert UP not in screen.getvalue()[before:].partition("Starting")[0]
    assert "Starting" in screen.getvalue()


async def test_piped_each_step_of_a_slow_model_is_told_though_a_draft_is_being_previewed(capsys):
    progress, previewed = ProgressLine(is_slow=True), asyncio.Event()

    async def show(card):
        progress.show(card.text)
        if card.preview:
            previewed.set()

    status = StatusCard(Words(), 1, show, PACES["terminal"])
    async with status.previewing():
        await status.on_event(Drafting(round=1, rounds=3))
        status.on_text("One stanza\n\nand another")
        await previewed.wait()
        await status.on_event(Judging(round=1, rounds=3))
    assert capsys.readouterr().err.splitlines() == [
        "Round 1 of 3 · drafting…",
        "Round 1 of 3 · judging…",
    ]
