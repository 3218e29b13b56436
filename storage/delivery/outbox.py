"""Cards that wait to be sent, and the messages that show those that were.

A `chat_id` here is Telegram's, since strangers are answered too.
"""

from datetime import datetime
from enum import IntEnum
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Index, Row, Text, UniqueConstraint, bindparam, case, text
from sqlmodel import Field, Session, SQLModel, col, delete, func, select, update

from storage.columns import UtcTime, column, emptiable_json, now, owner, serial
from storage.statements import insert_if_absent, run, upsert
from storage.tables import NEVER_REUSE_IDS, Chat

Payload = dict[str, Any]

_DUE = text("rank IS NOT NULL")
_NOTHING_DUE = {"progress": None, "reply": None, "rank": None}


class Rank(IntEnum):
    """The lowest is sent first."""

    REPLY = 0
    FIRST_PROGRESS = 1
    LATER_PROGRESS = 2
    BACKGROUND = 3
    """Statuses and replies alike, so that they are sent in the order in which they were queued."""


class OutboxCard(SQLModel, table=True):
    """A card under its key. `progress` and `reply` are kept only until they are sent."""

    __tablename__ = "outbox"
    __table_args__ = (
        UniqueConstraint("chat_id", "topic_id", "key", name="uq_outbox"),
        Index("ix_outbox_due", "chat_id", "rank", "id", sqlite_where=_DUE, postgresql_where=_DUE),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    chat_id: int = column(BigInteger())
    topic_id: int = column(BigInteger())
    key: str = column(Text())
    progress: Payload | None = emptiable_json()
    reply: Payload | None = emptiable_json()
    reply_to: int | None = column(BigInteger(), nullable=True)
    final: bool = False
    """It has had a reply, so progress no longer replaces it."""
    shown: bool = False
    version: int = 0
    rank: int | None = None
    """None when there is nothing to send."""
    changed_at: datetime | None = column(UtcTime(), nullable=True)


class OutboxMessage(SQLModel, table=True):
    """The message that shows one part of a card, and a digest of what it shows."""

    __tablename__ = "outbox_messages"
    __table_args__ = (Index("ix_outbox_messages_message", "chat_id", "message_id"),)

    card_id: int = owner("outbox.id", primary_key=True)
    part: int = Field(primary_key=True)
    chat_id: int = column(BigInteger())
    message_id: int = column(BigInteger())
    digest: str = column(Text())


_IS_DUE = col(OutboxCard.rank).is_not(None)
_IN_CHAT = col(OutboxCard.chat_id) == bindparam("chat")
_STATE = (
    select(OutboxCard.id, OutboxCard.final, OutboxCard.shown, OutboxCard.rank)
    .where(_IN_CHAT)
    .filter_by(topic_id=bindparam("topic"), key=bindparam("key"))
    .with_for_update()
)
_THE_CARD = update(OutboxCard).filter_by(id=bindparam("card"))
_REPLACE = _THE_CARD.values(
    version=OutboxCard.version + 1, reply_to=func.coalesce(OutboxCard.reply_to, bindparam("target"))
)
_MARK_SHOWN = _THE_CARD.values(
    shown=True,
    rank=case(
        {Rank.FIRST_PROGRESS: Rank.LATER_PROGRESS},
        value=col(OutboxCard.rank),
        else_=col(OutboxCard.rank),
    ),
)
_FINISH = _THE_CARD.filter_by(version=bindparam("as_read")).values(_NOTHING_DUE)
_RANKS = (
    select(OutboxCard.chat_id, func.min(OutboxCard.rank))
    .where(_IS_DUE)
    .group_by(col(OutboxCard.chat_id))
)
_RANKS_IN_CHAT = _RANKS.where(_IN_CHAT)
_NEXT_DUE = (
    select(OutboxCard)
    .where(_IN_CHAT, _IS_DUE)
    .order_by(col(OutboxCard.rank), col(OutboxCard.id))
    .limit(1)
)
_MESSAGES = select(OutboxMessage).filter_by(card_id=bindparam("card"))


class Slot(NamedTuple):
    chat_id: int
    topic_id: int
    key: str


class Due(NamedTuple):
    card: OutboxCard
    messages: dict[int, OutboxMessage]
    """By part."""


def put(
    db: Session,
    slot: Slot,
    payload: Payload,
    *,
    final: bool,
    reply_to: int | None = None,
    background: bool = False,
) -> Rank | None:
    """Replace what waits in a slot. Gives its rank, or None for progress that comes too late."""
    while (card := _state(db, slot)) is None:
        insert_if_absent(db, OutboxCard(**slot._asdict()))
    if final:
        rank, content = Rank.REPLY, {"reply": payload, "final": True}
    elif card.final:
        return None
    else:
        rank = Rank.LATER_PROGRESS if card.shown else Rank.FIRST_PROGRESS
        content = {"progress": payload}
    rank = Rank.BACKGROUND if background else rank
    where = {"card": card.id, "target": reply_to}
    run(db, _REPLACE, where | content | {"rank": rank, "changed_at": now()})
    return rank


def put_preview(db: Session, slot: Slot, payload: Payload, *, first: bool) -> Rank | None:
    """Dropped while the status is unsent: a send can arrive twice, and would leave a draft behind.

    The first words are as pressing as a status. Any reply still goes before them.
    """
    card = _state(db, slot)
    if card is None or card.final or not card.shown:
        return None
    pressing = first or card.rank == Rank.FIRST_PROGRESS
    rank = Rank.FIRST_PROGRESS if pressing else Rank.LATER_PROGRESS
    run(db, _REPLACE, {"card": card.id, "target": None, "progress": payload, "rank": rank})
    return rank


def _state(db: Session, slot: Slot) -> "Row[*tuple[Any, ...]] | None":
    where = {"chat": slot.chat_id, "topic": slot.topic_id, "key": slot.key}
    return run(db, _STATE, where).first()


def ranks(db: Session, chat_id: int | None = None) -> dict[int, Rank]:
    """The best rank in each chat that has something to send."""
    found = run(db, _RANKS if chat_id is None else _RANKS_IN_CHAT, {"chat": chat_id})
    return {chat: Rank(rank) for chat, rank in found}


def next_due(db: Session, chat_id: int) -> Due | None:
    card = db.exec(_NEXT_DUE, params={"chat": chat_id}).first()
    if card is None:
        return None
    messages = db.exec(_MESSAGES, params={"card": card.id}) if card.shown else ()
    return Due(card, {message.part: message for message in messages})


def remember_message(db: Session, message: OutboxMessage) -> None:
    """Unless the chat was erased while the message was on its way."""
    if run(db, _MARK_SHOWN, {"card": message.card_id}).rowcount:
        upsert(db, OutboxMessage, [dict(message)])


def forget_message(db: Session, card_id: int, part: int) -> None:
    db.exec(delete(OutboxMessage).filter_by(card_id=card_id, part=part))


def finish(db: Session, card: OutboxCard) -> None:
    """Let go of a card's text, unless it was replaced since it was read."""
    run(db, _FINISH, {"card": card.id, "as_read": card.version})


def drop_due(db: Session, chat_id: int) -> None:
    db.exec(update(OutboxCard).filter_by(chat_id=chat_id).where(_IS_DUE).values(_NOTHING_DUE))


def slot_of(db: Session, chat_id: int, message_id: int) -> Slot | None:
    """The card that one of the chat's messages shows."""
    query = (
        select(OutboxCard.chat_id, OutboxCard.topic_id, OutboxCard.key)
        .join(OutboxMessage)
        .where(OutboxMessage.chat_id == chat_id, OutboxMessage.message_id == message_id)
    )
    found = db.exec(query).first()
    return Slot(*found) if found else None


def move(db: Session, old_chat_id: int, new_chat_id: int) -> None:
    """Readdress what is unsent. Message ids do not carry over to a supergroup, so the rest goes."""
    query = select(OutboxCard).where(OutboxCard.chat_id == old_chat_id, _IS_DUE)
    for card in db.exec(query.order_by(col(OutboxCard.id)).with_for_update()).all():
        slot = Slot(new_chat_id, card.topic_id, card.key)
        for payload, final in ((card.progress, False), (card.reply, True)):
            if payload:
                put(db, slot, payload, final=final, background=card.rank == Rank.BACKGROUND)
        db.delete(card)
    db.exec(delete(OutboxCard).filter_by(chat_id=old_chat_id).where(~_IS_DUE))


def erase(db: Session, chat_id: int, ending: Payload) -> None:
    """Delete a chat's cards. One that may still show a status stays, to show `ending` instead."""
    is_open = ~col(OutboxCard.final) | (col(OutboxCard.shown) & _IS_DUE)
    db.exec(delete(OutboxCard).filter_by(chat_id=chat_id).where(~is_open))
    ended = {"progress": None, "reply": ending, "final": True, "rank": Rank.REPLY}
    left = update(OutboxCard).filter_by(chat_id=chat_id)
    db.exec(left.values(**ended, version=OutboxCard.version + 1))


def purge(db: Session, before: datetime | None) -> None:
    """Delete sent cards of chats that are not stored, such as strangers', and all old ones."""
    stored = select(Chat.external_id).filter_by(platform="telegram")
    db.exec(delete(OutboxCard).where(~_IS_DUE, col(OutboxCard.chat_id).not_in(stored)))
    if before:
        db.exec(delete(OutboxCard).where(~_IS_DUE, col(OutboxCard.changed_at) < before))
