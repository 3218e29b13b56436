"""What is left of the day's tokens. A day runs from midnight to midnight, UTC."""

from datetime import UTC, date
from math import ceil

from sqlmodel import Session

from bot.core.services import Services
from loop.types import Notice
from storage import spending


def today(services: Services) -> date:
    return services.now().astimezone(UTC).date()


def hours_to_renewal(services: Services) -> int:
    now = services.now().astimezone(UTC)
    return ceil(24 - now.hour - now.minute / 60)


def overall_left(db: Session, services: Services) -> int | None:
    """None where there is no overall budget."""
    most = services.limits.daily_tokens
    return max(most - spending.spent(db, today(services)), 0) if most else None


def user_left(db: Session, services: Services, sender_id: int) -> int | None:
    """None where there is no budget for each user."""
    most = services.limits.user_daily_tokens
    return max(most - spending.spent(db, today(services), sender_id), 0) if most else None


def exhausted(db: Session, services: Services, sender_id: int) -> Notice | None:
    """Why this user cannot begin a turn today, if so."""
    values = {"count": hours_to_renewal(services)}
    if overall_left(db, services) == 0:
        return Notice(code="overall_budget_spent", values=values)
    if user_left(db, services, sender_id) == 0:
        return Notice(code="user_budget_spent", values=values)
    return None
