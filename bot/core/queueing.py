"""Stores a turn, shows its status card, and hands it to whatever runs turns."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlmodel import Session

from bot.core import budget, keys
from bot.core.cards import plain_card
from bot.core.ports import Urgency
from bot.core.progress import queued_card
from bot.core.visit import Visit
from loop.types import BadInputError, Frozen
from storage import chats, receipts, turns
from storage.tables import Lane, Turn, TurnState

_MOST_IN_BACKGROUND = 1000


@dataclass(frozen=True)
class Order:
    """A turn that is to be queued."""

    kind: str
    request: str
    input: Frozen | None = None
    """Stored as JSON for the kind to read back. Left out, that of `again` serves."""
    again: Turn | None = None
    """The turn whose request this one answers again, and whose place in the history it takes."""
    follows: bool = False
    """It is a further text of one file, which the queue's limit has already let in."""
    lane: Lane = Lane.ORDINARY
    also_store: Callable[[Session, Turn], None] | None = None
    """Stores what else belongs to the turn, in the same transaction."""


async def queue_turn(visit: Visit, order: Order) -> None:
    def store(db: Session) -> tuple[Turn | None, int]:
        chat_id, key = visit.chat.id, visit.contact.key
        turn_id = receipts.once(db, chat_id, key, lambda db: _store(db, visit, order))
        turn = turns.find(db, chat_id, turn_id)
        return turn, len(turns.ahead_of(db, turn)) if turn else 0

    turn, ahead = await visit.services.database.transact(store)
    if turn is None or turn.finished_at:  # The message was handed over again, and has its answer.
        return
    services, address = visit.services, visit.contact.address
    await _mention_small_judge(visit)
    if turn.state is TurnState.WAITING:
        card = queued_card(visit.words, turn.id, ahead)
        card = card.model_copy(update={"background": services.is_one_of_many(turn)})
        await services.channel.show(
            address, keys.turn_key(turn.id), card, urgency=Urgency.PROGRESS, reply_to=turn.reply_to
        )
    await services.turns.submit(turn.id)


def _store(db: Session, visit: Visit, order: Order) -> int:
    turn = Turn(
        chat_id=visit.chat.id,
        session_id=chats.open_session(db, visit.chat.id, visit.topic_id).id,
        topic_id=visit.topic_id,
        kind=order.kind,
        request=order.request,
        lane=order.lane,
        sender_id=visit.contact.sender.id,
        username=visit.contact.sender.username,
        reply_to=visit.reply_to,
        language=visit.words.language,
        created_at=visit.services.now(),
    )
    # An edit replaces the whole request, so it is followed only where that is the message's words.
    if (sent := visit.message) and not sent.is_joined and sent.text.strip() == order.request:
        turn.message_id = sent.message_id
    if order.again:
        turn.message_id = order.again.message_id
        turn.origin_id, turn.input = order.again.origin_id or order.again.id, order.again.input
        queue = turns.unfinished_in(db, visit.chat.id, visit.topic_id)
        if any(turn.origin_id in (each.id, each.origin_id) for each in queue):
            raise BadInputError("already_working")  # A double tap must not be paid for twice.
    if not order.follows:
        _refuse_beyond_limits(db, visit, order.lane)
    if order.input:
        turn.input = order.input.model_dump(mode="json", exclude_defaults=True)
    db.add(turn)
    db.flush()
    if order.also_store:
        order.also_store(db, turn)
    return turn.id


def _refuse_beyond_limits(db: Session, visit: Visit, lane: Lane) -> None:
    limits = visit.services.limits
    if notice := budget.exhausted(db, visit.services, visit.contact.sender):
        raise BadInputError.of(notice)
    waiting = [each is Lane.BACKGROUND for each in turns.lanes_in_chat(db, visit.chat.id)]
    most = _MOST_IN_BACKGROUND if lane is Lane.BACKGROUND else limits.max_queue
    if 0 < most <= waiting.count(lane is Lane.BACKGROUND):
        raise BadInputError("queue_full", most=most)
    if not waiting and 0 < limits.max_active_chats <= turns.count_busy_chats(db):
        raise BadInputError("too_busy")


async def _mention_small_judge(visit: Visit) -> None:
    services = visit.services
    if services.small_judge and not visit.chat.told_of_small_model:
        await visit.show(plain_card(visit.words("chat.small_judge")), part="small")
        await services.database.transact(
            lambda db: chats.change(db, visit.chat.id, told_of_small_model=True)
        )
