"""Who has grading switched on, and the turns that they have sent since."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from storage import turns
from storage.columns import insert_if_absent
from storage.tables import Grading, Turn

Grader = tuple[int, int, int]
"""A chat, a topic and a sender: in a group, the others' messages are not texts to grade."""


def find(db: Session, grader: Grader) -> Grading | None:
    return db.get(Grading, grader)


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


def sent(db: Session, grader: Grader, kind: str, after: int, last: int) -> Sequence[Turn]:
    """Oldest first."""
    chat_id, topic_id, sender_id = grader
    query = select(Turn).where(
        Turn.chat_id == chat_id,
        Turn.topic_id == topic_id,
        Turn.sender_id == sender_id,
        Turn.kind == kind,
        col(Turn.id).between(after + 1, last),
    )
    return db.exec(query.order_by(col(Turn.id))).all()


def _last_turn(db: Session, grader: Grader) -> int:
    turn = turns.latest(db, *grader[:2])
    return turn.id if turn else 0
