"""The photos that came with a request. They go when its turn does."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from loop.model import Image
from storage.tables import Photo, Turn


def add(db: Session, turn: Turn, images: Iterable[Image]) -> None:
    db.add_all(Photo(turn_id=turn.id, number=n, image=each) for n, each in enumerate(images, 1))


def of_turn(db: Session, turn: Turn) -> tuple[Image, ...]:
    """A request that is answered again has those of its first turn."""
    query = select(Photo).filter_by(turn_id=turn.origin_id or turn.id).order_by(col(Photo.number))
    return tuple(photo.image for photo in db.exec(query))
