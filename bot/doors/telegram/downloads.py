"""Fetches the documents, photos and recordings that people send."""

import asyncio
import logging

from telegram import Audio, Document, Message, PhotoSize, VideoNote, Voice
from telegram.error import TelegramError

from bot.core.cards import File
from bot.doors.telegram.client import retrying
from bot.doors.telegram.update_fields import recording_in
from loop.types import MAX_FILE_BYTES, MEGABYTE, BadInputError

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
        if message.document and not message.animation:  # An animation poses as a document too.
            name = message.document.file_name or "document"
            return await self._fetch(message.document, name, room)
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
        except TelegramError as error:
            logger.warning("A file could not be fetched: %s", error)
            raise BadInputError("telegram_file_unavailable", name=name) from None
        return File(name=name, content=bytes(content))
