"""Fetches the documents that people send."""

import asyncio
import logging

from telegram import Document
from telegram.error import TelegramError

from bot.core.cards import File
from bot.doors.telegram.client import retrying
from loop.limits import MAX_FILE_BYTES, MEGABYTE
from loop.values import BadInputError

logger = logging.getLogger(__name__)

_AT_ONCE = 4


class Documents:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def fetch(self, document: Document) -> File:
        name = document.file_name or "document"
        if (document.file_size or 0) > MAX_FILE_BYTES:
            raise BadInputError("file_too_large", name=name, limit=MAX_FILE_BYTES // MEGABYTE)
        try:
            async with self._slots:
                located = await retrying(document.get_file)
                content = await retrying(located.download_as_bytearray)
        except TelegramError as error:
            logger.warning("A document could not be fetched: %s", error)
            raise BadInputError("telegram_file_unavailable", name=name) from None
        return File(name=name, content=bytes(content))
