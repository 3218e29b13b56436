"""Who has grading switched on, the turns that they have sent since, and their unread pages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select as select_columns
from sqlmodel import Session, col, delete, select

from storage import turns
from storage.statements import get, insert_if_absent
from storage.tables import Grading, Page, Turn

Grader = tuple[int, int, int]
"""A chat, a topic and a sender: in a group, the others' messages are not texts to grade."""


def find(db: Session, grader: Grader) -> Grading | None:
    return get(db, Grading, *grader)


def begin(db: Session, grader: Grader, assignment: str) -> None:
    """Safe to repeat."""
    chat_id, topic_id, sender_id = grader
    after = _last_turn(db, grader)
    insert_if_absent(
        db, Grading(chat_id=chat_id, topic_id=topic_id, sender_id=sender_id, after_turn=after)
    )
    if assignment:
        db.get_one(Grading, grader).assignment = assignment


def end(db: Session, grader: Grader) -> list[int]:
    """The turn after which it began and the last one since; nothing if it was not on."""
    grading = find(db, grader)
    if grading is None:
        return []
    db.delete(grading)
    return [grading.after_turn, _last_turn(db, grader)]


def reopen(db: Session, grader: Grader, after: int, assignment: str) -> None:
    """Switch grading on for the class that began after that turn."""
    begin(db, grader, assignment)
    db.get_one(Grading, grader).after_turn = after


class SentText(NamedTuple):
    id: int
    origin_id: int | None
    finished: bool
    has_result: bool
    fields: dict[str, Any]


def sent(
    db: Session, grader: Grader, kind: str, after: int, fields: Sequence[str]
) -> list[SentText]:
    """Oldest first, with only those fields of their input: a text and its rubric can be long."""
    chat_id, topic_id, sender_id = grader
    state = (col(Turn.id), col(Turn.origin_id), col(Turn.finished_at), col(Turn.best_round))
    query = select_columns(*state, *(col(Turn.input)[name] for name in fields)).where(
        col(Turn.chat_id) == chat_id,
        col(Turn.topic_id) == topic_id,
        col(Turn.sender_id) == sender_id,
        col(Turn.kind) == kind,
        col(Turn.id) > after,
    )
    db.flush()
    return [
        SentText(
            turn_id,
            origin_id,
            finished_at is not None,
            best_round is not None,
            {name: value for name, value in zip(fields, values, strict=True) if value is not None},
        )
        for turn_id, origin_id, finished_at, best_round, *values in db.connection().execute(
            query.order_by(col(Turn.id))
        )
    ]


def last_with_result(db: Session, turn: Turn) -> Turn | None:
    """The latest retry of the same text that has a result, if there is one."""
    query = select(Turn).where(
        Turn.chat_id == turn.chat_id,
        Turn.topic_id == turn.topic_id,
        col(Turn.id) > turn.id,
        Turn.origin_id == (turn.origin_id or turn.id),
        Turn.kind == turn.kind,
        Turn.sender_id == turn.sender_id,
        col(Turn.best_round).is_not(None),
    )
    return db.exec(query.order_by(col(Turn.id).desc()).limit(1)).first()


def last_in_session(db: Session, turn: Turn, kind: str) -> Turn | None:
    """The latest turn of that kind that the same sender has in the turn's session."""
    query = select(Turn).where(
        Turn.session_id == turn.session_id, Turn.sender_id == turn.sender_id, Turn.kind == kind
    )
    return db.exec(query.order_by(col(Turn.id).desc()).limit(1)).first()


def keep_pages(db: Session, turn_id: int, parts: Sequence[str | bytes]) -> None:
    for number, part in enumerate(parts):
        text, picture = (part, None) if isinstance(part, str) else ("", part)
        db.add(Page(turn_id=turn_id, number=number, text=text, picture=picture))


def pages_of(db: Session, turn_id: int) -> tuple[str | bytes, ...]:
    query = select(Page).where(Page.turn_id == turn_id).order_by(col(Page.number))
    return tuple(page.picture or page.text for page in db.exec(query))


def drop_pages(db: Session, turn_id: int) -> None:
    db.exec(delete(Page).where(col(Page.turn_id) == turn_id))


def _last_turn(db: Session, grader: Grader) -> int:
    turn = turns.latest(db, *grader[:2])
    return turn.id if turn else 0
