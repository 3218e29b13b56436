"""One chat's updates that wait to be handled, given out an action at a time."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from telegram import Message, Update

from bot.doors.telegram import actions, pastes
from bot.doors.telegram.update_fields import command_in, key_of

logger = logging.getLogger(__name__)


class Lane:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Update, float]] = {}
        self._grew = asyncio.Event()

    @property
    def updates(self) -> list[Update]:
        return [update for update, _ in self._waiting.values()]

    def add(self, update: Update) -> None:
        self._waiting.setdefault(key_of(update), (update, monotonic()))
        self._grew.set()

    def remove(self, updates: Sequence[Update]) -> None:
        for update in updates:
            del self._waiting[key_of(update)]

    def may_overtake(self, update: Update) -> bool:
        """Whether it is an order to stop that means the same now as after all that waits here."""
        if query := update.callback_query:
            return (query.data or "").startswith("cancel:")
        message = update.message
        if message is None or not message.text or command_in(message) != "cancel":
            return False
        own = [pastes.same_voice(each, message) for each in messages_in(self.updates)]
        stops_the_oldest = len(message.text.split()) == 1
        return not any(own[1:]) or (own[0] and stops_the_oldest)

    async def next_action(self) -> list[Update]:
        """The first update with all that belongs to it, once no more of that is to be expected."""
        while True:
            action, patience = self._first_action()
            _, arrived_at = self._waiting[key_of(action[-1])]
            if (left := arrived_at + patience - monotonic()) <= 0:
                return action
            self._grew.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left):
                    await self._grew.wait()

    def _first_action(self) -> tuple[list[Update], float]:
        first, *later = self.updates
        try:
            return _action(first, later)
        except Exception:
            logger.exception("Update %d is taken as it stands", first.update_id)
            return [first], 0


def messages_in(updates: Sequence[Update]) -> list[Message]:
    return [update.message for update in updates if update.message]


def _action(first: Update, later: Sequence[Update]) -> tuple[list[Update], float]:
    """Its updates that are here, and how long after the last another may come."""
    action, last = [first], first.message
    if last is None:
        return action, 0
    for update in later:
        if update.message and pastes.same_voice(last, update.message):
            if not actions.continues(last, update.message):
                return action, 0
            action.append(update)
            last = update.message
    return action, actions.seconds_to_wait(last)
