"""Reads the messages of one action as one `Incoming`, and downloads their files."""

import asyncio
import logging
from collections.abc import Sequence

from telegram import Audio, Document, Message, PhotoSize, Update, User, VideoNote, Voice
from telegram.error import TelegramError

from bot.core.cards import File
from bot.core.ports import Incoming
from bot.doors.telegram import actions, update_fields
from bot.doors.telegram.actions import messages_in
from bot.doors.telegram.client import MISSHAPEN, retrying
from bot.doors.telegram.update_fields import recording_in
from loop.types import MAX_FILE_BYTES, MEGABYTE, BadInputError, Notice

logger = logging.getLogger(__name__)


_AT_ONCE = 4
_LONGEST_RECORDING_MINUTES = 10
MOST_BYTES_TOGETHER = 3 * MAX_FILE_BYTES
"""Of one action, whose files are all in memory at once."""
_ENDINGS = {"audio/mpeg": ".mp3", "audio/mp4": ".m4a", "video/mp4": ".mp4"}

_Source = Audio | Document | PhotoSize | VideoNote | Voice


class Downloads:
    def __init__(self, *, listens: bool) -> None:
        self._listens = listens
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def file_of(self, message: Message, room: int = MOST_BYTES_TOGETHER) -> File | None:
        if message.photo:
            largest = max(message.photo, key=lambda size: size.width * size.height)
            return await self._fetch(largest, f"photo-{message.message_id}.jpg", room)
        document = update_fields.document_in(message)
        if document and not message.animation:  # An animation poses as a document too.
            return await self._fetch(document, document.file_name or "document", room)
        return None

    async def recording_of(self, message: Message, room: int = MOST_BYTES_TOGETHER) -> File | None:
        recording = recording_in(message)
        if recording is None:
            return None
        if not self._listens:
            raise BadInputError("no_transcriber")
        # The attribute warns that it will become a timedelta.
        if recording.to_dict()["duration"] > 60 * _LONGEST_RECORDING_MINUTES:
            raise BadInputError("recording_too_long", minutes=_LONGEST_RECORDING_MINUTES)
        # Providers tell the format by the name's ending.
        usual = _ENDINGS.get(getattr(recording, "mime_type", "video/mp4"), ".ogg")
        name = getattr(recording, "file_name", None) or f"recording{usual}"
        return await self._fetch(recording, name, room)

    async def _fetch(self, source: _Source, name: str, room: int) -> File:
        size = source.file_size or 0
        if size > MAX_FILE_BYTES:
            raise BadInputError("file_too_large", name=name, limit=MAX_FILE_BYTES // MEGABYTE)
        if size > room:
            raise BadInputError(
                "telegram_too_much", name=name, limit=MOST_BYTES_TOGETHER // MEGABYTE
            )
        try:
            async with self._slots:
                located = await retrying(source.get_file)
                content = await retrying(located.download_as_bytearray)
        except (TelegramError, *MISSHAPEN) as error:
            logger.warning("A file could not be fetched: %s", error)
            raise BadInputError("telegram_file_unavailable", name=name) from None
        return File(name=name, content=bytes(content))


def own_words(me: User, messages: Sequence[Message]) -> str:
    """The text, the comment or the captions. A command comes first, wherever it stood."""
    own = [paste for paste in actions.by_paste(messages) if not paste[0].forward_origin]
    own.sort(key=lambda paste: not update_fields.command_in(paste[0]))
    return "\n".join(filter(None, (_words(me, paste) for paste in own)))


def _words(me: User, paste: Sequence[Message]) -> str:
    # A command that was copied from one of our cards is still formatted as code.
    is_command = update_fields.command_in(paste[0])
    text = actions.paste_text(
        paste, update_fields.text_of if is_command else update_fields.markdown_of
    )
    return text if paste[0].forward_origin else update_fields.without_name(me, text)


async def with_content(
    whole: Incoming, me: User, updates: Sequence[Update], downloads: Downloads
) -> Incoming:
    """Adds the files and the forwards. What cannot be read is left out, unless that is all."""
    keys = {each.message.id: update_fields.key_of(each) for each in updates if each.message}
    messages, room = messages_in(updates), MOST_BYTES_TOGETHER
    parts: list[Incoming] = []
    unread: list[Notice] = []
    for paste in actions.by_paste(messages):
        first = paste[0]
        try:
            if notice := update_fields.unreadable(first):
                raise BadInputError.of(notice)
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
