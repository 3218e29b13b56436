"""/forget: after a confirmation, erases all that is stored about the chat."""

import asyncio
import logging

from bot.core.cards import bold, button, card_of, plain_card
from bot.core.ending import stop_turns
from bot.core.visit import Visit
from storage import StorageError, erasure, sqlite_file, turns

logger = logging.getLogger(__name__)

_KEEP = "keep"


async def run(visit: Visit, _text: str) -> None:
    words, backups = visit.words, visit.services.backups
    # A chat's id never comes back, so an old button cannot erase what was said after it was used.
    erase = button(words("forget.erase"), "forget", visit.chat.id)
    await visit.show(
        card_of(
            [bold(words("forget.question"))],
            [words("forget.goes")],
            [words("forget.stays")],
            [words("forget.backups", count=backups) if backups else words("forget.other_backups")],
            buttons=[[erase, button(words("forget.keep"), "forget", _KEEP)]],
        )
    )


async def press(visit: Visit, argument: str) -> str | None:
    if argument == _KEEP:
        await visit.replace(plain_card(visit.words("forget.kept")))
        return None
    if argument != str(visit.chat.id):
        return visit.words("forget.used")
    await _erase(visit)
    await visit.replace(plain_card(visit.words("forget.done")))
    return None


async def _erase(visit: Visit) -> None:
    """The chat's row goes last: until then, the button still works after a crash."""
    services, chat = visit.services, visit.chat
    await stop_turns(visit, lambda db: turns.unfinished_of_chat(db, chat.id))
    if services.erase_delivery:
        await services.erase_delivery(chat.external_id)
    had_data = await visit.read(lambda db: erasure.holds_anything(db, chat.id))
    await services.database.transact(lambda db: erasure.erase_chat(db, chat.id))
    # Rewriting the file holds up every chat, so a stranger must not be able to ask for it.
    if had_data and services.database.file:
        try:
            await asyncio.to_thread(sqlite_file.scrub, services.database.file)
        except StorageError as error:
            logger.error("A chat was erased, but the file may hold traces of it: %s", error)
