"""Has the judge rate a sample of the delivered replies again, one at a time, with spare tokens."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sqlmodel import Session

from bot.core import budget
from bot.core.services import Services
from bot.features.chat.reply import ReplyKind
from bot.features.feedback.recall import PastReply, recall
from bot.logs import logging_turn
from loop.model import FailureKind
from loop.types import day_in
from storage import outcomes, spending, turns
from storage.feedback import audits
from storage.tables import Turn

logger = logging.getLogger(__name__)

_LOOKS_BACK = timedelta(days=1)
_MOST_IN_A_RUN = 100
_MOST_CALLS = 2
"""An audit asks the judge a second time where its first answer cannot be read."""
_OF_THIS_REPLY = {
    FailureKind.CONTEXT,
    FailureKind.FILTERED,
    FailureKind.REFUSED,
    FailureKind.OUT_OF_TOKENS,
    FailureKind.UNREADABLE,
}
"""Failures that say nothing of how the next call will go."""


async def audit(services: Services, percent: float) -> None:
    """What one run leaves, the next takes up. Runs may overlap: each reply is claimed first."""
    database, since = services.database, services.now() - _LOOKS_BACK
    due = await database.read(
        lambda db: audits.due(db, ReplyKind.name, since, percent, _MOST_IN_A_RUN)
    )
    for turn_id in due:
        if not await database.read(partial(_can_spare, services, turn_id)):
            return
        if not await database.transact(partial(audits.claim, turn_id=turn_id, at=services.now())):
            continue
        with logging_turn(turn_id):
            if not await _audit_one(services, turn_id):
                return


def _can_spare(services: Services, turn_id: int, db: Session) -> bool:
    """Whether an audit would leave users half of the day's tokens, and a local model free."""
    if services.small_judge and turns.unfinished_on(db, "telegram"):
        return False
    left = budget.overall_left(db, services)
    if left is None:
        return True
    judged = [call for call in outcomes.calls_of(db, turn_id) if call.purpose == "judge"]
    cost = _MOST_CALLS * max((call.usage.tokens for call in judged), default=0)
    return left - cost >= services.limits.daily_tokens / 2


async def _audit_one(services: Services, turn_id: int) -> bool:
    """False if the judge is out of service, so that the rest of the sample is kept for later."""

    def read(db: Session) -> PastReply | None:
        turn = db.get(Turn, turn_id)
        return recall(db, turn, services.history_tokens, services.loop.prompts) if turn else None

    recalled = await services.database.read(read)
    if recalled is None or not recalled.is_whole:
        return True
    sent = recalled.outcome
    assert sent.best
    then = day_in(recalled.timezone or services.loop.timezone, recalled.asked_at)
    grade = await replace(services.loop, today=then).rate(
        sent.reply,
        sent.rubric,
        request=recalled.request,
        history=recalled.history,
        assignment=recalled.assignment,
        injections=recalled.injections,
        understood=sent.brief,
        faults=sent.best.verdict.faults,
    )
    tokens = grade.usage.tokens

    def keep(db: Session) -> None:
        audits.record(db, turn_id, grade.verdict, tokens)
        spending.record(db, day=budget.today(services), sender_id=None, tokens=tokens)

    await services.database.transact(keep)
    logger.info("Audited as %s; it was sent as %s", grade.verdict.status, sent.status)
    return grade.verdict.failure is None or grade.verdict.failure.kind in _OF_THIS_REPLY
