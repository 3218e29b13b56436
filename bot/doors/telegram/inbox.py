"""Stores each update before Telegram is told that it arrived, then hands it on in chat order."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from sqlmodel import Session
from telegram import Bot, Message, Update

from bot.core.slots import SoftLimit
from bot.doors.telegram import actions
from bot.doors.telegram.actions import PendingUpdates, messages_in
from bot.doors.telegram.adapter import Adapter
from bot.doors.telegram.error_replies import ErrorReplies
from bot.doors.telegram.update_fields import (
    bring_a_file,
    has_file,
    is_for,
    key_of,
    migration,
    text_of,
    vote_in,
)
from bot.durable.steps import patiently, until_database_is_back
from storage import Database, StorageError
from storage.columns import now
from storage.delivery import inbox
from storage.delivery.inbox import InboxEntry

logger = logging.getLogger(__name__)

T = TypeVar("T")

# Telegram offers an update again for a day at most.
_KEYS_ARE_KEPT = timedelta(days=2)
_MOST_ATTEMPTS = 3
# Nothing tells a kill from outside from one that the update caused, and bare text seldom does.
_MOST_ATTEMPTS_WITHOUT_A_FILE = 30


class Inbox:
    def __init__(
        self, bot: Bot, database: Database, adapter: Adapter, errors: ErrorReplies
    ) -> None:
        self._bot = bot
        self._database = database
        self._adapter = adapter
        self._errors = errors
        self._pending: dict[int, PendingUpdates] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._comments: dict[int, list[Update]] = {}
        """By chat, what was handled a moment ago and may yet prove to be a forward's comment."""
        self._album_items: list[Update] = []
        """Items of albums in groups, which become ours if a later caption names the bot."""
        self._resumed: set[str] = set()
        self._last_chance = asyncio.Lock()
        # At the least 40 a second, which is more than Telegram lets us answer.
        self._limit = SoftLimit(places=8, longest_stay=0.2)

    async def resume(self) -> None:
        """Take up what an earlier process stored and did not get to."""
        for entry in await self._database.read(inbox.unhandled):
            self._resumed.add(entry.key)
            self._line_up(Update.de_json(entry.payload or {}, self._bot))

    async def accept(self, updates: Sequence[Update]) -> None:
        """Once this returns the updates are safe. Raises `StorageError` where they are not."""
        wanted: list[Update] = []
        # A query comes with every keystroke, and only each user's latest is still looked at.
        queries = {q.from_user.id: q for update in updates if (q := update.inline_query)}
        for query in queries.values():
            self._start(self._adapter.answer_inline(query))
        for update in updates:
            try:
                wanted += self._wanted_with(update, wanted)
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
                await self._errors.for_database(update)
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
        if self._resumed:
            with suppress(StorageError):
                await self._database.transact(inbox.reset_retries)

    def _wanted_with(self, update: Update, earlier: Sequence[Update]) -> list[Update]:
        """The update and any of its album that came before it, or nothing.

        A group's other talk is none of our business, and is never stored.
        """
        if edit := update.edited_message:  # One without words is a live location, say.
            return [update] if text_of(edit) and is_for(self._bot.bot, edit) else []
        message = update.message
        if message is None:
            wanted = (update.callback_query and update.effective_chat) or vote_in(update)
            return [update] if wanted else []
        if migration(message) or is_for(self._bot.bot, message) or self._follows(message, earlier):
            return [*self._claim_album(message), update]
        if message.media_group_id:
            self._album_items.append(update)
            _later(actions.COMMENT_IS_OPEN_SECONDS, partial(self._drop_album_item, update))
        return []

    def _follows(self, message: Message, earlier: Sequence[Update]) -> bool:
        pending = self._pending.get(message.chat_id, PendingUpdates())
        recent = [*self._comments.get(message.chat_id, ()), *pending.updates, *earlier]
        return any(actions.continues(previous, message) for previous in messages_in(recent))

    def _claim_album(self, message: Message) -> list[Update]:
        album = message.media_group_id
        own = [each for each in self._album_items if messages_in([each])[0].media_group_id == album]
        self._album_items = [each for each in self._album_items if each not in own]
        return own

    def _drop_album_item(self, update: Update) -> None:
        self._album_items = [each for each in self._album_items if each is not update]

    def _line_up(self, update: Update) -> None:
        chat_id = _chat_id(update)
        pending = self._pending.get(chat_id)
        if pending and self._adapter.is_transcribing(chat_id) and pending.may_overtake(update):
            self._start(self._handle_at_once(update))
            return
        if pending is None:
            self._pending[chat_id] = PendingUpdates()
            self._start(self._work_through(chat_id))
            if (message := update.message) and _takes_a_while(message):
                self._start(self._adapter.show_typing(message))
        self._pending[chat_id].add(update)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _work_through(self, chat_id: int) -> None:
        pending = self._pending[chat_id]
        try:
            while pending.updates:
                comment = self._comment_on(pending.updates[0])
                action = await pending.next_action()
                keys = [key_of(update) for update in action]
                if keys[0] in self._resumed:
                    await self._handle_again(action)
                else:
                    self._keep_comment(chat_id, action)
                    await self._handle(action, comment)
                await self._store(partial(inbox.mark_handled, keys=keys))
                self._resumed.difference_update(keys)
                self._errors.recovered(chat_id)
                pending.remove(action)
        finally:
            del self._pending[chat_id]

    async def _handle_at_once(self, update: Update) -> None:
        await self._handle([update])
        await self._store(partial(inbox.mark_handled, keys=[key_of(update)]))

    def _comment_on(self, update: Update) -> list[Update]:
        comment, message = self._comments.get(_chat_id(update), []), update.message
        if comment and message and message.forward_origin:
            return comment if actions.continues(messages_in(comment)[-1], message) else []
        return []

    def _keep_comment(self, chat_id: int, action: list[Update]) -> None:
        def drop() -> None:
            if self._comments.get(chat_id) is action:
                del self._comments[chat_id]

        self._comments.pop(chat_id, None)
        if (last := action[-1].message) and last.text and not last.forward_origin:
            self._comments[chat_id] = action
            _later(actions.COMMENT_IS_OPEN_SECONDS, drop)

    async def _handle_again(self, action: Sequence[Update]) -> None:
        """Handle an action that an earlier process left, unless it has crashed too many."""
        count = partial(self._store, partial(inbox.count_attempt, key=key_of(action[0])))
        so_far = await self._store(partial(inbox.attempts, key=key_of(action[0])))
        most = (
            _MOST_ATTEMPTS if bring_a_file(messages_in(action)) else _MOST_ATTEMPTS_WITHOUT_A_FILE
        )
        if so_far >= most:
            logger.error("Update %d has ended the process %d times", action[0].update_id, so_far)
            await self._errors.for_giving_up(action[0])
        elif so_far == most - 1:
            async with self._last_chance:  # One at a time, so that no other shares the blame.
                await count()
                await self._handle(action)
        else:
            await count()
            await self._handle(action)

    async def _handle(self, action: Sequence[Update], comment: Sequence[Update] = ()) -> None:
        async def attempt() -> None:
            try:
                await self._adapter.handle(action, comment)
            except StorageError:
                await self._errors.for_database(action[0])
                raise
            except Exception:
                logger.exception("Update %d could not be handled", action[0].update_id)
                await self._errors.for_fault(action[0])

        async with self._limit.place():
            await until_database_is_back(attempt)

    async def _store(self, work: Callable[[Session], T]) -> T:
        return await patiently(self._database, work)


def _takes_a_while(message: Message) -> bool:
    return bool(has_file(message) or message.forward_origin or actions.may_go_on(message))


def _later(seconds: float, call: Callable[[], None]) -> None:
    asyncio.get_running_loop().call_later(seconds, call)


def _chat_id(update: Update) -> int:
    return update.effective_chat.id if update.effective_chat else 0
