"""Stores each update before Telegram is told that it arrived, then hands it on in chat order."""

import asyncio
import logging
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any

from telegram import Bot, Message, Update

from bot.doors.telegram import pastes
from bot.doors.telegram.adapter import Adapter
from bot.doors.telegram.error_replies import Apologies
from bot.doors.telegram.update_fields import is_for, key_of, migration, vote_in
from bot.durable.steps import UNAVAILABLE, until_database_is_back
from storage import Database, StorageError
from storage.columns import now
from storage.delivery import inbox
from storage.delivery.inbox import InboxEntry

logger = logging.getLogger(__name__)

# Telegram offers an update again for a day at most.
_KEYS_ARE_KEPT = timedelta(days=2)


@dataclass
class _Lane:
    """One chat's updates that are stored and not yet handled, by key."""

    updates: dict[str, Update] = field(default_factory=dict)
    grew: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def messages(self) -> list[Message]:
        return [update.message for update in self.updates.values() if update.message]


class Inbox:
    def __init__(
        self, bot: Bot, database: Database, adapter: Adapter, apologies: Apologies
    ) -> None:
        self._bot = bot
        self._database = database
        self._adapter = adapter
        self._apologies = apologies
        self._lanes: dict[int, _Lane] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def resume(self) -> None:
        """Take up what an earlier process stored and did not get to."""
        for entry in await self._database.read(inbox.unhandled):
            self._line_up(Update.de_json(entry.payload or {}, self._bot))

    async def accept(self, updates: Sequence[Update]) -> None:
        """Once this returns the updates are safe. Raises `StorageError` where they are not."""
        wanted: list[Update] = []
        for update in updates:
            try:
                wanted += [update] if self._is_wanted(update, wanted) else []
            except Exception:
                logger.exception("Update %d makes no sense and is skipped", update.update_id)
        if not wanted:
            return
        entries = [
            InboxEntry(key=key_of(update), chat_id=_chat_id(update), payload=update.to_dict())
            for update in wanted
        ]
        try:
            fresh = await self._database.transact(lambda db: inbox.add(db, entries))
        except StorageError:
            for update in wanted:
                await self._apologies.for_database(update)
            raise
        for update in wanted:
            if key_of(update) in fresh:
                self._line_up(update)

    async def purge(self) -> None:
        await self._database.transact(lambda db: inbox.purge(db, now() - _KEYS_ARE_KEPT))

    async def finish(self, seconds: float) -> None:
        """What is not handled by then stays stored for the next start."""
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=seconds)
            for task in late:
                task.cancel()

    def _is_wanted(self, update: Update, earlier: Sequence[Update]) -> bool:
        """A group's other talk is none of our business, and is never stored."""
        message = update.message
        if message is None:
            return bool((update.callback_query and update.effective_chat) or vote_in(update))
        if migration(message) or is_for(self._bot.bot, message):
            return True
        lane = self._lanes.get(message.chat_id, _Lane())
        waiting = lane.messages + [each.message for each in earlier if each.message]
        return any(pastes.continues(previous, message) for previous in waiting)

    def _line_up(self, update: Update) -> None:
        chat_id = _chat_id(update)
        if chat_id not in self._lanes:
            self._lanes[chat_id] = _Lane()
            self._start(self._work_through(chat_id))
            if (message := update.message) and (message.document or pastes.may_go_on(message)):
                self._start(self._adapter.show_typing(message))
        self._lanes[chat_id].updates.setdefault(key_of(update), update)
        self._lanes[chat_id].grew.set()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _work_through(self, chat_id: int) -> None:
        lane = self._lanes[chat_id]
        try:
            while lane.updates:
                updates = await self._next_whole(lane)
                await until_database_is_back(partial(self._handle, updates))
                keys = [key_of(update) for update in updates]
                done = partial(inbox.mark_handled, keys=keys)
                await until_database_is_back(partial(self._database.transact, done))
                self._apologies.recovered(chat_id)
                for key in keys:
                    del lane.updates[key]
        finally:
            del self._lanes[chat_id]

    async def _next_whole(self, lane: _Lane) -> list[Update]:
        """The first update with the rest of its paste. Only a long message is waited on."""
        pieces, may_go_on = _first_request(lane)
        with suppress(TimeoutError):
            while may_go_on:
                count = len(pieces)
                async with asyncio.timeout(pastes.WAIT_SECONDS):
                    while may_go_on and len(pieces) == count:
                        lane.grew.clear()
                        await lane.grew.wait()
                        pieces, may_go_on = _first_request(lane)
        return pieces

    async def _handle(self, updates: Sequence[Update]) -> None:
        try:
            await self._adapter.handle(updates)
        except UNAVAILABLE:
            await self._apologies.for_database(updates[0])
            raise
        except Exception:
            logger.exception("Update %d could not be handled", updates[0].update_id)
            await self._apologies.for_fault(updates[0])


def _first_request(lane: _Lane) -> tuple[list[Update], bool]:
    """The pieces that are here, and whether more may come."""
    first, *later = lane.updates.values()
    try:
        return _pieces(first, later)
    except Exception:
        logger.exception("Update %d is taken as it stands", first.update_id)
        return [first], False


def _pieces(first: Update, later: Sequence[Update]) -> tuple[list[Update], bool]:
    pieces, last = [first], first.message
    if last is None:
        return pieces, False
    for update in later:
        if update.message and pastes.same_voice(last, update.message):
            if not pastes.continues(last, update.message):
                return pieces, False
            pieces.append(update)
            last = update.message
    return pieces, pastes.may_go_on(last)


def _chat_id(update: Update) -> int:
    return update.effective_chat.id if update.effective_chat else 0
