"""Cards whose status may have reached the chat under a message id that was never stored."""

from typing import NamedTuple

from sqlalchemy import JSON, BigInteger
from sqlmodel import Session, SQLModel, and_, col, delete, func, select, update

from storage.columns import column, owner
from storage.delivery.outbox import OutboxCard, OutboxMessage
from storage.statements import insert_if_absent
from storage.tables import Chat, Receipt

# No index finds a message id across chats, so only those from about the same time are consulted.
_NEARBY_CARDS = 500
_LATEST_RECEIPTS = 1000

_FIRST_PART = and_(col(OutboxMessage.card_id) == OutboxCard.id, col(OutboxMessage.part) == 0)


class Doubt(SQLModel, table=True):
    __tablename__ = "doubts"

    card_id: int = owner("outbox.id", primary_key=True)
    after_id: int = column(BigInteger())
    """The newest message of the chat that the outbox knew of at the first doubtful send, or 0."""
    probed: list[int] = column(JSON(), default_factory=list)
    """Each id is added before its probe, so the last may still wear the probe's button."""


class KnownMessage(NamedTuple):
    """One that shows a card, or that a card answers."""

    card_id: int
    chat_id: int
    message_id: int


class Received(NamedTuple):
    """The receipt of an update."""

    chat_id: int
    key: str
    result: object


class Gap(NamedTuple):
    """The ids between which a card's strays lie, and what is on record around them."""

    card_id: int
    card_key: str
    chat_id: int
    after_id: int
    before_id: int
    probed: list[int]
    known: list[KnownMessage]
    """All of this chat's messages in the gap, and those of any chat from about the same time."""
    received: list[Received]


def add(db: Session, card_id: int) -> None:
    """Call it before anything later is recorded in the chat. An earlier doubt stays as it is."""
    locked = select(OutboxCard.chat_id, OutboxCard.reply_to).filter_by(id=card_id).with_for_update()
    if card := db.exec(locked).first():
        chat_id, reply_to = card
        newest = select(func.max(OutboxMessage.message_id)).where(OutboxMessage.chat_id == chat_id)
        after_id = max(db.exec(newest).one() or 0, reply_to or 0)
        insert_if_absent(db, Doubt(card_id=card_id, after_id=after_id))


def after_restart(db: Session) -> dict[int, bool]:
    """Doubt each unsent status. Gives every card in doubt, and whether it has been sent since."""
    cards = select(OutboxCard.id, OutboxMessage.message_id).outerjoin(OutboxMessage, _FIRST_PART)
    unsent = cards.where(
        col(OutboxCard.rank).is_not(None),
        col(OutboxCard.progress).is_not(None),
        col(OutboxMessage.message_id).is_(None),
    )
    for card_id, _ in db.exec(unsent).all():
        add(db, card_id)
    doubted = cards.where(col(OutboxCard.id).in_(select(Doubt.card_id)))
    return {card_id: message_id is not None for card_id, message_id in db.exec(doubted)}


def gap_of(db: Session, card_id: int) -> Gap | None:
    """None where the card is not in doubt, or no message shows it."""
    query = (
        select(Doubt, OutboxCard.key, OutboxCard.chat_id, OutboxMessage.message_id)
        .join(OutboxCard, col(OutboxCard.id) == Doubt.card_id)
        .join(OutboxMessage, _FIRST_PART)
        .where(Doubt.card_id == card_id)
    )
    if (found := db.exec(query).first()) is None:
        return None
    doubt, key, chat_id, before_id = found
    known, received = _known(db, doubt, chat_id), _received(db, chat_id)
    return Gap(card_id, key, chat_id, doubt.after_id, before_id, doubt.probed, known, received)


def _known(db: Session, doubt: Doubt, chat_id: int) -> list[KnownMessage]:
    nearby = doubt.card_id - _NEARBY_CARDS, doubt.card_id + _NEARBY_CARDS
    ours = select(OutboxMessage.card_id, OutboxMessage.chat_id, OutboxMessage.message_id)
    answered = select(OutboxCard.id, OutboxCard.chat_id, OutboxCard.reply_to)
    in_gap = ours.where(OutboxMessage.chat_id == chat_id, OutboxMessage.message_id > doubt.after_id)
    rows = [
        *db.exec(in_gap),
        *db.exec(ours.where(col(OutboxMessage.card_id).between(*nearby))),
        *db.exec(answered.where(col(OutboxCard.id).between(*nearby))),
    ]
    return [KnownMessage(card, chat, message) for card, chat, message in rows if message]


def _received(db: Session, chat_id: int) -> list[Received]:
    latest = (
        select(Chat.external_id, Receipt.key, Receipt.result)
        .join(Chat, col(Chat.id) == Receipt.chat_id)
        .where(Chat.platform == "telegram")
        .order_by(col(Receipt.created_at).desc())
        .limit(_LATEST_RECEIPTS)
    )
    rows = [*db.exec(latest), *db.exec(latest.where(Chat.external_id == chat_id))]
    return [Received(*row) for row in rows]


def note_probes(db: Session, card_id: int, probed: list[int]) -> bool:
    """False where the doubt has been erased meanwhile, and with it the chat's records."""
    return bool(db.exec(update(Doubt).filter_by(card_id=card_id).values(probed=probed)).rowcount)


def remove(db: Session, card_id: int) -> None:
    db.exec(delete(Doubt).filter_by(card_id=card_id))


def count(db: Session) -> int:
    return db.exec(select(func.count()).select_from(Doubt)).one()
