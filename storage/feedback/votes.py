"""Each user's one vote on a turn. It is erased with the turn."""

from sqlalchemy import BigInteger
from sqlmodel import Field, Session, SQLModel, delete

from storage.columns import owner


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
