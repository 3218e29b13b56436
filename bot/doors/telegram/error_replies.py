"""What the front door itself has to say, when the conversation cannot answer."""

import logging

from telegram import Bot, Update
from telegram.error import TelegramError

from bot.catalogue import words_for
from bot.doors.telegram.update_fields import address_of

logger = logging.getLogger(__name__)


class ErrorReplies:
    """These go straight to Telegram, since the outbox may be what is broken."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._told_of_database: set[int] = set()

    async def for_database(self, update: Update) -> None:
        """Once in a chat, however long the trouble lasts."""
        chat = update.effective_chat
        if chat and chat.id not in self._told_of_database:
            self._told_of_database.add(chat.id)
            await self._say(update, "telegram.database_down")

    def recovered(self, chat_id: int) -> None:
        self._told_of_database.discard(chat_id)

    async def for_fault(self, update: Update) -> None:
        await self._say(update, "telegram.not_handled")

    async def for_giving_up(self, update: Update) -> None:
        await self._say(update, "telegram.given_up")

    async def _say(self, update: Update, key: str) -> None:
        if not (update.effective_chat and update.effective_user):
            return
        address = address_of(update.effective_chat, update.effective_message)
        text = words_for(update.effective_user.language_code or "")(key)
        try:
            await self._bot.send_message(
                address.chat_id, text, message_thread_id=address.topic_id or None
            )
        except TelegramError as error:
            logger.warning("Chat %d could not be told of a fault: %s", address.chat_id, error)
