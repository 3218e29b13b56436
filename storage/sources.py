"""A session's sources. A list of them leaves their texts in the database."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlmodel import Session, col, delete, func, select, update

from loop.records import Source
from loop.types import MAX_SOURCES
from storage.columns import storable
from storage.tables import StoredSource, Turn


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


def add(db: Session, session_id: int, source: Source, at: datetime) -> int:
    """Returns its number. One that the session has already keeps its number, and counts as new."""
    last_turn = db.exec(select(func.max(Turn.id)).filter_by(session_id=session_id)).one()
    now: dict[str, Any] = {"after_turn": last_turn or 0, "created_at": at}
    held, name, text = listed(db, session_id), storable(source.name), storable(source.text)
    for each in held:
        alike = (each.name, each.characters) == (name, len(text))
        if alike and (same := find(db, each.id)) and same.text == text:
            db.exec(update(StoredSource).filter_by(id=each.id).values(now))
            return each.number
    number = held[-1].number + 1 if held else 1
    db.add(
        StoredSource(
            session_id=session_id,
            number=number,
            name=name,
            url=source.url,
            characters=len(text),
            text=text,
            **now,
        )
    )
    db.flush()
    return number


def put_page(db: Session, turn: Turn, page: Source) -> int | None:
    """Returns its id, or None if the session is full. It replaces an earlier reading."""
    query = select(StoredSource.id).filter_by(session_id=turn.session_id, url=page.url)
    if (source_id := db.exec(query).first()) is None:
        if len(listed(db, turn.session_id)) >= MAX_SOURCES:
            return None
        number = add(db, turn.session_id, page, turn.created_at)
        source_id = next(each.id for each in listed(db, turn.session_id) if each.number == number)
    text = storable(page.text)
    read = {"name": storable(page.name), "text": text, "characters": len(text)}
    when = {"after_turn": turn.id, "created_at": turn.created_at}
    db.exec(update(StoredSource).filter_by(id=source_id).values(read | when))
    return source_id


def find(db: Session, source_id: int) -> Source | None:
    row = db.get(StoredSource, source_id)
    return Source(number=row.number, name=row.name, text=row.text, url=row.url) if row else None


def remove(db: Session, entries: Collection[Entry]) -> None:
    db.exec(delete(StoredSource).where(col(StoredSource.id).in_([each.id for each in entries])))


def move(db: Session, from_session: int, to_session: int) -> None:
    """They are numbered on from those that the other session has."""
    held = listed(db, to_session)
    number = col(StoredSource.number) + (held[-1].number if held else 0)
    theirs = update(StoredSource).filter_by(session_id=from_session)
    db.exec(theirs.values(session_id=to_session, number=number))
