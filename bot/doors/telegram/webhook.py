"""Takes updates by webhook. Telegram gets its 200 only after the inbox has stored the update."""

import asyncio
import hmac
from functools import partial
from urllib.parse import urlsplit

from telegram import Bot, Update
from telegram.error import BadRequest
from telegram.ext import Updater

from bot.doors.telegram.client import START_ATTEMPTS, retrying
from bot.doors.telegram.inbox import Inbox
from bot.doors.telegram.polling import UPDATE_KINDS
from bot.settings import Settings
from loop.types import BadInputError


class _IntoInbox(asyncio.Queue[object]):
    def __init__(self, inbox: Inbox) -> None:
        super().__init__()
        self._inbox = inbox

    async def put(self, item: object) -> None:
        # If this raises, Telegram gets a 500 and offers the update again.
        if isinstance(item, Update):
            await self._inbox.accept([item])


async def listen(bot: Bot, inbox: Inbox, settings: Settings, url: str) -> Updater:
    """Serve until the updater is stopped. The webhook stays set, so that updates wait for us."""
    updater = Updater(bot, _IntoInbox(inbox))
    await updater.initialize()
    start = partial(
        updater.start_webhook,
        listen=str(settings.listen_host),
        port=settings.port,
        url_path=urlsplit(url).path,
        webhook_url=url,
        allowed_updates=UPDATE_KINDS,
        secret_token=_secret(bot, settings),
    )
    try:
        await retrying(start, START_ATTEMPTS)
    except BadRequest as error:
        raise BadInputError("telegram_webhook_refused", detail=error.message) from None
    except OSError as error:
        raise BadInputError(
            "telegram_port",
            host=str(settings.listen_host),
            port=settings.port,
            detail=error.strerror or "",
        ) from None
    return updater


def _secret(bot: Bot, settings: Settings) -> str:
    if settings.webhook_secret:
        return settings.webhook_secret.get_secret_value()
    # Derived, so that it is the same after a restart and need not be stored.
    return hmac.new(bot.token.encode(), b"webhook", "sha256").hexdigest()
