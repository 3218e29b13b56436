"""Queues the daily requests whose time has come."""

import logging
from datetime import date, datetime, timedelta

from bot.catalogue import words_for
from bot.core.access import Access, access_of
from bot.core.cards import card_of, shortened
from bot.core.ports import Address, Contact, Sender
from bot.core.queueing import Order, queue_turn
from bot.core.services import Services
from bot.core.visit import Visit
from bot.features.chat.reply import ReplyInput, ReplyKind
from bot.features.daily.timetable import Timetable
from loop.types import BadInputError
from storage import dailies
from storage.tables import Chat, Daily

logger = logging.getLogger(__name__)

# Any later, a piece from the day before would only crowd out today's.
_GRACE_PAST_MIDNIGHT = timedelta(hours=3)


async def send_dailies(services: Services) -> None:
    """Safe to repeat and to run in several processes: each day's turn has a receipt."""
    for daily, chat in await services.database.read(lambda db: dailies.due(db, services.now())):
        try:
            await _send_and_reschedule(services, daily, chat)
        except Exception:  # It stays due, and must not hold up the others.
            logger.exception("Daily request %d could not be queued", daily.id)


async def _send_and_reschedule(services: Services, daily: Daily, chat: Chat) -> None:
    timetable, now = Timetable(daily.at, daily.zone), services.now()
    if not chat.blocked and (day := _day_to_send(timetable, now)):
        await _queue(services, daily, chat, day)
    following = timetable.next_after(now)
    await services.database.transact(lambda db: dailies.reschedule(db, daily.id, following))


def _day_to_send(timetable: Timetable, now: datetime) -> date | None:
    """After downtime only the latest piece is made up for, and only while it is fresh."""
    day = timetable.latest_day(now)
    fresh = day == timetable.day_of(now) or now - timetable.on(day) < _GRACE_PAST_MIDNIGHT
    return day if fresh else None


async def _queue(services: Services, daily: Daily, chat: Chat, day: date) -> None:
    contact = Contact(
        key=f"daily:{daily.id}:{day}",
        address=Address(platform="telegram", chat_id=chat.external_id, topic_id=daily.topic_id),
        sender=Sender(id=daily.sender_id, username=daily.username),
    )
    access = await access_of(services, contact)
    if Access.ALLOWED not in access:
        return
    words = words_for(daily.language, chat.language)
    visit = Visit(services, contact, chat, words, access)
    heading = [words("daily.heading", request=shortened(daily.request, 100))]
    await visit.show(card_of(heading))
    try:
        await queue_turn(
            visit, Order(ReplyKind.name, daily.request, ReplyInput(timezone=daily.zone))
        )
    except BadInputError as error:
        await visit.show(card_of(heading, [words("daily.skipped", why=words.notice(error.notice))]))
