"""Inline mode: `@bot` and a poem gives its check, and a word its rhymes. It needs no model.

A query is of use for seconds only, so it is neither stored nor repeated.
"""

import asyncio
import logging
import re
from dataclasses import asdict
from functools import partial

from telegram import (
    InlineQuery,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
    MessageEntity,
)

from bot.catalogue import words_for
from bot.core.access import Access, access_of
from bot.core.cards import Card, shortened
from bot.core.ports import Address, Contact
from bot.core.services import Services
from bot.doors.telegram.client import optional
from bot.doors.telegram.render import render
from bot.doors.telegram.update_fields import sender_of
from bot.features.verse.check import check_card
from bot.features.verse.lookups import rhyme_card
from loop.types import BadInputError

logger = logging.getLogger(__name__)

_CACHE_SECONDS = 10
_LONGEST_QUERY = 256
_WORD = re.compile(r"[A-Za-zÀ-ž'’-]+|\w{1,4}")
# The message box of some clients takes no line break in a query.
_LINE_BREAK = re.compile(r" *[/／] *")


async def answer_inline(services: Services, query: InlineQuery) -> None:
    sender = sender_of(query.from_user, is_admin=True)
    address = Address(platform="telegram", chat_id=sender.id)
    contact = Contact(key=query.id, address=address, sender=sender)
    results, hint = [], None
    try:
        results = [_article(await _look_up(services, contact, query.query))]
    except BadInputError as error:
        # It stands above the results, and opens the chat with the bot.
        text = shortened(words_for(sender.language).notice(error.notice), 64)
        hint = InlineQueryResultsButton(text, start_parameter="inline")
    except Exception:
        logger.exception("An inline query could not be answered")
    # Personal, or Telegram would serve an allowed user's answer to strangers.
    answer = partial(query.answer, results, _CACHE_SECONDS, is_personal=True, button=hint)
    await optional("answer an inline query", answer, attempts=1)


async def _look_up(services: Services, contact: Contact, query: str) -> Card:
    """What /rhyme or /check would show. Raises `BadInputError` as they do."""
    words, text = words_for(contact.sender.language), query.strip()
    if Access.ALLOWED not in await access_of(services, contact):
        raise BadInputError("inline_private")
    if not text:
        raise BadInputError("inline_usage")
    if len(query) >= _LONGEST_QUERY:  # Telegram has cut it, and half a poem would fail its check.
        raise BadInputError("inline_too_long")
    if _WORD.fullmatch(text):
        return await asyncio.to_thread(rhyme_card, words, text)
    poem = text if "\n" in text else _LINE_BREAK.sub("\n", text)
    return await asyncio.to_thread(check_card, words, poem)


def _article(card: Card) -> InlineQueryResultArticle:
    part = render(card)[0]
    title, _, rest = part.text.partition("\n")
    entities = [MessageEntity(**asdict(entity)) for entity in part.entities]
    content = InputTextMessageContent(part.text, entities=entities)
    return InlineQueryResultArticle("0", title, content, description=shortened(rest, 120))
