"""Users' votes on turns, and the queries for replies that were disliked or fell short."""

from datetime import datetime

from sqlalchemy import BigInteger, ColumnElement, false
from sqlmodel import Field, Session, SQLModel, col, delete, func, select

from loop.records import Status
from storage.columns import owner
from storage.tables import Turn

PASSED = col(Turn.status) == Status.SATISFIED
FELL_SHORT = col(Turn.status) == Status.MAX_ROUNDS
"""A judge's failure or an impossible rubric says nothing of the reply, and is neither."""


class Vote(SQLModel, table=True):
    __tablename__ = "votes"

    turn_id: int = owner("turns.id", primary_key=True)
    sender_id: int = Field(sa_type=BigInteger, primary_key=True)
    liked: bool


def cast(db: Session, turn_id: int, sender_id: int, liked: bool | None) -> None:
    """Replace the user's vote; None takes it back. The caller holds the chat's lock."""
    if liked is None:
        db.exec(delete(Vote).filter_by(turn_id=turn_id, sender_id=sender_id))
    else:
        db.merge(Vote(turn_id=turn_id, sender_id=sender_id, liked=liked))


def ended_since(kind: str, since: datetime) -> ColumnElement[bool]:
    return (col(Turn.finished_at) >= since) & (col(Turn.kind) == kind)


def misses(
    db: Session, kind: str, since: datetime, *, disliked: bool, short: bool, most: int
) -> list[Turn]:
    """The latest, oldest first. Of a request that missed more than once, only its last miss."""
    thumbed_down = col(Turn.id).in_(select(Vote.turn_id).where(~col(Vote.liked)))
    missed = (thumbed_down if disliked else false()) | (FELL_SHORT if short else false())
    last_of_request = (
        select(func.max(Turn.id))
        .where(ended_since(kind, since), missed)
        .group_by(func.coalesce(Turn.origin_id, Turn.id))
    )
    query = select(Turn).where(col(Turn.id).in_(last_of_request))
    return list(reversed(db.exec(query.order_by(col(Turn.id).desc()).limit(most)).all()))


def dislikes(db: Session, turn_id: int) -> int:
    return db.exec(select(func.count()).where(Vote.turn_id == turn_id, ~col(Vote.liked))).one()
