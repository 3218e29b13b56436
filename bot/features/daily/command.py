"""/daily: sets, lists and removes the requests that are made every day."""

import re
from collections.abc import Sequence
from functools import partial

from sqlmodel import Session

from bot.core.cards import Block, Card, bold, button, card_of, code, in_rows, shortened
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.daily.timetable import Timetable, read_order
from loop.types import BadInputError, check_request
from storage import dailies
from storage.tables import Daily

MOST_DAILIES = 10
_REMOVAL = re.compile(r"(?:remove|delete|stop|off|cancel|删除|取消)\s*(\d*)", re.IGNORECASE)
_BUTTONS_IN_A_ROW = 3


async def run(visit: Visit, text: str) -> None:
    if visit.contact.address.platform != "telegram":
        raise BadInputError("daily_needs_telegram")
    news = ""
    if removal := _REMOVAL.fullmatch(text):
        await visit.once(partial(_remove_numbered, visit, removal[1]))
        news = visit.words("daily.removed")
    elif text and text.lower() != "list":
        timetable, request = read_order(text)
        check_request(request)
        await visit.once(partial(_add, visit, timetable, request))
        now = visit.services.now()
        is_today = timetable.day_of(timetable.next_after(now)) == timetable.day_of(now)
        news = visit.words("daily.from_today" if is_today else "daily.from_tomorrow")
    await visit.show(await _card(visit, news))


async def press(visit: Visit, daily_id: str) -> str:
    removed = await visit.once(
        lambda db: dailies.remove(db, visit.chat.id, number_in(daily_id) or 0)
    )
    await visit.replace(await _card(visit))
    return visit.words("daily.removed" if removed else "notice.no_such_daily")


def _here(visit: Visit, db: Session) -> Sequence[Daily]:
    return dailies.in_topic(db, visit.chat.id, visit.topic_id)


def _add(visit: Visit, timetable: Timetable, request: str, db: Session) -> None:
    there, sender = _here(visit, db), visit.contact.sender
    if any((Timetable(each.at, each.zone), each.request) == (timetable, request) for each in there):
        raise BadInputError("daily_exists")
    if len(there) >= MOST_DAILIES:
        raise BadInputError("too_many_dailies", most=MOST_DAILIES)
    daily = Daily(
        chat_id=visit.chat.id,
        topic_id=visit.topic_id,
        sender_id=sender.id,
        username=sender.username,
        language=sender.language,
        at=timetable.at,
        zone=timetable.zone,
        request=request,
        next_at=timetable.next_after(visit.services.now()),
    )
    db.add(daily)


def _remove_numbered(visit: Visit, typed: str, db: Session) -> None:
    """Where there is only one, it needs no number."""
    there = dict(enumerate(_here(visit, db), 1))
    daily = there.get(number_in(typed) or 0) if typed or len(there) > 1 else there.get(1)
    if daily is None:
        raise BadInputError("no_such_daily")
    dailies.remove(db, visit.chat.id, daily.id)


async def _card(visit: Visit, news: str = "") -> Card:
    words, there = visit.words, dict(enumerate(await visit.read(partial(_here, visit)), 1))
    if not there:
        return card_of([news], [words("daily.none"), "\n", code(words("daily.example"))])
    buttons = [
        button(words("daily.remove", number=place), "daily", daily.id)
        for place, daily in there.items()
    ]
    return card_of(
        [news],
        [bold(words("daily.title"))],
        *(_entry(place, daily) for place, daily in there.items()),
        buttons=in_rows(buttons, _BUTTONS_IN_A_ROW),
    )


def _entry(place: int, daily: Daily) -> Block:
    return [f"{place}. {daily.at:%H:%M} {daily.zone}\n", shortened(daily.request, 100)]
