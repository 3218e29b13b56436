"""Fetches the documents and photos that people send."""

import asyncio
import logging

from telegram import Document, Message, PhotoSize
from telegram.error import TelegramError

from bot.core.cards import File
from bot.doors.telegram.client import retrying
from loop.limits import MAX_FILE_BYTES, MEGABYTE
from loop.values import BadInputError

logger = logging.getLogger(__name__)

_AT_ONCE = 4
MOST_BYTES_TOGETHER = 3 * MAX_FILE_BYTES
"""Of one action, whose files are all in memory at once."""


class Downloads:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def file_of(self, message: Message, room: int = MOST_BYTES_TOGETHER) -> File | None:
        if message.photo:
            largest = max(message.photo, key=lambda size: size.width * size.height)
            return await self._fetch(largest, f"photo-{message.message_id}.jpg", room)
        if message.document and not message.animation:  # An animation poses as a document too.
            name = message.document.file_name or "document"
            return await self._fetch(message.document, name, room)
        return None

    async def _fetch(self, source: Document | PhotoSize, name: str, room: int) -> File:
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
