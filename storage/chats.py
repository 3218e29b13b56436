"""Chats, and the active session of each of their topics."""

from contextlib import suppress

from sqlalchemy import Column, bindparam
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, SQLModel, col, delete, select, true, update

from storage import sources
from storage.statements import get, insert_if_absent, run
from storage.tables import Chat, ChatSession, Turn, WaitingPhoto

_FIND = select(Chat).filter_by(platform=bindparam("platform"), external_id=bindparam("id"))
_LOCK = select(Chat.id).filter_by(id=bindparam("chat")).with_for_update(key_share=True)
_ACTIVE_SESSION = select(ChatSession).filter_by(
    chat_id=bindparam("chat"), topic_id=bindparam("topic"), active=true()
)


def find(db: Session, platform: str, external_id: int) -> Chat | None:
    return db.exec(_FIND, params={"platform": platform, "id": external_id}).first()


def of_turn(db: Session, turn: Turn) -> Chat:
    chat = get(db, Chat, turn.chat_id)
    assert chat is not None
    return chat


def find_or_add(db: Session, platform: str, external_id: int) -> Chat:
    while (chat := find(db, platform, external_id)) is None:
        insert_if_absent(db, Chat(platform=platform, external_id=external_id))
    return chat


def lock(db: Session, chat_id: int) -> None:
    """Make other processes that change this chat wait until the transaction ends."""
    run(db, _LOCK, {"chat": chat_id}).one()


def change(db: Session, chat_id: int, **settings: object) -> None:
    db.exec(update(Chat).where(col(Chat.id) == chat_id).values(settings))


def mark_blocked(db: Session, platform: str, external_id: int) -> None:
    db.exec(update(Chat).filter_by(platform=platform, external_id=external_id).values(blocked=True))


def active_session(db: Session, chat_id: int, topic_id: int) -> ChatSession | None:
    return db.exec(_ACTIVE_SESSION, params={"chat": chat_id, "topic": topic_id}).first()


def open_session(db: Session, chat_id: int, topic_id: int) -> ChatSession:
    """The active session, which is begun if there is none."""
    while (session := active_session(db, chat_id, topic_id)) is None:
        insert_if_absent(db, ChatSession(chat_id=chat_id, topic_id=topic_id))
    return session


def close_session(db: Session, chat_id: int, topic_id: int) -> None:
    if session := active_session(db, chat_id, topic_id):
        session.active = False
        db.flush()


def owner_columns() -> list[Column[int]]:
    """Each table's column that says which chat a row belongs to."""
    keys = (key for table in SQLModel.metadata.tables.values() for key in table.foreign_keys)
    return [key.parent for key in keys if key.target_fullname == "chats.id"]


def move(db: Session, platform: str, old_id: int, new_id: int) -> None:
    """Give a chat its new external id, along with anything already stored under that id."""
    chat = find(db, platform, old_id)
    if chat is None or old_id == new_id:
        return
    # The new chat numbers its messages afresh, so an edit there could be taken for an old turn's.
    db.exec(update(Turn).filter_by(chat_id=chat.id).values(message_id=None))
    if newcomer := find(db, platform, new_id):
        lock(db, chat.id)
        lock(db, newcomer.id)
        _absorb(db, chat, newcomer)
    chat.external_id = new_id


def _absorb(db: Session, chat: Chat, newcomer: Chat) -> None:
    for session in db.exec(select(ChatSession).where(ChatSession.chat_id == newcomer.id)).all():
        if session.active and (kept := active_session(db, chat.id, session.topic_id)):
            for owned in (Turn, WaitingPhoto):
                db.exec(update(owned).filter_by(session_id=session.id).values(session_id=kept.id))
            sources.move(db, session, kept.id)
            db.delete(session)
    db.flush()
    for owner in owner_columns():
        # Where both have a row of which a chat may have only one, the older chat's stays.
        with suppress(IntegrityError), db.begin_nested():
            db.exec(update(owner.table).where(owner == newcomer.id).values({owner: chat.id}))
    db.exec(delete(Chat).where(col(Chat.id) == newcomer.id))
