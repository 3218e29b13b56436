"""Decides which chat is sent to next: replies first, and no chat waits for another's trouble."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic

from telegram import Bot

from bot.doors.telegram.courier import Courier
from bot.doors.telegram.rate_limits import LONGEST_BACKOFF_SECONDS, Pace
from bot.durable.steps import until_database_is_back
from storage import Database
from storage.delivery import outbox
from storage.delivery.outbox import Rank

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, bot: Bot, database: Database) -> None:
        self._database = database
        self._courier = Courier(bot, database)
        self._due: dict[int, Rank] = {}
        self._sending: dict[int, asyncio.Task[None]] = {}
        self._paces: dict[int, Pace] = {}
        self._overall = Pace.overall()
        self._progress = Pace.of_progress()
        self._stirred = asyncio.Event()

    def announce(self, chat_id: int, rank: Rank) -> None:
        if rank < self._due.get(chat_id, inf):
            self._due[chat_id] = rank
            self._stirred.set()

    def unblock(self, chat_id: int) -> None:
        self._courier.blocked.discard(chat_id)

    async def settled(self, chat_id: int) -> None:
        """Wait until the message that is on its way to a chat, if any, is on record."""
        if sending := self._sending.get(chat_id):
            await asyncio.wait([sending])

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch_table())
            while True:
                self._stirred.clear()
                pause = self._dispatch()
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._stirred.wait()

    async def finish(self, seconds: float) -> None:
        """After `run`: let calls under way end, since one that is cut off may be repeated."""
        if self._sending:
            _, late = await asyncio.wait(self._sending.values(), timeout=seconds)
            for task in late:
                task.cancel()

    def _dispatch(self) -> float | None:
        """Start every call that the limits allow. Gives the seconds until the next may go."""
        while True:
            now = monotonic()
            if self._due and (pause := self._overall.ready_at() - now) > 0:
                return pause
            ready_at = {
                chat: self._ready_at(chat) for chat in self._due if chat not in self._sending
            }
            ready = [chat for chat, at in ready_at.items() if at <= now]
            if not ready:
                return min(ready_at.values()) - now if ready_at else None
            # Among equals `min` takes the first, which has waited longest.
            chat_id = min(ready, key=self._due.__getitem__)
            if self._due.pop(chat_id) is Rank.LATER_PROGRESS:
                self._progress.spend(now)
            self._overall.spend(now)
            self._sending[chat_id] = asyncio.create_task(self._send(chat_id))

    def _ready_at(self, chat_id: int) -> float:
        pace, can_wait = self._paces.get(chat_id), self._due[chat_id] is Rank.LATER_PROGRESS
        in_chat = pace.ready_at(can_wait=can_wait) if pace else 0
        return max(in_chat, self._progress.ready_at()) if can_wait else in_chat

    async def _send(self, chat_id: int) -> None:
        pace = self._paces.setdefault(chat_id, Pace.of_chat(chat_id))
        try:
            for chat, rank in (await self._courier.deliver(chat_id, pace)).items():
                self.announce(chat, rank)
        except Exception:
            logger.exception("Sending to chat %d failed", chat_id)
            pace.back_off(monotonic())
        finally:
            del self._sending[chat_id]
            self._stirred.set()

    async def _watch_table(self) -> None:
        while True:
            busy = set(self._sending)
            found = await until_database_is_back(partial(self._database.read, outbox.ranks))
            for chat_id, rank in found.items():
                if chat_id not in busy and chat_id not in self._sending:
                    self.announce(chat_id, rank)
            self._forget_quiet_chats()
            await asyncio.sleep(self._database.look_seconds)

    def _forget_quiet_chats(self) -> None:
        long_ago = monotonic() - LONGEST_BACKOFF_SECONDS
        self._paces = {
            chat_id: pace
            for chat_id, pace in self._paces.items()
            if chat_id in self._sending or pace.ready_at(can_wait=True) > long_ago
        }
