"""Reads the messages of one action as one `Incoming`, with their files."""

from collections.abc import Sequence

from telegram import Message, Update, User

from bot.core.ports import Incoming
from bot.doors.telegram import pastes, update_fields
from bot.doors.telegram.downloads import MOST_BYTES_TOGETHER, Downloads
from bot.doors.telegram.lane import messages_in
from loop.types import BadInputError, Notice


def own_words(me: User, messages: Sequence[Message]) -> str:
    """The text, the comment or the captions. A command comes first, wherever it stood."""
    own = [paste for paste in pastes.gathered(messages) if not paste[0].forward_origin]
    own.sort(key=lambda paste: not update_fields.command_in(paste[0]))
    return "\n".join(filter(None, (_words(me, paste) for paste in own)))


def _words(me: User, paste: Sequence[Message]) -> str:
    # A command that was copied from one of our cards is still formatted as code.
    is_command = update_fields.command_in(paste[0])
    text = pastes.joined(paste, update_fields.text_of if is_command else update_fields.markdown_of)
    return text if paste[0].forward_origin else update_fields.without_name(me, text)


async def with_content(
    whole: Incoming, me: User, updates: Sequence[Update], downloads: Downloads
) -> Incoming:
    """Adds the files and the forwards. What cannot be read is left out, unless that is all."""
    keys = {each.message.id: update_fields.key_of(each) for each in updates if each.message}
    messages, room = messages_in(updates), MOST_BYTES_TOGETHER
    parts: list[Incoming] = []
    unread: list[Notice] = []
    for paste in pastes.gathered(messages):
        first = paste[0]
        try:
            if notice := update_fields.unreadable(first):
                raise BadInputError(notice.code)
            file = await downloads.file_of(first, room)
            recording = await downloads.recording_of(first, room)
        except BadInputError as error:
            unread.append(error.notice)
            continue
        room -= sum(len(each.content) for each in (file, recording) if each)
        if file or recording or first.forward_origin:
            own = {"key": keys[first.id], "message_id": first.id, "text": _words(me, paste)}
            held = {"file": file, "recording": recording, "origin": update_fields.origin_of(first)}
            parts.append(whole.model_copy(update=own | held))
    if unread and not parts:
        return whole.model_copy(update={"unreadable": unread[0]})
    left_out = [*unread, *filter(None, map(update_fields.left_out, messages))]
    is_plain = len(parts) == 1 and not parts[0].origin
    content = {
        "file": next((part.file for part in parts if not part.origin), None),
        "recording": parts[0].recording if is_plain else None,
        "parts": () if is_plain else tuple(parts),
        "left_out": tuple(left_out),
    }
    return whole.model_copy(update=content)
