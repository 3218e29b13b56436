"""/verdicts: how a turn came to its reply, a page at a time."""

import asyncio

from sqlmodel import Session

from bot.core.cards import Card
from bot.core.ending import why_no_answer
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.grading.turn_kinds import GradeKind, title_of
from bot.features.verdicts.pages import Report, verdicts_card
from storage import outcomes, turns
from storage.tables import Turn


async def run(visit: Visit, _text: str) -> None:
    def latest(db: Session) -> Turn | None:
        """One that is still in line has nothing to show, and serves only if it is all there is."""
        where = (db, visit.chat.id, visit.topic_id)
        return turns.latest_begun(*where) or turns.latest(*where)

    turn = await visit.quoted_turn() or await visit.read(latest)
    if turn is None:
        await visit.say("verdicts.none_yet")
    else:
        await visit.show(await _card(visit, turn))


async def press(visit: Visit, argument: str) -> None:
    turn_id, *place = argument.split(":")
    turn = await visit.turn(turn_id)
    if place:
        await visit.replace(await _card(visit, turn, *(number_in(n) or 0 for n in place[:2])))
    else:  # The button under a reply, which must stay.
        await visit.show(await _card(visit, turn))


async def _card(visit: Visit, turn: Turn, section: int = 0, page: int = 0) -> Card:
    graded = turn.kind == GradeKind.name

    def read(db: Session) -> Report:
        older = turns.latest(db, turn.chat_id, turn.topic_id, before=turn.id)
        newer = turns.following(db, turn)
        revised = turns.find(db, turn.chat_id, turn.input.get("revises", 0))
        return Report(
            turn_id=turn.id,
            request=title_of(turn) if graded else turn.request,
            outcome=outcomes.outcome_of(db, turn),
            why_no_answer=why_no_answer(visit.words, turn),
            started_from=(revised.reply or revised.request) if revised else None,
            older=older.id if older else None,
            newer=newer.id if newer else None,
            graded=graded,
        )

    report = await visit.read(read)
    # Comparing two long drafts would hold up every other chat.
    return await asyncio.to_thread(verdicts_card, visit.words, report, section, page)
