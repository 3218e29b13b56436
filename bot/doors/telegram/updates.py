"""Takes updates in, by long polling or by webhook.

Either way, Telegram is told that an update arrived only after the inbox has stored it.
"""

import asyncio
import hmac
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from telegram import Bot, Update
from telegram.error import BadRequest, Conflict, RetryAfter, TelegramError
from telegram.ext import Updater

from bot.doors.telegram.client import (
    MISSHAPEN,
    START_ATTEMPTS,
    TIMEOUT_SECONDS,
    flood_seconds,
    is_revoked,
    optional,
    retrying,
)
from bot.doors.telegram.inbox import Inbox
from bot.doors.telegram.rate_limits import backoff
from bot.health import Vitals
from bot.settings import Settings
from loop.types import BadInputError
from storage import StorageError

logger = logging.getLogger(__name__)

UPDATE_KINDS = (
    Update.MESSAGE,
    Update.EDITED_MESSAGE,
    Update.CALLBACK_QUERY,
    Update.MESSAGE_REACTION,
    Update.INLINE_QUERY,
)
_POLL_SECONDS = 25
_SHORTEST_POLL_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 5
_WEBHOOK_LOOK_SECONDS = 30


@dataclass
class _PollerConflict:
    """Two pollers cut each other off in turn. The one that has run for longer holds out longer."""

    started: float = field(default_factory=monotonic)
    first: float = 0
    latest: float | None = None

    def is_lost(self) -> bool:
        now = monotonic()
        if self.latest is None or now - self.latest > _POLL_SECONDS:
            self.first = now
        self.latest = now
        return now - self.first > min(3 + 2 * (self.first - self.started), 120)


async def poll(bot: Bot, inbox: Inbox, vitals: Vitals) -> None:
    unhook = partial(optional, "remove the webhook", bot.delete_webhook, attempts=1)
    unhooked = await unhook()
    conflict, failures, offset = _PollerConflict(), 0, None
    while True:
        asked_at = monotonic()
        try:
            batch, following = await _fetch(bot, offset)
            await inbox.accept(list(_parsed(bot, batch)))
        except (TelegramError, StorageError) as error:
            failures += 1
            vitals.note("receiving", works=False)
            if isinstance(error, Conflict) and not unhooked:
                unhooked = await unhook()
            await asyncio.sleep(_pause_after(error, failures, conflict))
        else:
            vitals.note("receiving", works=True)
            if following in (None, offset):  # Nothing new, from a server that may not wait for it.
                await asyncio.sleep(asked_at + _SHORTEST_POLL_SECONDS - monotonic())
            # No offset outlives the call that confirms it: after a quiet week, ids start again.
            failures, offset = 0, following


async def _fetch(bot: Bot, offset: int | None) -> tuple[list[dict[str, Any]], int | None]:
    """A batch, and the offset that confirms it."""
    asking = {"offset": offset, "timeout": _POLL_SECONDS, "allowed_updates": UPDATE_KINDS}
    try:
        # `get_updates` fails on a whole batch, for ever, if it cannot parse one update in it.
        batch = await bot.do_api_request(
            "getUpdates", asking, read_timeout=_POLL_SECONDS + TIMEOUT_SECONDS
        )
        ids = [update["update_id"] + 1 for update in batch or []]
        return batch or [], ids[-1] if ids else None
    except MISSHAPEN:
        raise TelegramError("The answer is not a list of updates") from None


def _parsed(bot: Bot, batch: list[dict[str, Any]]) -> Iterator[Update]:
    for payload in batch:
        try:
            yield Update.de_json(payload, bot)
        except Exception as error:
            logger.error(
                "Update %s cannot be read: %s", payload.get("update_id"), type(error).__name__
            )


def _pause_after(
    error: TelegramError | StorageError, failures: int, conflict: _PollerConflict
) -> float:
    if is_revoked(error):
        raise BadInputError("telegram_token_revoked") from None
    if isinstance(error, Conflict) and conflict.is_lost():
        raise BadInputError("telegram_second_poller") from None
    logger.warning("Updates could not be taken in, and stay with Telegram: %s", error)
    if isinstance(error, RetryAfter):
        return flood_seconds(error)
    return 1 if isinstance(error, Conflict) else min(backoff(failures), _LONGEST_PAUSE_SECONDS)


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


async def watch_webhook(bot: Bot, url: str, vitals: Vitals) -> None:
    """Silence at a webhook proves nothing, so ask Telegram whether it gets its updates to us."""
    while True:
        await asyncio.sleep(_WEBHOOK_LOOK_SECONDS)
        info = await optional("ask after the webhook", bot.get_webhook_info)
        is_stuck = info and info.pending_update_count and info.last_error_date
        vitals.note("receiving", works=bool(info and info.url == url and not is_stuck))


def _secret(bot: Bot, settings: Settings) -> str:
    if settings.webhook_secret:
        return settings.webhook_secret.get_secret_value()
    # Derived, so that it is the same after a restart and need not be stored.
    return hmac.new(bot.token.encode(), b"webhook", "sha256").hexdigest()
