"""The tokens that each user has spent each day. Erasing a chat does not give them back."""

from datetime import date
from functools import cache

from sqlalchemy import Executable
from sqlmodel import Session, col, delete, func, select

from storage.statements import dialect_of, insert_into, run
from storage.tables import Spending

_NOBODY = -1


def record(db: Session, *, day: date, sender_id: int | None, tokens: int) -> None:
    """Add to a day's count. Without a sender, the tokens count towards the overall sum alone."""
    payer = _NOBODY if sender_id is None else sender_id
    run(db, _add(dialect_of(db)), {"day": day, "sender_id": payer, "tokens": tokens})


@cache
def _add(dialect: str) -> Executable:
    insert = insert_into(dialect, Spending)
    more = {"tokens": Spending.tokens + insert.excluded.tokens}
    return insert.on_conflict_do_update(index_elements=["day", "sender_id"], set_=more)


def spent(db: Session, day: date, sender_id: int | None = None) -> int:
    """By one user, or by everyone."""
    query = select(func.sum(Spending.tokens)).where(Spending.day == day)
    if sender_id is not None:
        query = query.where(Spending.sender_id == sender_id)
    return int(db.exec(query).one() or 0)


def purge(db: Session, before: date) -> None:
    db.exec(delete(Spending).where(col(Spending.day) < before))
