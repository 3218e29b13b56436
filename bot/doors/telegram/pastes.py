"""Clients cut a long paste into several messages. These rules put it together again."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from telegram import Message
from telegram.constants import MessageLimit

from bot.doors.telegram.render.parts import utf16_length
from bot.doors.telegram.update_fields import address_of, command_in, origin_of, text_of
from storage.columns import storable

_HALF = MessageLimit.MAX_TEXT_LENGTH // 2
# Desktop cuts at the last blank line after half the limit, and trims the piece.
SHORTEST_PIECE = _HALF - 8
# A cut at a mere line break leaves more than this, unless the next line is a paragraph long.
_SHORTEST_AT_A_LINE = 3000
# Messages carry whole seconds. This keeps apart those that only pile up while the bot is down.
_MOST_SECONDS_APART = 4


def may_go_on(message: Message) -> bool:
    return _units(message.text or "") >= SHORTEST_PIECE


def same_voice(first: Message, second: Message) -> bool:
    same_place = address_of(first.chat, first) == address_of(second.chat, second)
    same_mask = first.sender_chat == second.sender_chat
    return same_place and same_mask and first.from_user == second.from_user


def continues(previous: Message, message: Message) -> bool:
    return (
        may_go_on(previous)
        and bool(message.text)
        and not command_in(message)
        and same_voice(previous, message)
        and origin_of(previous) == origin_of(message)
        and seconds_between(previous, message) <= _MOST_SECONDS_APART
    )


def seconds_between(previous: Message, message: Message) -> float:
    """Of forwards, when they were first sent: two essays can be forwarded together."""
    earlier, later = previous.forward_origin, message.forward_origin
    gap = later.date - earlier.date if earlier and later else message.date - previous.date
    return abs(gap.total_seconds())


def gathered(messages: Sequence[Message]) -> list[list[Message]]:
    """Each message with the further pieces of its paste."""
    wholes = [[messages[0]]]
    for previous, message in pairwise(messages):
        if continues(previous, message):
            wholes[-1].append(message)
        else:
            wholes.append([message])
    return wholes


def joined(pieces: Sequence[Message], read: Callable[[Message], str] = text_of) -> str:
    later = (_lost_between(*map(text_of, pair)) + read(pair[1]) for pair in pairwise(pieces))
    return read(pieces[0]) + "".join(later)


def _lost_between(previous: str, text: str) -> str:
    """A full piece was cut in mid-line. Any other lost the break that it was cut at."""
    units = _units(previous)
    if units >= MessageLimit.MAX_TEXT_LENGTH or previous[-1:].isspace() or text[:1].isspace():
        return ""
    return "\n\n" if units < _SHORTEST_AT_A_LINE or "\n\n" in previous[_HALF:] else "\n"


def _units(text: str) -> int:
    return utf16_length(storable(text))
