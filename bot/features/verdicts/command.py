"""/verdicts: finds the turn that is meant and shows a page of it, or lists the session's turns."""

import asyncio

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Block, Card, bold, button, card_of, in_rows, italic, shortened
from bot.core.ending import why_no_answer
from bot.core.footer import verdict_line
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.grading.grade_kind import GradeKind, title_of
from bot.features.verdicts.pages import ALL, PIECE, STORY, TurnReport, verdicts_card
from loop.records import Intent
from loop.types import BadInputError
from storage import outcomes, pieces, turns
from storage.tables import Turn

_ALL_WORDS = {ALL, "全部"}
_PER_PAGE = 10


async def run(visit: Visit, text: str) -> None:
    def latest(db: Session) -> Turn | None:
        """One that is still in line has nothing to show, and serves only if it is all there is."""
        where = (db, visit.chat.id, visit.topic_id)
        return turns.latest_begun(*where) or turns.latest(*where)

    turn = await visit.quoted_turn() or await visit.read(latest)
    if turn is None:
        await visit.say("verdicts.none_yet")
    elif text.lower() in _ALL_WORDS:
        await visit.show(await _card(visit, turn, ALL))
    else:
        await visit.show(await _card(visit, await _numbered(visit, turn, text) if text else turn))


async def press(visit: Visit, argument: str) -> None:
    turn_id, section, page, *_ = *argument.split(":"), "", ""
    card = await _card(visit, await visit.turn(turn_id), section, number_in(page) or 0)
    # Without a section, it is the button under a card that must stay.
    await (visit.replace if section else visit.show)(card)


async def _numbered(visit: Visit, beside: Turn, typed: str) -> Turn:
    """The turn with that number in the same session."""
    ids = await visit.read(lambda db: turns.ids_in(db, beside.session_id))
    number = number_in(typed)
    if not number or number > len(ids):
        raise BadInputError("verdicts_usage", count=len(ids))
    return await visit.turn(str(ids[number - 1]))


async def _card(visit: Visit, turn: Turn, section: str = STORY, page: int = 0) -> Card:
    if section == ALL:
        return await visit.read(lambda db: _turn_list_card(db, visit.words, turn))

    def read(db: Session) -> TurnReport:
        older = turns.latest(db, turn.chat_id, turn.topic_id, before=turn.id)
        newer = turns.following(db, turn)
        revised = turns.find(db, turn.chat_id, turn.input.get("revises", 0))
        is_talk = turn.brief is None or turn.brief.intent is Intent.CHAT
        return TurnReport(
            turn_id=turn.id,
            request=_title(turn),
            outcome=outcomes.outcome_of(db, turn),
            why_no_answer=why_no_answer(visit.words, turn),
            started_from=outcomes.outcome_of(db, revised).best if revised else None,
            older=older.id if older else None,
            newer=newer.id if newer else None,
            graded=turn.kind == GradeKind.name,
            piece=None if is_talk and section != PIECE else pieces.after(db, turn),
        )

    report = await visit.read(read)
    # Comparing two long drafts would hold up every other chat.
    return await asyncio.to_thread(verdicts_card, visit.words, report, section, page)


def _turn_list_card(db: Session, words: Words, turn: Turn) -> Card:
    """The page of its session's turns that holds `turn`. The latest page is a full one."""
    ids = turns.ids_in(db, turn.session_id)
    end = len(ids) - ids[::-1].index(turn.id) // _PER_PAGE * _PER_PAGE
    first = max(end - _PER_PAGE, 0)
    shown = dict(enumerate(ids[first:end], first + 1))
    numbers = [button(str(number), "verdicts", each, STORY) for number, each in shown.items()]
    turning = [
        button(words(key), "verdicts", ids[to], ALL)
        for key, to in {"button.older": first - 1, "button.newer": end}.items()
        if 0 <= to < len(ids)
    ]
    return card_of(
        [bold(words("verdicts.all", count=len(ids)))],
        *(_entry(db, words, number, db.get_one(Turn, each)) for number, each in shown.items()),
        buttons=[*in_rows(numbers, _PER_PAGE // 2), turning],
    )


def _title(turn: Turn) -> str:
    return title_of(turn) if turn.kind == GradeKind.name else turn.request


def _entry(db: Session, words: Words, number: int, turn: Turn) -> Block:
    outcome = outcomes.outcome_of(db, turn)
    ending = why_no_answer(words, turn) or (verdict_line(words, outcome) if outcome.best else "")
    return [
        f"{number}. {shortened(_title(turn), 40)}",
        italic(ending and f"\n{shortened(ending, 70)}"),
    ]
