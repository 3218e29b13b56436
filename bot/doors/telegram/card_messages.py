"""Brings a chat's messages into line with a card, by one call to Telegram at a time."""

import logging
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InputMediaDocument,
    LinkPreviewOptions,
    MessageEntity,
    ReplyParameters,
)
from telegram.error import BadRequest, InvalidToken

from bot.core.cards import Button, Card, File, Span
from bot.core.ports import is_picture
from bot.doors.telegram.client import is_unsupported
from bot.doors.telegram.render import Part, render
from storage.delivery.outbox import Due, OutboxCard

logger = logging.getLogger(__name__)

# A preview would have Telegram fetch whatever address a model chose to write.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_CANNOT_EDIT = ("to edit not found", "can't be edited", "no text in the message", "message_id_inv")


@dataclass(frozen=True)
class Content:
    """What one message shows."""

    part: Part
    buttons: tuple[tuple[Button, ...], ...] = ()
    file: File | None = None

    @property
    def digest(self) -> str:
        return blake2b(repr(self).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Change:
    """Send a message (it has no id yet), edit one, or delete one (it has no content)."""

    part: int
    message_id: int | None
    content: Content | None
    completes_card: bool


@lru_cache(maxsize=64)
def _rendered(spans: tuple[Span, ...], has_file: bool) -> tuple[Part, ...]:
    """Kept, since each part of a long card is one delivery. A file is too large to keep."""
    return render(Card(spans=spans, file=File(name="file", content=b"") if has_file else None))


def contents(card: Card) -> list[Content]:
    """The file goes with the first part, and the buttons under the last."""
    parts = _rendered(card.spans, bool(card.file)) or ((Part(""),) if card.file else ())
    return [
        Content(
            part, card.buttons if index == len(parts) else (), card.file if index == 1 else None
        )
        for index, part in enumerate(parts, 1)
    ]


def next_change(due: Due) -> Change | None:
    """None when the chat already shows the card."""
    card = due.card
    if card.reply and card.progress and not card.shown:
        # A send that fails may have arrived, and only an edit is safe to repeat. So the status
        # goes first, even when it is out of date: at worst that is doubled, and never the reply.
        status = contents(Card.model_validate(card.progress))[0]
        return Change(0, None, status, completes_card=False)
    latest = Card.model_validate(card.reply or card.progress)
    wanted = dict(enumerate(contents(latest)))
    if latest.preview:
        if not due.messages:  # It was deleted, or the server cannot edit.
            return None
        wanted = {0: replace(wanted[0], buttons=latest.buttons)}
    needed = {part: content.digest for part, content in wanted.items()}
    shown = {part: message.digest for part, message in due.messages.items()}
    stale = [part for part in sorted(needed | shown) if needed.get(part) != shown.get(part)]
    if not stale:
        return None
    message = due.messages.get(part := stale[0])
    return Change(part, message.message_id if message else None, wanted.get(part), len(stale) == 1)


async def carry_out(bot: Bot, card: OutboxCard, change: Change) -> int | None:
    """The id of the message that now shows the part, or None where there is no longer one."""
    if change.content is None:
        await _delete(bot, card.chat_id, change.message_id or 0)
        return None
    try:
        return await _write(bot, card, change, change.content)
    except BadRequest as error:
        if not change.content.part.entities:
            raise
        logger.warning("Telegram refused a message (%s); sending it unformatted", error)
        plain = replace(change.content, part=Part(change.content.part.text))
        return await _write(bot, card, change, plain)


async def _write(bot: Bot, card: OutboxCard, change: Change, content: Content) -> int | None:
    if change.message_id is None:
        return await _send(bot, card, content, card.reply_to if change.part == 0 else None)
    try:
        await _edit(bot, card.chat_id, change.message_id, content)
    except BadRequest as error:
        reason = error.message.lower()
        if any(sign in reason for sign in _CANNOT_EDIT):
            return None
        if "not modified" not in reason:
            raise
    except InvalidToken as error:
        if is_unsupported(error):
            return None
        raise
    return change.message_id


async def _send(bot: Bot, card: OutboxCard, content: Content, reply_to: int | None) -> int:
    details: dict[str, Any] = {
        "chat_id": card.chat_id,
        "message_thread_id": card.topic_id or None,
        "reply_markup": _keyboard(content),
        "reply_parameters": reply_to
        and ReplyParameters(reply_to, allow_sending_without_reply=True),
    }
    if file := content.file:
        details |= _caption(content)
        if is_picture(file):
            try:
                return (await bot.send_photo(photo=file.content, **details)).message_id
            except (BadRequest, InvalidToken) as error:  # It is too tall, or the server cannot.
                logger.info("A picture goes as a document: %s", error)
        sent = await bot.send_document(document=file.content, filename=file.name, **details)
    else:
        sent = await bot.send_message(**_text(content), **details)
    return sent.message_id


async def _edit(bot: Bot, chat_id: int, message_id: int, content: Content) -> None:
    keyboard = _keyboard(content)
    if file := content.file:
        media = InputMediaDocument(file.content, filename=file.name, **_caption(content))
        await bot.edit_message_media(media, chat_id, message_id, reply_markup=keyboard)
    else:
        await bot.edit_message_text(
            chat_id=chat_id, message_id=message_id, reply_markup=keyboard, **_text(content)
        )


async def _delete(bot: Bot, chat_id: int, message_id: int) -> None:
    try:
        await bot.delete_message(chat_id, message_id)
    except (BadRequest, InvalidToken) as error:  # It is gone or too old, or the server cannot.
        logger.info("A surplus message was not deleted: %s", error)


def _text(content: Content) -> dict[str, Any]:
    text = content.part.text
    return {"text": text, "entities": _entities(content), "link_preview_options": _NO_PREVIEW}


def _caption(content: Content) -> dict[str, Any]:
    return {"caption": content.part.text or None, "caption_entities": _entities(content)}


def _entities(content: Content) -> list[MessageEntity] | None:
    return [MessageEntity(**asdict(entity)) for entity in content.part.entities] or None


def _keyboard(content: Content) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(button.label, callback_data=button.data) for button in row]
        for row in content.buttons
        if row
    ]
    return InlineKeyboardMarkup(rows) if rows else None
