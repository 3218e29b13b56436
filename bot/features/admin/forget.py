"""/forget: after a confirmation, erases all that is stored about the chat."""

from bot.core.cards import bold, button, card_of, plain_card
from bot.core.ending import stop_turns
from bot.core.visit import Visit
from bot.features.admin import housekeeping
from storage import turns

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
        await services.erase_delivery(chat.external_id, plain_card(visit.words("forget.stopped")))
    await housekeeping.erase(services, chat.id)
