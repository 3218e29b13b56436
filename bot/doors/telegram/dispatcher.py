"""Sends the outbox: replies first, one call at a time in each chat, and chats side by side."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from time import monotonic

from sqlmodel import Session
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.doors.telegram.card_messages import Change, carry_out, next_change
from bot.doors.telegram.client import flood_seconds, is_unsupported
from bot.doors.telegram.rate_limits import LONGEST_BACKOFF_SECONDS, Pace
from bot.durable.steps import patiently, until_database_is_back
from bot.health import Vitals
from storage import Database, chats, dailies
from storage.delivery import outbox
from storage.delivery.outbox import OutboxCard, OutboxMessage, Rank

logger = logging.getLogger(__name__)


Record = Callable[[Session], None]

_NO_TOPIC = ("thread not found", "topic_deleted")


class Dispatcher:
    def __init__(self, bot: Bot, database: Database, vitals: Vitals) -> None:
        self._database = database
        self._sender = CardSender(bot, database, vitals)
        self._due: dict[int, Rank] = {}
        self._sending: dict[int, asyncio.Task[None]] = {}
        self._paces: dict[int, Pace] = {}
        self._overall = Pace.overall()
        self._progress = Pace.of_progress()
        self._wake_up = asyncio.Event()

    def announce(self, chat_id: int, rank: Rank) -> None:
        if rank < self._due.get(chat_id, inf):
            self._due[chat_id] = rank
            self._wake_up.set()

    def unblock(self, chat_id: int) -> None:
        self._sender.blocked.discard(chat_id)

    async def settled(self, chat_id: int) -> None:
        """Wait until the message that is on its way to a chat, if any, is on record."""
        if sending := self._sending.get(chat_id):
            await asyncio.wait([sending])

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch_table())
            while True:
                self._wake_up.clear()
                pause = self._dispatch()
                with suppress(TimeoutError):
                    async with asyncio.timeout(pause):
                        await self._wake_up.wait()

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
        pace, rank = self._paces.get(chat_id), self._due[chat_id]
        in_chat = pace.ready_at(can_wait=rank >= Rank.LATER_PROGRESS) if pace else 0
        return max(in_chat, self._progress.ready_at()) if rank is Rank.LATER_PROGRESS else in_chat

    async def _send(self, chat_id: int) -> None:
        pace = self._paces.setdefault(chat_id, Pace.of_chat(chat_id))
        try:
            for chat, rank in (await self._sender.deliver(chat_id, pace)).items():
                self.announce(chat, rank)
        except Exception:
            logger.exception("Sending to chat %d failed", chat_id)
            pace.back_off(monotonic())
        finally:
            del self._sending[chat_id]
            self._wake_up.set()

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
            if chat_id in self._sending
            or max(pace.ready_at(can_wait=True), pace.previews_at) > long_ago
        }


class CardSender:
    """Makes one chat's next call to Telegram, and records what came of it."""

    def __init__(self, bot: Bot, database: Database, vitals: Vitals) -> None:
        self._bot, self._vitals = bot, vitals
        self._database = database
        self.blocked: set[int] = set()
        """Chats that have shut the bot out. What is due there is dropped, without a call."""

    async def deliver(self, chat_id: int, pace: Pace) -> dict[int, Rank]:
        """Returns the most urgent rank that is still due, by chat."""
        due = await until_database_is_back(
            partial(self._database.read, lambda db: outbox.next_due(db, chat_id))
        )
        if due is None:
            return {}
        record: Record | None = None
        successor = chat_id
        try:
            if chat_id in self.blocked:
                record = partial(outbox.drop_due, chat_id=chat_id)
            elif _is_preview(due.card) and monotonic() < pace.previews_at:
                record = partial(outbox.finish, card=due.card)
            else:
                change = await asyncio.to_thread(next_change, due)
                record = await self._attempt(due.card, change, pace)
        except RetryAfter as error:
            pace.flooded(until=monotonic() + flood_seconds(error))
        except ChatMigrated as error:
            successor = error.new_chat_id
            record = partial(outbox.move, old_chat_id=chat_id, new_chat_id=successor)
        except Forbidden as error:
            logger.info("Nothing more is sent to chat %d until it writes: %s", chat_id, error)
            self.blocked.add(chat_id)
            record = partial(chats.mark_blocked, platform="telegram", external_id=chat_id)
        except Exception as error:
            record = self._after_failure(due.card, error, pace)

        def settle(db: Session) -> dict[int, Rank]:
            if record:
                record(db)
            return outbox.ranks(db, successor)

        # Until this is stored the chat must wait, or the same message would be sent again.
        # Urgent, since a crash before it is stored sends that message again too.
        return await patiently(self._database, settle, urgent=True)

    async def _attempt(self, card: OutboxCard, change: Change | None, pace: Pace) -> Record:
        if change is None:
            return partial(outbox.finish, card=card)
        try:
            message_id = await carry_out(self._bot, card, change)
        finally:
            pace.spend(monotonic())
        pace.failures = 0
        self._vitals.note("sending", works=True)
        return partial(_record_change, card=card, change=change, message_id=message_id)

    def _after_failure(self, card: OutboxCard, error: Exception, pace: Pace) -> Record | None:
        if isinstance(error, BadRequest) and any(s in error.message.lower() for s in _NO_TOPIC):
            logger.info("Topic %d of chat %d is deleted", card.topic_id, card.chat_id)
            return partial(_give_up_topic, card=card)
        # BadRequest is a kind of NetworkError, but repeating it would never help.
        takes_no_files = is_unsupported(error) and (card.reply or {}).get("file")
        permanent = isinstance(error, BadRequest) or takes_no_files
        if isinstance(error, TelegramError) and not permanent:
            logger.warning("A send to chat %d failed and will be repeated: %s", card.chat_id, error)
            pace.back_off(monotonic())
            self._vitals.note("sending", works=False)
            return None
        logger.error("Card %s cannot be sent to chat %d: %r", card.key, card.chat_id, error)
        return partial(outbox.finish, card=card)


def _is_preview(card: OutboxCard) -> bool:
    return not card.reply and bool((card.progress or {}).get("preview"))


def _give_up_topic(db: Session, card: OutboxCard) -> None:
    outbox.finish(db, card)
    if card.topic_id:
        dailies.remove_in_topic(db, card.chat_id, card.topic_id)


def _record_change(db: Session, card: OutboxCard, change: Change, message_id: int | None) -> None:
    if change.content and message_id:
        message = OutboxMessage(
            card_id=card.id,
            part=change.part,
            chat_id=card.chat_id,
            message_id=message_id,
            digest=change.content.digest,
        )
        outbox.remember_message(db, message)
    else:
        outbox.forget_message(db, card.id, change.part)
    must_be_sent_anew = change.content and not message_id
    if change.completes_card and not must_be_sent_anew:
        outbox.finish(db, card)
