"""A chat's active rubric, and those that it has saved under a name."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete, select

from loop.rubric import Rubric
from storage.statements import get
from storage.tables import ActiveRubric, SavedRubric


def active(db: Session, chat_id: int) -> ActiveRubric | None:
    return get(db, ActiveRubric, chat_id)


def activate(db: Session, chat_id: int, rubric: Rubric, assignment: str) -> None:
    db.merge(ActiveRubric(chat_id=chat_id, rubric=rubric, assignment=assignment))


def turn_off(db: Session, chat_id: int) -> bool:
    """False if none was active."""
    return db.exec(delete(ActiveRubric).where(col(ActiveRubric.chat_id) == chat_id)).rowcount > 0


def saved(db: Session, chat_id: int) -> Sequence[SavedRubric]:
    """Oldest first."""
    query = select(SavedRubric).where(SavedRubric.chat_id == chat_id)
    return db.exec(query.order_by(col(SavedRubric.id))).all()


def named(db: Session, chat_id: int, name: str) -> SavedRubric | None:
    """The saved rubric of that name, ignoring case. SQLite could do so only for ASCII."""
    wanted = name.casefold()
    return next((each for each in saved(db, chat_id) if each.name.casefold() == wanted), None)
