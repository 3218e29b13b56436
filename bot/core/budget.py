"""What is left of the day's tokens. A day runs from midnight to midnight, UTC."""

from datetime import UTC, date, timedelta
from math import ceil
from typing import NamedTuple

from sqlmodel import Session

from bot.core.access import is_owner
from bot.core.ports import Sender
from bot.core.services import Services
from loop.types import Notice
from storage import spending, turns

_CALL_TOKENS = 5000
"""What a call is expected to cost at most, besides a token for each character of the request."""
_ABANDONED_AFTER = timedelta(hours=1)


class Budget(NamedTuple):
    tokens: int
    sender_id: int | None
    """None for everyone together."""

    def left(self, db: Session, services: Services) -> int:
        return self.tokens - spending.spent(db, today(services), self.sender_id)


def today(services: Services) -> date:
    return services.now().astimezone(UTC).date()


def hours_to_renewal(services: Services) -> int:
    now = services.now().astimezone(UTC)
    return ceil(24 - now.hour - now.minute / 60)


def overall_left(db: Session, services: Services) -> int | None:
    """None where there is no overall budget."""
    most = services.limits.daily_tokens
    return max(Budget(most, None).left(db, services), 0) if most else None


def user_tokens(db: Session, services: Services, sender: Sender) -> int:
    """The user's daily budget, or 0 for none."""
    limits = services.limits
    is_guest = limits.guest_daily_tokens and not is_owner(db, services, sender)
    return limits.guest_daily_tokens if is_guest else limits.user_daily_tokens


def left_for(db: Session, services: Services, sender: Sender) -> int | None:
    """The tokens that the user may still spend today. None where no budget binds them."""
    return min((each.left(db, services) for each in _budgets(db, services, sender)), default=None)


def exhausted(db: Session, services: Services, sender: Sender) -> Notice | None:
    """Why this user cannot begin a turn today, if so."""
    for each in _budgets(db, services, sender):
        if each.left(db, services) <= 0:
            code = "overall_budget_spent" if each.sender_id is None else "user_budget_spent"
            return Notice(code=code, values={"count": hours_to_renewal(services)})
    return None


def admit(db: Session, services: Services, sender: Sender) -> tuple[Budget, ...] | None:
    """None while running turns may use up one of the user's budgets: a new turn must wait.

    Otherwise gives the budgets that it shares with running turns, and so must not overrun.
    """
    shared = []
    for each in _budgets(db, services, sender):
        # Adding nothing locks the row, so that two processes do not admit on the same count.
        spending.record(db, day=today(services), sender_id=each.sender_id, tokens=0)
        running = turns.running_since(db, services.now() - _ABANDONED_AFTER, each.sender_id)
        held = sum(services.kinds[kind].most_calls * (_CALL_TOKENS + n) for kind, n in running)
        if held >= each.left(db, services):
            return None
        if running:
            shared.append(each)
    return tuple(shared)


def _budgets(db: Session, services: Services, sender: Sender) -> list[Budget]:
    overall, own = services.limits.daily_tokens, user_tokens(db, services, sender)
    return [each for each in (Budget(overall, None), Budget(own, sender.id)) if each.tokens]
