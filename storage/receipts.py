"""Lets a message that is handed over again, after a crash, take effect only once."""

from collections.abc import Callable
from typing import TypeVar, cast

from sqlmodel import Session

from storage import chats
from storage.columns import now
from storage.statements import get, upsert
from storage.tables import Receipt

T = TypeVar("T")


def once(db: Session, chat_id: int, key: str, work: Callable[[Session], T]) -> T:
    """Run `work`, or return what it gave before under `key`: a plain JSON value, such as an id."""
    chats.lock(db, chat_id)
    if receipt := get(db, Receipt, chat_id, key):
        return cast(T, receipt.result)
    result = work(db)
    upsert(db, Receipt, [{"chat_id": chat_id, "key": key, "result": result, "created_at": now()}])
    return result


def result(db: Session, chat_id: int, key: str) -> object:
    """What `once` gave under `key`; None if nothing, or if it has since been cleared away."""
    receipt = get(db, Receipt, chat_id, key)
    return receipt.result if receipt else None
