"""The one process that talks to Telegram: it takes updates in and sends the outbox."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from telegram import Bot

from bot.core.conversation import Conversation
from bot.doors.telegram.adapter import Adapter
from bot.doors.telegram.client import publish_menu, starting_up
from bot.doors.telegram.dispatcher import Dispatcher
from bot.doors.telegram.error_replies import ErrorReplies
from bot.doors.telegram.inbox import Inbox
from bot.doors.telegram.outbox import Outbox
from bot.doors.telegram.updates import listen, poll, watch_webhook
from bot.durable.lifetime import Spawn
from bot.health import Vitals
from bot.settings import Settings

_HANDLING_GRACE_SECONDS = 1
_SENDING_GRACE_SECONDS = 3


class Receiver:
    def __init__(
        self, bot: Bot, conversation: Conversation, outbox: Outbox, vitals: Vitals
    ) -> None:
        self._bot, self._conversation, self._vitals = bot, conversation, vitals
        database = conversation.services.database
        self._dispatcher = Dispatcher(bot, database, vitals)
        adapter = Adapter(bot, database, conversation, self._dispatcher)
        self.inbox = Inbox(bot, database, adapter, ErrorReplies(bot))
        outbox.on_due = self._dispatcher.announce

    @asynccontextmanager
    async def sending(self, spawn: Spawn) -> AsyncIterator[None]:
        dispatching = spawn(self._dispatcher.run())
        try:
            yield
        finally:
            dispatching.cancel()
            await self._dispatcher.finish(_SENDING_GRACE_SECONDS)

    @asynccontextmanager
    async def receiving(self, settings: Settings, spawn: Spawn) -> AsyncIterator[None]:
        await self.inbox.purge()
        await self.inbox.resume()
        url, updater = settings.webhook_url, None
        tasks = [spawn(publish_menu(self._bot, self._conversation.menu))]
        try:
            if url:
                with starting_up(settings.telegram_api_url):
                    updater = await listen(self._bot, self.inbox, settings, url)
                tasks.append(spawn(watch_webhook(self._bot, url, self._vitals)))
            else:
                tasks.append(spawn(poll(self._bot, self.inbox, self._vitals)))
            yield
        finally:
            for task in tasks:
                task.cancel()
            if updater:
                await updater.stop()
            await self.inbox.finish(_HANDLING_GRACE_SECONDS)
