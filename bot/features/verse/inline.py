"""Inline mode: `@bot` and a poem gives its check, and a word its rhymes. No model, and no chat."""

import re
from dataclasses import dataclass, field, replace

from bot.catalogue import words_for
from bot.core.access import Access, access_of
from bot.core.cards import Card
from bot.core.ports import Address, Contact, Urgency
from bot.core.services import Services
from bot.core.visit import Visit
from bot.features.verse import check, lookups
from loop.types import BadInputError
from storage.tables import Chat

_WORD = re.compile(r"[A-Za-zÀ-ž'’-]+|\w{1,4}")
# The message box of some clients takes no line break in a query.
_LINE_BREAK = re.compile(r" *[/／] *")
LONGEST_QUERY = 256


@dataclass
class _Collector:
    """A channel that keeps what a command shows."""

    cards: list[Card] = field(default_factory=list)

    async def show(
        self,
        address: Address,
        key: str,
        card: Card,
        *,
        urgency: Urgency = Urgency.REPLY,
        reply_to: int | None = None,
    ) -> None:
        self.cards.append(card)


async def look_up(services: Services, contact: Contact, query: str) -> list[Card]:
    """What /rhyme or /check would show. Raises `BadInputError` as they do."""
    access, text = await access_of(services, contact), query.strip()
    if Access.ALLOWED not in access:
        raise BadInputError("inline_private")
    if not text:
        raise BadInputError("inline_usage")
    if len(query) >= LONGEST_QUERY:  # Telegram has cut it, and half a poem would fail its check.
        raise BadInputError("inline_too_long")
    shown, at = _Collector(), contact.address
    chat = Chat(platform=at.platform, external_id=at.chat_id)
    words = words_for(contact.sender.language)
    visit = Visit(replace(services, channel=shown), contact, chat, words, access)
    if _WORD.fullmatch(text):
        await lookups.rhyme(visit, text)
    else:
        await check.run(visit, text if "\n" in text else _LINE_BREAK.sub("\n", text))
    return shown.cards
