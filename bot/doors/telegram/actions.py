"""Which messages are one action of the user's: a paste, an album, or a comment and forwards.

Telegram marks the end of none of them.
"""

from telegram import Message

from bot.doors.telegram import pastes
from bot.doors.telegram.update_fields import command_in

_PASTE_SECONDS = 2
_ITEM_SECONDS = 1
# Any text may be a comment, and no one should feel this wait. A forward that comes after it
# takes the comment's turn back instead.
_COMMENT_SECONDS = 0.05
COMMENT_IS_OPEN_SECONDS = 2

# A client sends a comment and its forwards at once, but they can straddle a second.
_MOST_SECONDS_APART = 1
_COMMANDS_ON_A_TEXT = {"check", "grade", "rubric"}


def is_comment(message: Message) -> bool:
    """Whether a forward could belong to it."""
    command = command_in(message)
    own_words = bool(message.text) and not message.forward_origin
    return own_words and (not command or command in _COMMANDS_ON_A_TEXT)


def continues(previous: Message, message: Message) -> bool:
    if previous.media_group_id and message.media_group_id == previous.media_group_id:
        return True
    if not message.forward_origin:
        return pastes.continues(previous, message)
    return (
        (is_comment(previous) or bool(previous.forward_origin))
        and pastes.same_voice(previous, message)
        and (message.date - previous.date).total_seconds() <= _MOST_SECONDS_APART
    )


def seconds_to_wait(last: Message) -> float:
    """How long after a message the next of its action may still come."""
    if last.media_group_id or last.forward_origin:
        return _ITEM_SECONDS
    if pastes.may_go_on(last):
        return _PASTE_SECONDS
    return _COMMENT_SECONDS if is_comment(last) else 0
