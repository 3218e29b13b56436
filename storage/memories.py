"""A chat's standing preferences, which the writer is reminded of in every turn."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from storage.tables import Memory

_LISTED = select(Memory).filter_by(chat_id=bindparam("chat")).order_by(col(Memory.id))


def listed(db: Session, chat_id: int) -> Sequence[Memory]:
    """Oldest first."""
    return db.exec(_LISTED, params={"chat": chat_id}).all()


def of_chat(db: Session, chat_id: int) -> list[str]:
    """Their texts, oldest first."""
    return [memory.text for memory in listed(db, chat_id)]


def add(db: Session, chat_id: int, text: str) -> None:
    db.add(Memory(chat_id=chat_id, text=text))


def remove(db: Session, chat_id: int, memory_id: int) -> bool:
    """False unless it was this chat's: ids come back in buttons, which can be forged."""
    its_own = (col(Memory.chat_id) == chat_id, col(Memory.id) == memory_id)
    return db.exec(delete(Memory).where(*its_own)).rowcount > 0
