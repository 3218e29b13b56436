"""`redraft chat`: the conversation service, with the keyboard and the screen as its front door."""

import asyncio
import logging
import select
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any
from uuid import uuid4

from bot import wiring
from bot.catalogue import Words
from bot.core.conversation import Conversation
from bot.core.ports import Address, Incoming, Press, Sender
from bot.doors.terminal.screen import Screen
from bot.settings import Settings
from loop.calls import run_plainly
from storage import StorageError, turns

logger = logging.getLogger(__name__)

_ADDRESS = Address(platform="terminal", chat_id=0)
_LEAVING = {"/quit", "/exit"}


_FENCE = '"""'
_PASTE_SECONDS = 0.05


class _Queue:
    """The terminal's `Turns`. They run before the next message is read, so a list will do."""

    def __init__(self) -> None:
        self.waiting: deque[int] = deque()

    async def submit(self, turn_id: int) -> None:
        if turn_id not in self.waiting:
            self.waiting.append(turn_id)

    async def cancel(self, turn_id: int) -> None:
        if turn_id in self.waiting:
            self.waiting.remove(turn_id)


class _Terminal:
    def __init__(self, conversation: Conversation, screen: Screen, queue: _Queue, words: Words):
        self._conversation, self._screen, self._queue = conversation, screen, queue
        self._words = words

    async def clear_up(self) -> None:
        """End the turns that a killed terminal left open, or later ones would wait for ever."""
        database = self._conversation.services.database
        for turn, _ in await database.read(lambda db: turns.unfinished_on(db, "terminal")):
            await self._conversation.abandon_turn(turn.id)

    async def take(self, text: str) -> None:
        try:
            if text.startswith("/") and text[1:].isdecimal() and len(text) < 6:
                await self._press(int(text[1:]))
            else:
                await self._conversation.receive(Incoming(**self._contact(), text=text))
            while self._queue.waiting:
                await self._run(self._queue.waiting.popleft())
        except StorageError as error:
            self._screen.say(self._words.notice(error.notice))
        finally:
            self._screen.progress.clear()

    async def _press(self, number: int) -> None:
        if not 1 <= number <= len(self._screen.buttons):
            self._screen.say(self._words("notice.no_such_button", number=number))
            return
        card_key, button = self._screen.buttons[number - 1]
        press = Press(**self._contact(), data=button.data, card_key=card_key)
        if toast := await self._conversation.press(press):
            self._screen.say(toast)

    async def _run(self, turn_id: int) -> None:
        try:
            await self._conversation.run_turn(turn_id, run_plainly)
        except Exception:
            logger.exception("Turn %d broke", turn_id)
            await self._conversation.abandon_turn(turn_id)

    def _contact(self) -> dict[str, Any]:
        sender = Sender(id=0, language=self._words.language)
        return {"key": uuid4().hex, "address": _ADDRESS, "sender": sender}


def chat(settings: Settings, words: Words, tell: wiring.Tell) -> None:
    database = wiring.open_database(settings)
    # The event loop runs only while a message is handled, so the prompt is an ordinary one.
    with asyncio.Runner() as runner:
        loop = runner.run(wiring.build_loop(settings, tell))
        screen, queue = Screen(words, is_slow=settings.writer is None), _Queue()
        conversation = wiring.build_conversation(settings, database, loop, screen, queue)
        terminal = _Terminal(conversation, screen, queue, words)
        if sys.stdin.isatty():
            screen.say(words("terminal.welcome"))
        runner.run(terminal.clear_up())
        for text in read_messages():
            if text.lower() in _LEAVING:
                break
            try:
                runner.run(terminal.take(text))
            except KeyboardInterrupt:
                runner.run(terminal.take("/cancel"))
                if not sys.stdin.isatty():
                    raise
    database.close()


def read_messages() -> Iterator[str]:
    """One a line; lines between two fences, or pasted together, are one message."""
    lines = _typed() if sys.stdin.isatty() else _piped()
    for line in lines:
        if line.strip() == _FENCE:
            yield "\n".join(_until_fence(lines))
        elif line.strip():
            yield line.strip().removeprefix(_FENCE + "\n").removesuffix("\n" + _FENCE)


def _until_fence(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.rstrip().rpartition("\n")[2].strip() == _FENCE:
            yield line.rstrip().removesuffix(_FENCE)
            return
        yield line


def _piped() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", "replace").rstrip("\r\n")


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import_module("readline")  # Gives `input` line editing and history.
    while True:
        try:
            pasted = [input("> ")]
            while _more_is_waiting():
                pasted.append(input())
        except (EOFError, KeyboardInterrupt):
            print()
            return
        yield "\n".join(pasted)


def _more_is_waiting() -> bool:
    if sys.platform == "win32":
        return False
    import termios
    import tty

    # In line mode a paste's last line, which has no line break, would not count as waiting.
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        return bool(select.select([sys.stdin], [], [], _PASTE_SECONDS)[0])
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
