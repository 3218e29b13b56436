"""Sets users' votes and the audits beside the verdicts that replies were sent with."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import JSON, case, select, type_coerce
from sqlmodel import Session, col, func

from loop.rubric import Origin
from storage.feedback.audits import Audit
from storage.feedback.selection import FELL_SHORT, PASSED, ended_since
from storage.feedback.votes import Vote
from storage.tables import Turn

_RUBRIC = type_coerce(col(Turn.rubric), JSON)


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
        select(origin.label("origin"), name.label("name"), liked)
        .add_columns(PASSED.label("passed"), FELL_SHORT.label("short"))
        .join_from(Vote, Turn)
        .where(ended_since(kind, since))
        .subquery()
        .c
    )
    counted = (votes.liked, ~votes.liked, votes.passed & ~votes.liked, votes.short & votes.liked)
    query = select(votes.origin, votes.name, *(func.count().filter(each) for each in counted))
    return [Tally(*row) for row in db.execute(query.group_by(votes.origin, votes.name))]


def audited(db: Session, after: datetime, until: datetime) -> Audited:
    passed = col(Audit.passed)
    rated = passed.is_not(None)
    counted = (rated, ~rated, rated & PASSED, rated & passed, rated & (passed != PASSED))
    query = (
        select(*(func.count().filter(each) for each in counted))
        .add_columns(func.avg(Audit.percent), func.coalesce(func.sum(Audit.tokens), 0))
        .join_from(Audit, Turn)
        .where(col(Audit.created_at) > after, col(Audit.created_at) <= until)
    )
    return Audited(*db.execute(query).one())
