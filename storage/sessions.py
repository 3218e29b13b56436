"""Lists a topic's sessions, goes back to one, and keeps its summary."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session, col, func, select, update

from storage import chats
from storage.tables import ChatSession, Turn


class ListedSession(NamedTuple):
    id: int
    active: bool
    first_request: str
    turns: int
    last_used: datetime


def listed(
    db: Session, chat_id: int, topic_id: int, *, skip: int, most: int
) -> list[ListedSession]:
    """The latest begun first. One without turns is left out."""
    has_turns = select(Turn.id).where(Turn.session_id == ChatSession.id).exists()
    query = select(ChatSession).filter_by(chat_id=chat_id, topic_id=topic_id).where(has_turns)
    found = db.exec(query.order_by(col(ChatSession.id).desc()).offset(skip).limit(most)).all()
    return [each for session in found if (each := _listing(db, session))]


def resume(db: Session, chat_id: int, topic_id: int, session_id: int) -> ListedSession | None:
    """Make a session the active one. None unless it is this topic's, and has turns."""
    query = select(ChatSession).filter_by(id=session_id, chat_id=chat_id, topic_id=topic_id)
    session = db.exec(query).first()
    if session is None or (found := _listing(db, session)) is None:
        return None
    chats.close_session(db, chat_id, topic_id)
    session.active = True
    return found._replace(active=True)


def active_summary(db: Session, chat_id: int, topic_id: int) -> str:
    query = select(ChatSession.summary).filter_by(chat_id=chat_id, topic_id=topic_id, active=True)
    return db.exec(query).first() or ""


def keep_summary(db: Session, read: ChatSession, summary: str, added: Sequence[Turn]) -> None:
    """Does nothing if the session's summary has changed since it was `read`, or a turn is gone."""
    unchanged = update(ChatSession).filter_by(id=read.id, summarised_to=read.summarised_to)
    is_there = select(Turn.id).filter_by(id=added[0].id).exists()
    db.exec(unchanged.where(is_there).values(summary=summary, summarised_to=added[-1].id))


def limit_history(db: Session, session_id: int, tokens: int) -> None:
    db.exec(update(ChatSession).filter_by(id=session_id).values(history_tokens=tokens))


def _listing(db: Session, session: ChatSession) -> ListedSession | None:
    its = col(Turn.session_id) == session.id
    request = db.exec(select(Turn.request).where(its).order_by(col(Turn.id)).limit(1)).first()
    if request is None:
        return None
    count, last = db.exec(select(func.count(), func.max(Turn.created_at)).where(its)).one()
    return ListedSession(session.id, session.active, request, count, last)
