"""Updates from the moment they arrive until they are handled. A `chat_id` here is Telegram's."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import BigInteger, Text, UniqueConstraint, bindparam
from sqlmodel import Session, SQLModel, col, delete, select, update

from storage.columns import column, created, emptiable_json, serial
from storage.delivery.outbox import Payload
from storage.statements import insert_if_absent, run


class InboxEntry(SQLModel, table=True):
    """An update. Once it is handled only its key stays, to recognise a repeat."""

    __tablename__ = "inbox"
    __table_args__ = (UniqueConstraint("key", name="uq_inbox"),)

    id: int = serial()
    key: str = column(Text())
    chat_id: int | None = column(BigInteger(), nullable=True)
    payload: Payload | None = emptiable_json()
    created_at: datetime = created()
    retries: int = 0
    """How often a later process has begun on it, and not come to an orderly end."""


_UNHANDLED = col(InboxEntry.payload).is_not(None)
_BLANK = update(InboxEntry).values(chat_id=None, payload=None)
_MARK_HANDLED = _BLANK.filter_by(key=bindparam("handled"))


def add(db: Session, entries: Sequence[InboxEntry]) -> set[str]:
    """Store the entries, and give the keys of those that are still to be handled."""
    new = {entry.key for entry in entries if insert_if_absent(db, entry)}
    if repeated := {entry.key for entry in entries} - new:
        again = select(InboxEntry.key).where(col(InboxEntry.key).in_(repeated), _UNHANDLED)
        new.update(db.exec(again))
    return new


def unhandled(db: Session) -> Sequence[InboxEntry]:
    return db.exec(select(InboxEntry).where(_UNHANDLED).order_by(col(InboxEntry.id))).all()


def attempts(db: Session, key: str) -> int:
    """How often the update has been begun. Only retries are stored, which saves a write."""
    return 1 + (db.exec(select(InboxEntry.retries).filter_by(key=key)).first() or 0)


def count_attempt(db: Session, key: str) -> None:
    db.exec(update(InboxEntry).filter_by(key=key).values(retries=InboxEntry.retries + 1))


def reset_retries(db: Session) -> None:
    """Call it at an orderly stop, which shows that no waiting update crashed the process."""
    db.exec(update(InboxEntry).where(_UNHANDLED).values(retries=0))


def mark_handled(db: Session, keys: Collection[str]) -> None:
    run(db, _MARK_HANDLED, [{"handled": key} for key in keys])


def erase(db: Session, chat_id: int) -> None:
    db.exec(_BLANK.filter_by(chat_id=chat_id))


def purge(db: Session, before: datetime) -> None:
    db.exec(delete(InboxEntry).where(~_UNHANDLED, col(InboxEntry.created_at) < before))
