"""The photos that came with a request. They go when its turn does.

One that came alone waits in its session for a request.
"""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Session, col, delete, select

from loop.model import Image
from storage.tables import ChatSession, Photo, Turn, WaitingPhoto


def add(db: Session, turn: Turn, images: Iterable[Image]) -> None:
    db.add_all(Photo(turn_id=turn.id, number=n, image=each) for n, each in enumerate(images, 1))


def of_turn(db: Session, turn: Turn) -> tuple[Image, ...]:
    """A request that is answered again has those of its first turn."""
    query = select(Photo).filter_by(turn_id=turn.origin_id or turn.id).order_by(col(Photo.number))
    return tuple(photo.image for photo in db.exec(query))


def waiting(db: Session, chat_id: int, topic_id: int) -> list[Image]:
    in_session = select(WaitingPhoto).join(ChatSession)
    query = in_session.filter_by(chat_id=chat_id, topic_id=topic_id, active=True)
    return [photo.image for photo in db.exec(query.order_by(col(WaitingPhoto.id)))]


def keep_waiting(db: Session, session_id: int, images: Iterable[Image], at: datetime) -> None:
    """In place of those that were waiting."""
    db.exec(delete(WaitingPhoto).filter_by(session_id=session_id))
    db.add_all(WaitingPhoto(session_id=session_id, image=each, created_at=at) for each in images)
