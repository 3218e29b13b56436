"""A session's history: its recent turns word for word, and a summary of those before them."""

import logging
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card, card_of, italic
from bot.core.turn_kind import Run
from loop import ModelError, Prompts
from loop.model import Message, tokens_in
from loop.records import Outcome
from storage import outcomes, sessions, turns
from storage.tables import ChatSession, Turn

logger = logging.getLogger(__name__)

MOST_TURNS = 100
"""However short they are, no more are given word for word."""
_OVERDRAFT = 2
"""Turns that wait for a summary, as after one has failed, may fill this many budgets."""
_BUDGETS_AT_A_TIME = 4
"""A longer backlog is summarised over several turns, since the chat's next turn waits for it."""
_LEAST_TOKENS = 500


class History(NamedTuple):
    messages: tuple[Message, ...]
    left_out: int = 0
    """Turns that are neither among the messages nor in their summary."""


def history_of(
    db: Session, turn: Turn, earlier: list[Turn], history_tokens: int, prompts: Prompts
) -> History:
    if not (earlier and history_tokens):
        return History(tuple(_quoting(turn)))
    first = turns.find(db, turn.chat_id, turn.origin_id or 0) or turn
    session = db.get_one(ChatSession, first.session_id)
    # A past turn is recalled without a summary that was made of it and of later ones.
    covered = session.summarised_to if session.summarised_to < turn.id else 0
    recent = [*(each for each in earlier[:-1] if each.id > covered), earlier[-1]]
    shown = _latest(recent, _OVERDRAFT * _budget(session, history_tokens), MOST_TURNS)
    note = prompts.render("summary_note.md", summary=session.summary)
    opening = [Message(role="system", content=note)] if covered else []
    waiting = turns.requests_between(db, session.id, covered, first.id)
    return History(
        (*opening, *_messages(shown), *_quoting(turn)),
        len(waiting - {each.origin_id or each.id for each in shown}),
    )


def with_what_was_left_out(card: Card, words: Words, outcome: Outcome, left_out: int) -> Card:
    """`left_out` is what the loop was never given. A model with a small context may drop more."""
    count = left_out + max((call.left_out for call in outcome.calls), default=0)
    if not count:
        return card
    note = [italic(words("memory.left_out", count=count))]
    return card.model_copy(update={"spans": card_of(card.spans, note).spans})


async def summarise(run: Run, turn_id: int, history_tokens: int) -> None:
    """Once the history outgrows its budget, fold its older half into the summary."""
    due = await run.database.read(lambda db: _due(db, turn_id, history_tokens))
    if due is None:
        return
    session, folded, budget = due
    if budget < _budget(session, history_tokens):
        await run.database.transact(lambda db: sessions.limit_history(db, session.id, budget))
    if not folded:
        return
    try:
        summary = await run.loop.summarise(
            _messages(folded), session.summary, room=budget, on_event=run.on_event
        )
    except ModelError as error:
        logger.warning("The summary is left to the next turn: %s", error.failure.kind)
        return
    await run.database.transact(lambda db: sessions.keep_summary(db, session, summary, folded))


def _due(
    db: Session, turn_id: int, history_tokens: int
) -> tuple[ChatSession, list[Turn], int] | None:
    """The turn's session, the turns to fold into its summary, and its budget from now on."""
    turn = db.get(Turn, turn_id)
    if turn is None or not history_tokens:
        return None
    session = db.get_one(ChatSession, turn.session_id)
    waiting = turns.answered_after(db, session.id, session.summarised_to, 4 * MOST_TURNS)
    tokens, budget = tokens_in(_messages(waiting)), _budget(session, history_tokens)
    if any(call.left_out for call in outcomes.calls_of(db, turn_id)):
        budget = min(budget, max(min(tokens, budget) // 2, _LEAST_TOKENS))
    if not waiting or (tokens <= budget and len(waiting) < MOST_TURNS):
        return None
    older = waiting[: -len(_latest(waiting, budget // 2, MOST_TURNS // 2))]
    return session, _latest(older[::-1], _BUDGETS_AT_A_TIME * budget, len(older))[::-1], budget


def _budget(session: ChatSession, history_tokens: int) -> int:
    return min(history_tokens, session.history_tokens or history_tokens)


def _latest(among: list[Turn], tokens: int, most: int) -> list[Turn]:
    """As many as fit, and always the last: "make it shorter" means nothing without it."""
    kept: list[Turn] = []
    for each in reversed(among[-most:]):
        tokens -= tokens_in(_messages([each]))
        if kept and tokens < 0:
            break
        kept.append(each)
    return kept[::-1]


def _messages(answered: Sequence[Turn]) -> list[Message]:
    messages: list[Message] = []
    for turn in answered:
        asked = "\n\n".join([*(quote.content for quote in _quoting(turn)), turn.request])
        messages += (
            Message(role="user", content=asked),
            Message(role="assistant", content=turn.reply),
        )
    return messages


def _quoting(turn: Turn) -> list[Message]:
    """Kept apart from the request, so that limits or a rubric in it are not taken as the user's."""
    quote = turn.input.get("quote")
    return [Message(role="user", content=indent(quote, "> ", lambda _: True))] if quote else []
