"""Requests that are made every day."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, delete, select, update

from storage.tables import Chat, Daily


def in_topic(db: Session, chat_id: int, topic_id: int) -> Sequence[Daily]:
    query = select(Daily).filter_by(chat_id=chat_id, topic_id=topic_id)
    return db.exec(query.order_by(col(Daily.id))).all()


def remove(db: Session, chat_id: int, daily_id: int) -> bool:
    """False unless it is this chat's: ids come back in buttons, which can be forged."""
    return db.exec(delete(Daily).filter_by(chat_id=chat_id, id=daily_id)).rowcount > 0


def remove_in_topic(db: Session, external_id: int, topic_id: int) -> None:
    chat = select(Chat.id).filter_by(platform="telegram", external_id=external_id)
    db.exec(delete(Daily).where(col(Daily.chat_id).in_(chat)).filter_by(topic_id=topic_id))


def due(db: Session, now: datetime) -> Sequence[tuple[Daily, Chat]]:
    query = select(Daily, Chat).join(Chat).where(Daily.next_at <= now)
    return db.exec(query.order_by(col(Daily.next_at), col(Daily.id))).all()


def reschedule(db: Session, daily_id: int, until: datetime) -> None:
    db.exec(update(Daily).filter_by(id=daily_id).values(next_at=until))
