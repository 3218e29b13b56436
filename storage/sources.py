"""A session's sources. A list of them leaves their texts in the database."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlmodel import Session, col, delete, func, select, update

from loop.records import Source
from loop.types import MAX_SOURCES
from storage.tables import ChatSession, StoredSource, Turn


class Entry(NamedTuple):
    id: int
    number: int
    name: str
    characters: int
    after_turn: int


def listed(db: Session, session_id: int) -> list[Entry]:
    columns = [getattr(StoredSource, name) for name in Entry._fields]
    query = select(*columns).filter_by(session_id=session_id).order_by(col(StoredSource.number))
    return [Entry(*row) for row in db.exec(query)]


def listed_for(db: Session, turn: Turn) -> list[Entry]:
    """A request that is answered again has those of the session in which it was first made."""
    first = db.get(Turn, turn.origin_id or turn.id) or turn
    return listed(db, first.session_id)


def add(db: Session, session_id: int, source: Source, at: datetime) -> int:
    """Returns its number. One that the session has already keeps its number, and counts as new."""
    last_turn = db.exec(select(func.max(Turn.id)).filter_by(session_id=session_id)).one()
    return _store(db, session_id, _columns(source, last_turn or 0, at)).number


def put_page(db: Session, turn: Turn, page: Source) -> int | None:
    """Returns its id, or None if the session is full. It replaces an earlier reading."""
    columns = _columns(page, turn.id, turn.created_at)
    earlier = update(StoredSource).filter_by(session_id=turn.session_id, url=page.url)
    if replaced := db.scalars(earlier.values(columns).returning(col(StoredSource.id))).first():
        return replaced
    is_full = len(listed(db, turn.session_id)) >= MAX_SOURCES
    return None if is_full else _store(db, turn.session_id, columns).id


def _columns(source: Source, after_turn: int, at: datetime) -> dict[str, Any]:
    content = source.model_dump(include={"name", "url", "text"})
    return content | {"characters": len(source.text), "after_turn": after_turn, "created_at": at}


def _store(db: Session, session_id: int, columns: dict[str, Any]) -> StoredSource:
    """A new row, or else the one that has the same name and text."""
    alike = {name: columns[name] for name in ("name", "characters", "text")}
    if row := db.exec(select(StoredSource).filter_by(session_id=session_id, **alike)).first():
        row.after_turn, row.created_at = columns["after_turn"], columns["created_at"]
    else:
        row = StoredSource(session_id=session_id, number=_count(db, session_id, 1), **columns)
        db.add(row)
    db.flush()
    return row


def _count(db: Session, session_id: int, more: int) -> int:
    """Use up so many of a session's numbers, and give the last."""
    session = update(ChatSession).filter_by(id=session_id)
    counted = session.values(last_source=ChatSession.last_source + more)
    return db.scalars(counted.returning(col(ChatSession.last_source))).one()


def find(db: Session, source_id: int) -> Source | None:
    row = db.get(StoredSource, source_id)
    return Source(number=row.number, name=row.name, text=row.text, url=row.url) if row else None


def remove(db: Session, entries: Collection[Entry]) -> None:
    db.exec(delete(StoredSource).where(col(StoredSource.id).in_([each.id for each in entries])))


def move(db: Session, session: ChatSession, to_session: int) -> None:
    """Give a session's sources to another, which numbers them on from its own."""
    shift = _count(db, to_session, session.last_source) - session.last_source
    theirs = update(StoredSource).filter_by(session_id=session.id)
    db.exec(theirs.values(session_id=to_session, number=col(StoredSource.number) + shift))
