"""Clients cut a long paste into several messages. These rules put it together again."""

from collections.abc import Sequence
from itertools import pairwise

from telegram import Message
from telegram.constants import MessageLimit

from bot.doors.telegram.render.parts import utf16_length
from bot.doors.telegram.update_fields import address_of, is_command, text_of
from storage.columns import storable

# Clients cut at a line break where they can, so a piece can fall well short of the limit.
SHORTEST_PIECE = 3000
WAIT_SECONDS = 2
# Messages carry whole seconds. This keeps apart those that only pile up while the bot is down.
_MOST_SECONDS_APART = 4


def may_go_on(message: Message) -> bool:
    return _units(message.text or "") >= SHORTEST_PIECE


def same_voice(first: Message, second: Message) -> bool:
    same_place = address_of(first.chat, first) == address_of(second.chat, second)
    return same_place and first.from_user == second.from_user


def continues(previous: Message, message: Message) -> bool:
    """The photos of an album count too: they deserve one answer between them."""
    if previous.media_group_id and not (previous.document or message.document):
        return message.media_group_id == previous.media_group_id
    return (
        may_go_on(previous)
        and bool(message.text)
        and not is_command(message)
        and same_voice(previous, message)
        and (message.date - previous.date).total_seconds() <= _MOST_SECONDS_APART
    )


def joined(pieces: Sequence[Message]) -> str:
    """A full piece was cut in mid-line. Any other lost the line break that it was cut at."""
    texts = [text_of(piece) for piece in pieces]
    whole = texts[0]
    for previous, text in pairwise(texts):
        full = _units(previous) >= MessageLimit.MAX_TEXT_LENGTH
        whole += text if full or previous[-1:].isspace() or text[:1].isspace() else f"\n{text}"
    return whole


def _units(text: str) -> int:
    return utf16_length(storable(text))
