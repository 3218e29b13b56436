"""Groups a chat's updates into actions: a cut paste, an album, or a comment and its forwards.

Telegram does not mark the end of any of these, so each waits a moment for more.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from time import monotonic

from telegram import Message, Update
from telegram.constants import MessageLimit

from bot.doors.telegram.render import utf16_length
from bot.doors.telegram.update_fields import address_of, command_in, key_of, origin_of, text_of
from storage.columns import storable

logger = logging.getLogger(__name__)

_PASTE_SECONDS = 2
_ITEM_SECONDS = 1
# Any text may be a comment, and no one should feel this wait. A forward that comes after it
# takes the comment's turn back instead.
_COMMENT_SECONDS = 0.05
COMMENT_IS_OPEN_SECONDS = 2

# A client sends a comment and its forwards at once, but they can straddle a second.
_MOST_SECONDS_APART = 1
_COMMANDS_ON_A_TEXT = {"check", "grade", "rubric"}


_HALF = MessageLimit.MAX_TEXT_LENGTH // 2
# Desktop cuts at the last blank line after half the limit, and trims the piece.
SHORTEST_PIECE = _HALF - 8
# A cut at a mere line break leaves more than this, unless the next line is a paragraph long.
_SHORTEST_AT_A_LINE = 3000
# Messages carry whole seconds. This keeps apart those that only pile up while the bot is down.
_MOST_SECONDS_BETWEEN_PIECES = 4


def is_comment(message: Message) -> bool:
    """Whether the message could be the user's comment on a forward that follows it."""
    command = command_in(message)
    own_words = bool(message.text) and not message.forward_origin
    return own_words and (not command or command in _COMMANDS_ON_A_TEXT)


def continues(previous: Message, message: Message) -> bool:
    if previous.media_group_id and message.media_group_id == previous.media_group_id:
        return True
    if not message.forward_origin:
        return continues_paste(previous, message)
    return (
        (is_comment(previous) or bool(previous.forward_origin))
        and same_voice(previous, message)
        and (message.date - previous.date).total_seconds() <= _MOST_SECONDS_APART
    )


def seconds_to_wait(last: Message) -> float:
    """How long after a message the next of its action may still come."""
    if last.media_group_id or last.forward_origin:
        return _ITEM_SECONDS
    if may_go_on(last):
        return _PASTE_SECONDS
    return _COMMENT_SECONDS if is_comment(last) else 0


def may_go_on(message: Message) -> bool:
    return _units(message.text or "") >= SHORTEST_PIECE


def same_voice(first: Message, second: Message) -> bool:
    same_place = address_of(first.chat, first) == address_of(second.chat, second)
    same_mask = first.sender_chat == second.sender_chat
    return same_place and same_mask and first.from_user == second.from_user


def continues_paste(previous: Message, message: Message) -> bool:
    return (
        may_go_on(previous)
        and bool(message.text)
        and not command_in(message)
        and same_voice(previous, message)
        and origin_of(previous) == origin_of(message)
        and seconds_between(previous, message) <= _MOST_SECONDS_BETWEEN_PIECES
    )


def seconds_between(previous: Message, message: Message) -> float:
    """Of forwards, when they were first sent: two essays can be forwarded together."""
    earlier, later = previous.forward_origin, message.forward_origin
    gap = later.date - earlier.date if earlier and later else message.date - previous.date
    return abs(gap.total_seconds())


def by_paste(messages: Sequence[Message]) -> list[list[Message]]:
    """Each message with the further pieces of its paste."""
    wholes = [[messages[0]]]
    for previous, message in pairwise(messages):
        if continues_paste(previous, message):
            wholes[-1].append(message)
        else:
            wholes.append([message])
    return wholes


def paste_text(pieces: Sequence[Message], read: Callable[[Message], str] = text_of) -> str:
    later = (_lost_between(*map(text_of, pair)) + read(pair[1]) for pair in pairwise(pieces))
    return read(pieces[0]) + "".join(later)


def _lost_between(previous: str, text: str) -> str:
    """The line break that the client dropped between two pieces; none after a full piece."""
    units = _units(previous)
    if units >= MessageLimit.MAX_TEXT_LENGTH or previous[-1:].isspace() or text[:1].isspace():
        return ""
    return "\n\n" if units < _SHORTEST_AT_A_LINE or "\n\n" in previous[_HALF:] else "\n"


def _units(text: str) -> int:
    return utf16_length(storable(text))


class PendingUpdates:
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
        """Whether it is a Stop or /cancel that can skip the queue without changing its effect."""
        if query := update.callback_query:
            return (query.data or "").startswith("cancel:")
        message = update.message
        if message is None or not message.text or command_in(message) != "cancel":
            return False
        own = [same_voice(each, message) for each in messages_in(self.updates)]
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
    """The updates of the action that `first` begins, and the seconds to wait for more."""
    action, last = [first], first.message
    if last is None:
        return action, 0
    for update in later:
        if update.message and same_voice(last, update.message):
            if not continues(last, update.message):
                return action, 0
            action.append(update)
            last = update.message
    return action, seconds_to_wait(last)
