"""Finds turns. Each query walks an index, so it takes no longer in a large database."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam
from sqlmodel import Session, col, func, select

from storage.columns import LARGEST_ID
from storage.statements import get, run
from storage.tables import Chat, Lane, Turn, TurnState

_ID = col(Turn.id)
_HAS_RESULT = col(Turn.best_round).is_not(None)
_OPEN = col(Turn.finished_at).is_(None)
_OPEN_OF_CHAT = select(Turn.id).where(_OPEN).filter_by(chat_id=bindparam("chat"))
_OPEN_IN_TOPIC = (
    select(Turn)
    .where(_OPEN)
    .filter_by(chat_id=bindparam("chat"), topic_id=bindparam("topic"))
    .order_by(_ID)
)
_BUSY_CHATS = select(func.count(col(Turn.chat_id).distinct())).where(_OPEN)
_ANSWERED_BEFORE = (
    select(Turn)
    .where(Turn.session_id == bindparam("session"), bindparam("turn") > _ID, Turn.reply != "")
    .order_by(_ID.desc())
    .limit(bindparam("most"))
)


def _in_topic(chat_id: int, topic_id: int) -> ColumnElement[bool]:
    return (col(Turn.chat_id) == chat_id) & (col(Turn.topic_id) == topic_id)


def _latest(db: Session, chat_id: int, topic_id: int, fits: ColumnElement[bool]) -> Turn | None:
    query = select(Turn).where(_in_topic(chat_id, topic_id), fits)
    return db.exec(query.order_by(_ID.desc()).limit(1)).first()


def find(db: Session, chat_id: int, turn_id: int) -> Turn | None:
    """A turn, only if it is this chat's: ids come back in buttons, which can be forged."""
    turn = get(db, Turn, turn_id) if 0 < turn_id <= LARGEST_ID else None
    return turn if turn and turn.chat_id == chat_id else None


def latest(db: Session, chat_id: int, topic_id: int, before: int = LARGEST_ID) -> Turn | None:
    return _latest(db, chat_id, topic_id, before > _ID)


def latest_begun(db: Session, chat_id: int, topic_id: int) -> Turn | None:
    return _latest(db, chat_id, topic_id, col(Turn.state) != TurnState.WAITING)


def following(db: Session, turn: Turn) -> Turn | None:
    query = select(Turn).where(_in_topic(turn.chat_id, turn.topic_id), turn.id < _ID)
    return db.exec(query.order_by(_ID).limit(1)).first()


def is_followed_by_its_kind(db: Session, turn: Turn) -> bool:
    """Whether a later one of its topic was queued before it ended."""
    later = select(Turn.id).where(_in_topic(turn.chat_id, turn.topic_id), turn.id < _ID)
    queued = later.where(Turn.kind == turn.kind, col(Turn.created_at) <= turn.finished_at)
    alike = queued.where(Turn.lane == turn.lane, Turn.state != TurnState.CANCELLED)
    return db.exec(alike.limit(1)).first() is not None


def unfinished_in(db: Session, chat_id: int, topic_id: int) -> Sequence[Turn]:
    """Oldest first, so that the one which is running leads."""
    return db.exec(_OPEN_IN_TOPIC, params={"chat": chat_id, "topic": topic_id}).all()


def ahead_of(db: Session, turn: Turn) -> list[TurnState]:
    """The states of the earlier open turns of its topic that it has to follow."""
    query = select(col(Turn.state)).where(
        _OPEN, _in_topic(turn.chat_id, turn.topic_id), turn.id > _ID
    )
    if turn.lane is Lane.ORDINARY:
        query = query.where(Turn.lane != Lane.BACKGROUND)
    return list(db.exec(query))


def running_since(db: Session, since: datetime, sender_id: int | None) -> list[tuple[str, int]]:
    """The kind and the request's length of each running turn of one user, or of everyone."""
    query = select(Turn.kind, func.length(Turn.request)).where(_OPEN, col(Turn.started_at) > since)
    return list(db.exec(query if sender_id is None else query.where(Turn.sender_id == sender_id)))


def lanes_in_chat(db: Session, chat_id: int) -> list[Lane]:
    """The lane of each open turn."""
    return list(db.exec(select(col(Turn.lane)).where(_OPEN, Turn.chat_id == chat_id)))


def unfinished_on(db: Session, platform: str) -> list[tuple[Turn, Chat]]:
    query = select(Turn, Chat).join(Chat).where(col(Turn.finished_at).is_(None))
    # Filtered and sorted here, or SQLite prefers to walk every turn of every chat.
    found = [(turn, chat) for turn, chat in db.exec(query) if chat.platform == platform]
    return sorted(found, key=lambda pair: pair[0].id)


def answered_before(db: Session, turn: Turn, most: int) -> list[Turn]:
    """The last turns of its session that had a reply, oldest first.

    Of a request that was answered more than once, only the last answer counts.
    """
    params = {"session": turn.session_id, "turn": turn.id, "most": most}
    return _last_answers(db.exec(_ANSWERED_BEFORE, params=params))


def answered_after(db: Session, session_id: int, after: int, most: int) -> list[Turn]:
    """As `answered_before`, but the first ones after a turn."""
    query = select(Turn).where(_answered(session_id, after)).order_by(_ID).limit(most)
    return _last_answers(reversed(db.exec(query).all()))


def requests_between(db: Session, session_id: int, after: int, before: int) -> set[int]:
    """Those that were answered between two turns, each by the turn that first made it."""
    first = func.coalesce(Turn.origin_id, Turn.id)
    return set(db.exec(select(first).where(_answered(session_id, after), before > _ID)))


def _answered(session_id: int, after: int) -> ColumnElement[bool]:
    return (col(Turn.session_id) == session_id) & (after < _ID) & (col(Turn.reply) != "")


def _last_answers(newest_first: Iterable[Turn]) -> list[Turn]:
    by_request: dict[int, Turn] = {}
    for turn in newest_first:
        by_request.setdefault(turn.origin_id or turn.id, turn)
    return list(reversed(by_request.values()))


def ids_in(db: Session, session_id: int) -> list[int]:
    """Oldest first: a turn's number is its place here, from 1."""
    return list(db.exec(select(Turn.id).filter_by(session_id=session_id).order_by(_ID)))


def answers_to(db: Session, chat_id: int, topic_id: int, message_id: int) -> Sequence[Turn]:
    """Oldest first. There are several where it was edited, or answered again."""
    query = select(Turn).where(_in_topic(chat_id, topic_id), Turn.message_id == message_id)
    return db.exec(query.order_by(_ID)).all()


def latest_with_result(db: Session, chat_id: int, topic_id: int) -> Turn | None:
    return _latest(db, chat_id, topic_id, _HAS_RESULT)


def with_results(db: Session, session_id: int, most: int) -> list[Turn]:
    """The last turns of a session that ended with a draft or a grade, oldest first."""
    query = select(Turn).where(Turn.session_id == session_id, _HAS_RESULT)
    return list(reversed(db.exec(query.order_by(_ID.desc()).limit(most)).all()))


def unfinished_of_chat(db: Session, chat_id: int) -> Sequence[int]:
    return sorted(run(db, _OPEN_OF_CHAT, {"chat": chat_id}).scalars())


def unfinished_of_senders(db: Session, names: Collection[str]) -> Sequence[int]:
    """Each name is a Telegram id, or a lower-case @name."""
    found = db.exec(select(Turn.id, Turn.sender_id, Turn.username).where(_OPEN))
    return sorted(
        turn_id
        for turn_id, sender_id, username in found
        if str(sender_id) in names or f"@{username.lower()}" in names
    )


def count_busy_chats(db: Session) -> int:
    return int(run(db, _BUSY_CHATS, {}).scalar_one())
