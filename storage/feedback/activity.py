"""What the bot has done since some time, added up by the database."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, extract
from sqlmodel import Session, col, func, select

from loop.model import Usage
from loop.records import Status
from storage.feedback.selection import ended_since
from storage.tables import StoredCall, StoredRound, Turn, TurnState

_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Activity:
    turns: int
    """Of every kind, like `chats` and `usage`. The other figures are of one kind."""
    chats: int
    usage: Usage
    statuses: Counter[Status | None]
    """None stands for a turn without a result."""
    passed_at_once: int
    mean_rounds: float | None
    median_seconds: float | None
    p95_seconds: float | None


def activity(db: Session, kind: str, since: datetime) -> Activity:
    totals = select(func.count(), func.count(col(Turn.chat_id).distinct()))
    turns, chats = db.exec(totals.where(col(Turn.finished_at) >= since)).one()
    ended = ended_since(kind, since)
    answered = ended & (col(Turn.state) == TurnState.DONE)
    endings = select(Turn.status, func.count(), func.count().filter(col(Turn.best_round) == 1))
    by_status = db.exec(endings.where(ended).group_by(col(Turn.status))).all()
    waits = _waits(db, answered)
    rounds = db.exec(select(func.count()).select_from(StoredRound).join(Turn).where(answered)).one()
    return Activity(
        turns=turns,
        chats=chats,
        usage=_usage(db, since),
        statuses=Counter({Status(each) if each else None: count for each, count, _ in by_status}),
        passed_at_once=sum(first for status, _, first in by_status if status is Status.SATISFIED),
        mean_rounds=rounds / waits.total() if waits else None,
        median_seconds=_percentile(waits, 50),
        p95_seconds=_percentile(waits, 95),
    )


def _usage(db: Session, since: datetime) -> Usage:
    sums = select(
        func.sum(StoredCall.calls),
        func.sum(StoredCall.prompt_tokens),
        func.sum(StoredCall.completion_tokens),
    )
    calls, read, written = db.exec(sums.where(col(StoredCall.created_at) >= since)).one()
    return Usage(calls=calls or 0, prompt_tokens=read or 0, completion_tokens=written or 0)


def _waits(db: Session, answered: ColumnElement[bool]) -> Counter[float]:
    """How many turns took each time, to a tenth of a second: SQLite has no percentiles."""
    each = select(func.round(_seconds_taken(db) * 10).label("tenths")).where(answered).subquery()
    counted = db.exec(select(each.c.tenths, func.count()).group_by(each.c.tenths))
    return Counter({float(tenths) / 10: count for tenths, count in counted})


def _seconds_taken(db: Session) -> ColumnElement[Any]:
    asked, answered = col(Turn.created_at), col(Turn.finished_at)
    if db.get_bind().dialect.name == "sqlite":
        return (func.julianday(answered) - func.julianday(asked)) * _SECONDS_A_DAY
    return extract("epoch", answered - asked)


def _percentile(counts: Counter[float], percent: int) -> float | None:
    """By nearest rank."""
    values = sorted(counts)
    ranks = list(accumulate(counts[value] for value in values))
    return values[bisect_left(ranks, ranks[-1] * percent / 100)] if values else None
