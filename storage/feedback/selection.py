"""Selects the turns that are counted and audited, and the misses that are exported."""

from datetime import datetime

from sqlalchemy import ColumnElement, false
from sqlmodel import Session, col, func, select

from loop.records import Status
from storage.feedback.votes import Vote
from storage.tables import Turn

PASSED = col(Turn.status) == Status.SATISFIED
FELL_SHORT = col(Turn.status) == Status.MAX_ROUNDS
"""A judge's failure or an impossible rubric says nothing of the reply, and is neither."""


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
