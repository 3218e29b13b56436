"""Deletes a chat, and what has grown old. Foreign keys take along whatever belongs to a row."""

from datetime import datetime

from sqlalchemy import Text, column, inspect, table
from sqlmodel import Session, col, delete, false, select, update

from storage import chats
from storage.statements import dialect_of
from storage.tables import Chat, ChatSession, Receipt, StoredSource, Turn, WaitingPhoto


def holds_anything(db: Session, chat_id: int) -> bool:
    """Whether any table has a row of this chat's."""
    rows = (select(owner).where(owner == chat_id).limit(1) for owner in chats.owner_columns())
    return any(db.exec(each).first() for each in rows)


def erase_turns(db: Session, chat_id: int, most: int) -> int:
    """Delete up to `most` of a chat's turns, and say how many there were."""
    some = select(Turn.id).filter_by(chat_id=chat_id).limit(most)
    return db.exec(delete(Turn).where(col(Turn.id).in_(some))).rowcount


def erase_chat(db: Session, chat_id: int) -> None:
    db.exec(delete(Chat).filter_by(id=chat_id))


def purge_turns(db: Session, before: datetime, most: int) -> int:
    """Delete up to `most` turns that ended before then, and say how many there were.

    A summary of any of them goes too, and is made again from the turns that are left.
    """
    old = select(Turn.id).where(col(Turn.finished_at) < before).limit(most)
    of_old = select(Turn.session_id).where(col(Turn.finished_at) < before)
    covers_old = col(ChatSession.summarised_to) > 0, col(ChatSession.id).in_(of_old)
    db.exec(update(ChatSession).where(*covers_old).values(summary="", summarised_to=0))
    return db.exec(delete(Turn).where(col(Turn.id).in_(old))).rowcount


def purge_sources(db: Session, before: datetime, most: int) -> int:
    """As `purge_turns`, for sources and for photos that never got their request."""
    db.exec(delete(WaitingPhoto).where(col(WaitingPhoto.created_at) < before))
    old = select(StoredSource.id).where(col(StoredSource.created_at) < before).limit(most)
    return db.exec(delete(StoredSource).where(col(StoredSource.id).in_(old))).rowcount


def is_quiet(db: Session, since: datetime) -> bool:
    """Whether no turn is open, or has ended since then."""
    recent = col(Turn.finished_at).is_(None) | (col(Turn.finished_at) > since)
    return db.exec(select(Turn.id).where(recent).limit(1)).first() is None


def purge_empty_sessions(db: Session) -> None:
    has_turns = select(Turn.id).where(Turn.session_id == ChatSession.id).exists()
    db.exec(delete(ChatSession).where(col(ChatSession.active) == false(), ~has_turns))


def purge_receipts(db: Session, before: datetime) -> None:
    db.exec(delete(Receipt).where(col(Receipt.created_at) < before))


def purge_dbos_records(db: Session) -> None:
    """Delete the texts that DBOS recorded in a database made before migration 0008.

    Its tables stay, because another program may share them.
    """
    schema = None if dialect_of(db) == "sqlite" else "dbos"
    there = inspect(db.connection()).get_table_names(schema)
    for name in ("operation_outputs", "workflow_input", "workflow_output", "workflow_status"):
        if name in there:
            key = column("workflow_uuid", Text())
            db.exec(delete(table(name, key, schema=schema)).where(key.like("turn-" + "_" * 19)))
