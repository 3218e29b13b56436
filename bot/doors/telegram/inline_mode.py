"""Answers inline queries. One is of use for seconds only, so it is neither stored nor repeated."""

import logging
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
from bot.core.cards import Card, shortened
from bot.core.ports import Address, Contact
from bot.core.services import Services
from bot.doors.telegram.client import optional
from bot.doors.telegram.render import render
from bot.doors.telegram.update_fields import sender_of
from bot.features.verse.inline import look_up
from loop.types import BadInputError

logger = logging.getLogger(__name__)

_CACHE_SECONDS = 10


async def answer_inline(services: Services, query: InlineQuery) -> None:
    sender = sender_of(query.from_user, is_admin=True)
    address = Address(platform="telegram", chat_id=sender.id)
    contact = Contact(key=query.id, address=address, sender=sender)
    cards: list[Card] = []
    hint = None
    try:
        cards = await look_up(services, contact, query.query)
    except BadInputError as error:
        # It stands above the results, and opens the chat with the bot.
        text = shortened(words_for(sender.language).notice(error.notice), 64)
        hint = InlineQueryResultsButton(text, start_parameter="inline")
    except Exception:
        logger.exception("An inline query could not be answered")
    results = [_article(str(number), card) for number, card in enumerate(cards)]
    # Personal, or Telegram would serve an allowed user's answer to strangers.
    answer = partial(query.answer, results, _CACHE_SECONDS, is_personal=True, button=hint)
    await optional("answer an inline query", answer, attempts=1)


def _article(name: str, card: Card) -> InlineQueryResultArticle:
    part = render(card)[0]
    title, _, rest = part.text.partition("\n")
    entities = [MessageEntity(**asdict(entity)) for entity in part.entities]
    content = InputTextMessageContent(part.text, entities=entities)
    return InlineQueryResultArticle(name, title, content, description=shortened(rest, 120))
