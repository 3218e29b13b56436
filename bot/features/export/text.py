"""/copy and /export docx: a piece's text with nothing around it."""

import asyncio

from sqlmodel import Session

from bot.core.cards import card_of, markdown
from bot.core.visit import Visit
from bot.features.chat.answer_card import word_card
from bot.features.chat.pieces import version_in
from loop.records import Version
from loop.types import BadInputError
from storage import pieces, turns
from storage.tables import Turn


async def copy(visit: Visit, _text: str) -> None:
    await _send_body(visit, await visit.quoted_turn())


async def press_copy(visit: Visit, turn_id: str) -> None:
    await _send_body(visit, await visit.turn(turn_id))


async def _send_body(visit: Visit, turn: Turn | None) -> None:
    version = await _meant(visit, turn)
    await visit.show(card_of([markdown(await asyncio.to_thread(lambda: version.body))]))


async def send_word_file(visit: Visit, turn: Turn | None) -> None:
    await visit.show(await asyncio.to_thread(word_card, visit.words, await _meant(visit, turn)))


async def _meant(visit: Visit, turn: Turn | None) -> Version:
    """That turn's text; else the piece in hand; else the latest reply."""

    def find(db: Session) -> Version | None:
        if turn:
            return version_in(db, turn)
        if held := pieces.in_hand(db, visit.chat.id, visit.topic_id):
            return held[1].current
        latest = turns.latest_with_result(db, visit.chat.id, visit.topic_id)
        return version_in(db, latest) if latest else None

    version = await visit.read(find)
    if version is None:
        raise BadInputError("no_text")
    return version
