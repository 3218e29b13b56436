"""Chats, and the active session of each of their topics."""

from contextlib import suppress

from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, SQLModel, col, delete, select, true, update

from storage.statements import insert_if_absent
from storage.tables import Chat, ChatSession, Turn


def find(db: Session, platform: str, external_id: int) -> Chat | None:
    query = select(Chat).where(Chat.platform == platform, Chat.external_id == external_id)
    return db.exec(query).first()


def find_or_add(db: Session, platform: str, external_id: int) -> Chat:
    while (chat := find(db, platform, external_id)) is None:
        insert_if_absent(db, Chat(platform=platform, external_id=external_id))
    return chat


def lock(db: Session, chat_id: int) -> Chat:
    """Make other processes that change this chat wait until the transaction ends."""
    return db.get_one(Chat, chat_id, with_for_update={"key_share": True})


def change(db: Session, chat_id: int, **settings: object) -> None:
    db.exec(update(Chat).where(col(Chat.id) == chat_id).values(settings))


def mark_blocked(db: Session, platform: str, external_id: int) -> None:
    db.exec(update(Chat).filter_by(platform=platform, external_id=external_id).values(blocked=True))


def active_session(db: Session, chat_id: int, topic_id: int) -> ChatSession | None:
    in_topic = (ChatSession.chat_id == chat_id, ChatSession.topic_id == topic_id)
    return db.exec(select(ChatSession).where(*in_topic, ChatSession.active == true())).first()


def open_session(db: Session, chat_id: int, topic_id: int) -> ChatSession:
    """The active session, which is begun if there is none."""
    while (session := active_session(db, chat_id, topic_id)) is None:
        insert_if_absent(db, ChatSession(chat_id=chat_id, topic_id=topic_id))
    return session


def close_session(db: Session, chat_id: int, topic_id: int) -> None:
    if session := active_session(db, chat_id, topic_id):
        session.active = False
        db.flush()


def move(db: Session, platform: str, old_id: int, new_id: int) -> None:
    """Give a chat its new external id, along with anything already stored under that id."""
    chat = find(db, platform, old_id)
    if chat is None or old_id == new_id:
        return
    if newcomer := find(db, platform, new_id):
        _absorb(db, lock(db, chat.id), lock(db, newcomer.id))
    chat.external_id = new_id


def _absorb(db: Session, chat: Chat, newcomer: Chat) -> None:
    for session in db.exec(select(ChatSession).where(ChatSession.chat_id == newcomer.id)).all():
        if session.active and (kept := active_session(db, chat.id, session.topic_id)):
            its_turns = col(Turn.session_id) == session.id
            db.exec(update(Turn).where(its_turns).values(session_id=kept.id))
            db.delete(session)
    db.flush()
    for table in SQLModel.metadata.tables.values():
        for key in table.foreign_keys:
            if key.target_fullname == "chats.id":
                # Where both have a row of which a chat may have only one, the older chat's stays.
                with suppress(IntegrityError), db.begin_nested():
                    theirs = key.parent == newcomer.id
                    db.exec(update(table).where(theirs).values({key.parent: chat.id}))
    db.exec(delete(Chat).where(col(Chat.id) == newcomer.id))
