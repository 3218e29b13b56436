"""Picks the replies to rate again, and keeps the results until their turns are erased."""

from datetime import datetime

from sqlalchemy import Float, Index
from sqlmodel import Session, SQLModel, col, select, update

from loop.records import Status, Verdict
from storage import outcomes
from storage.columns import UtcTime, column, owner
from storage.feedback.votes import FELL_SHORT, PASSED, ended_since
from storage.tables import StoredCall, Turn

# These hold all that the figures read, so that no turn's text or rubric is loaded for them.
Index(
    "ix_turns_figures",
    *(col(Turn.kind), col(Turn.finished_at), col(Turn.created_at), col(Turn.state)),
    *(col(Turn.status), col(Turn.best_round), col(Turn.id)),
)
Index(
    "ix_calls_figures",
    *(col(StoredCall.created_at), col(StoredCall.calls)),
    *(col(StoredCall.prompt_tokens), col(StoredCall.completion_tokens)),
)

# Steps of the golden ratio spread the sample evenly, and keep in time with no pattern of use.
_SLOTS, _STEP = 10_000, 6_181


class Audit(SQLModel, table=True):
    """Stored before the judge is asked, so that no reply is paid for twice."""

    __tablename__ = "audits"
    __table_args__ = (Index("ix_audits_created", "created_at"),)

    turn_id: int = owner("turns.id", primary_key=True)
    passed: bool | None = None
    """None until the judge has answered, and for good if it could not."""
    percent: float | None = column(Float(), nullable=True)
    """The score, out of 100; None also where the rubric has no points."""
    tokens: int = 0
    created_at: datetime = column(UtcTime())


def due(db: Session, kind: str, since: datetime, percent: float, most: int) -> list[int]:
    """Newest first. A turn's id alone decides if it is in the sample, so every run agrees."""
    sampled = col(Turn.id) % _SLOTS * _STEP % _SLOTS < round(percent * _SLOTS / 100)
    query = (
        select(Turn.id)
        .outerjoin(Audit)
        .where(ended_since(kind, since), PASSED | FELL_SHORT, sampled)
        .where(col(Audit.turn_id).is_(None))
    )
    return list(db.exec(query.order_by(col(Turn.finished_at).desc()).limit(most)))


def claim(db: Session, turn_id: int, at: datetime) -> bool:
    """False if the turn was erased, or another run has it."""
    if outcomes.lock(db, turn_id) is None or db.get(Audit, turn_id) is not None:
        return False
    db.add(Audit(turn_id=turn_id, created_at=at))
    return True


def record(db: Session, turn_id: int, verdict: Verdict, tokens: int) -> None:
    """Does nothing for a turn that was erased meanwhile."""
    passed = {Status.SATISFIED: True, Status.NEEDS_REVISION: False}.get(verdict.status)
    score = verdict.score if passed is not None else None
    percent = float(score.final * 100 / score.total) if score else None
    query = update(Audit).filter_by(turn_id=turn_id)
    db.exec(query.values(passed=passed, percent=percent, tokens=tokens))
