"""The figures of /stats, added up by the database: turns, tokens, votes and audits."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import JSON, ColumnElement, Text, case, cast, extract, type_coerce
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, func, select

from loop.model import Usage
from loop.records import Status
from loop.rubric import Origin
from storage.feedback.audits import Audit
from storage.feedback.votes import FELL_SHORT, PASSED, Vote, ended_since
from storage.statements import dialect_of
from storage.tables import StoredCall, StoredRound, Turn, TurnState

_SECONDS_A_DAY = 86_400


_RUBRIC = type_coerce(col(Turn.rubric), JSON)
# As text, since PostgreSQL refuses to look into JSON that has a NUL anywhere, as a draft may.
_CORRECTS = cast(col(StoredRound.round), Text).contains('"corrected": ["')


@dataclass(frozen=True)
class Activity:
    turns: int
    """Of every kind, like `chats` and `usage`. The other figures are of one kind."""
    chats: int
    usage: Usage
    statuses: Counter[Status | None]
    """None stands for a turn without a result."""
    passed_at_once: int
    corrected: int
    """Replies whose earlier drafts had a false claim, and which have none."""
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
    sent = (col(StoredRound.number) == col(Turn.best_round)) & (col(Turn.best_round) > 1)
    corrected = select(func.count()).select_from(StoredRound).join(Turn)
    return Activity(
        turns=turns,
        chats=chats,
        usage=_usage(db, since),
        statuses=Counter({Status(each) if each else None: count for each, count, _ in by_status}),
        passed_at_once=sum(first for status, _, first in by_status if status is Status.SATISFIED),
        corrected=db.exec(corrected.where(answered, sent, _CORRECTS)).one(),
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
    if dialect_of(db) == "sqlite":
        return (func.julianday(answered) - func.julianday(asked)) * _SECONDS_A_DAY
    return extract("epoch", answered - asked)


def _percentile(counts: Counter[float], percent: int) -> float | None:
    """By nearest rank."""
    values = sorted(counts)
    ranks = list(accumulate(counts[value] for value in values))
    return values[bisect_left(ranks, ranks[-1] * percent / 100)] if values else None


class Tally(NamedTuple):
    """The votes on the replies under one sort of rubric."""

    origin: str
    name: str
    """A built-in rubric's, and empty for plain chat. Others' names are users' text."""
    likes: int
    dislikes: int
    passed_but_disliked: int
    short_but_liked: int

    @property
    def disagreements(self) -> int:
        return self.passed_but_disliked + self.short_but_liked


class Audited(NamedTuple):
    rated: int
    unrated: int
    passed_when_sent: int
    passed_again: int
    overturned: int
    mean_percent: float | None
    tokens: int


def tallies(db: Session, kind: str, since: datetime) -> list[Tally]:
    origin, liked = _RUBRIC["origin"].as_string(), col(Vote.liked)
    name = case((origin == Origin.BUILT_IN.value, _RUBRIC["name"].as_string()), else_="")
    votes = (
        select_columns(origin.label("origin"), name.label("name"), liked)
        .add_columns(PASSED.label("passed"), FELL_SHORT.label("short"))
        .join_from(Vote, Turn)
        .where(ended_since(kind, since))
        .subquery()
        .c
    )
    counted = (votes.liked, ~votes.liked, votes.passed & ~votes.liked, votes.short & votes.liked)
    query = select_columns(
        votes.origin, votes.name, *(func.count().filter(each) for each in counted)
    )
    return [Tally(*row) for row in db.execute(query.group_by(votes.origin, votes.name))]


def audited(db: Session, after: datetime, until: datetime) -> Audited:
    passed = col(Audit.passed)
    rated = passed.is_not(None)
    counted = (rated, ~rated, rated & PASSED, rated & passed, rated & (passed != PASSED))
    query = (
        select_columns(*(func.count().filter(each) for each in counted))
        .add_columns(func.avg(Audit.percent), func.coalesce(func.sum(Audit.tokens), 0))
        .join_from(Audit, Turn)
        .where(col(Audit.created_at) > after, col(Audit.created_at) <= until)
    )
    return Audited(*db.execute(query).one())
