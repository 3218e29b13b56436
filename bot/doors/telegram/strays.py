"""Finds and deletes a status that arrived although its send seemed to fail, and was repeated.

The Bot API cannot read a message. But setting the buttons of one of ours gives its text back, and
is refused for anyone else's: that is a probe. A chat's sends go one at a time, so below the id of
the repeated status none is in flight, and probes can run beside the chat's further sends.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from secrets import token_hex
from time import monotonic
from typing import TypeVar

from sqlmodel import Session
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, Message
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.core.progress import is_status
from bot.doors.telegram.client import flood_seconds, is_unsupported
from bot.doors.telegram.rate_limits import Pace, backoff
from bot.doors.telegram.stray_ids import next_suspect
from bot.durable.steps import until_database_is_back
from storage import Database
from storage.delivery import doubts

logger = logging.getLogger(__name__)

T = TypeVar("T")

PROBE_DATA = "probe:"
"""No command has this name, so a tap is told that the button no longer works."""


class _CannotProbeError(Exception):
    """The chat is closed to us, or the server lacks the method."""


class Strays:
    def __init__(
        self, bot: Bot, database: Database, spare_call: Callable[[int], Awaitable[Pace]]
    ) -> None:
        """`spare_call` waits until a call to a chat would hold up no other, and gives its pace."""
        self._bot, self._database, self._spare_call = bot, database, spare_call
        self._unsent: set[int] = set()
        self._resent: asyncio.Queue[int] = asyncio.Queue()
        # After a restart many cards can be in doubt, and replies need the database too.
        self._reading = asyncio.Lock()

    async def resume(self) -> None:
        """Before anything is sent: the last process may have died in the middle of a send."""
        for card_id, is_sent in (await self._transact(doubts.after_restart)).items():
            self._unsent.add(card_id)
            if is_sent:
                self.on_sent(card_id)

    def doubt(self, card_id: int) -> Callable[[Session], None]:
        """Gives what to store about a send of a status that failed, but may have arrived."""
        self._unsent.add(card_id)
        return partial(doubts.add, card_id=card_id)

    def on_sent(self, card_id: int) -> None:
        """A new message of this card is on record."""
        if card_id in self._unsent:
            self._unsent.remove(card_id)
            self._resent.put_nowait(card_id)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                tasks.create_task(self._resolve(await self._resent.get()))

    async def _resolve(self, card_id: int) -> None:
        try:
            await self._search(card_id)
        except _CannotProbeError as error:
            logger.info("A stray status cannot be looked for: %s", error)
        except Exception:
            logger.exception("Looking for a stray status failed")
        await self._transact(partial(doubts.remove, card_id=card_id))

    async def _search(self, card_id: int) -> None:
        gap = await self._gap(card_id)
        if gap and gap.probed:  # The last process may have died before it was done with this one.
            await self._clear(gap.chat_id, gap.probed[-1])
        while gap and (suspect := next_suspect(gap)):
            note = partial(doubts.note_probes, card_id=card_id, probed=[*gap.probed, suspect])
            if await self._transact(note):
                await self._clear(gap.chat_id, suspect)
            gap = await self._gap(card_id)  # What has been recorded meanwhile needs no probe.

    async def _clear(self, chat_id: int, message_id: int) -> None:
        """Delete the message if it is a status of ours. Any other is left without our button."""
        set_buttons = partial(self._bot.edit_message_reply_markup, chat_id, message_id)
        found = await self._call(chat_id, lambda: set_buttons(reply_markup=_new_button()))
        if found is None:
            return
        delete = partial(self._bot.delete_message, chat_id, message_id)
        with suppress(_CannotProbeError):  # A server that cannot delete can still take it off.
            if self._is_our_status(found) and await self._call(chat_id, delete):
                logger.info("A stray status was deleted from chat %d", chat_id)
                return
        await self._call(chat_id, set_buttons)

    def _is_our_status(self, found: Message | bool) -> bool:
        if not isinstance(found, Message) or found.from_user is None:
            return False
        return found.from_user.id == self._bot.id and is_status(found.text or "")

    async def _call(self, chat_id: int, call: Callable[[], Awaitable[T]]) -> T | None:
        """Repeat it until it is answered; None if with a refusal. A failure holds up no reply."""
        failures = count(1)
        while True:
            pace = await self._spare_call(chat_id)
            try:
                return await call()
            except BadRequest:
                return None
            except RetryAfter as error:
                pace.held_until = max(pace.held_until, monotonic() + flood_seconds(error))
            except (Forbidden, ChatMigrated) as error:
                raise _CannotProbeError(error.message) from None
            except TelegramError as error:
                if is_unsupported(error):
                    raise _CannotProbeError("the server lacks a method") from None
                await asyncio.sleep(backoff(next(failures)))

    async def _gap(self, card_id: int) -> doubts.Gap | None:
        read = partial(self._database.read, partial(doubts.gap_of, card_id=card_id))
        async with self._reading:
            return await until_database_is_back(read)

    async def _transact(self, work: Callable[[Session], T]) -> T:
        return await until_database_is_back(partial(self._database.transact, work))


def _new_button() -> InlineKeyboardMarkup:
    """Never the same twice, or a repeated probe would be "not modified" and give no text."""
    button = InlineKeyboardButton("…", callback_data=PROBE_DATA + token_hex(8))
    return InlineKeyboardMarkup.from_button(button)
