"""/new begins a session without the earlier history; /sessions goes back to one."""

from sqlmodel import Session

from bot.core.cards import Block, Card, bold, button, card_of, italic, marked, shortened
from bot.core.keys import number_in
from bot.core.visit import Visit
from loop.types import BadInputError, day_in
from storage import chats, sessions

_PER_PAGE = 5
_LAST_PAGE = 10**9


async def new(visit: Visit, _text: str) -> None:
    await visit.once(lambda db: chats.close_session(db, visit.chat.id, visit.topic_id))
    await visit.say("chat.new_session")


async def run(visit: Visit, text: str) -> None:
    if not text:
        await visit.show(await _card(visit, page=0))
        return
    place = number_in(text)
    found = await _listed(visit, skip=place - 1, most=1) if place else []
    await _resume(visit, found[0].id if found else 0)


async def press(visit: Visit, argument: str) -> None:
    page, _, session_id = argument.partition(":")
    if session_id:
        await _resume(visit, number_in(session_id) or 0)
    await visit.replace(await _card(visit, min(number_in(page) or 0, _LAST_PAGE)))


async def _resume(visit: Visit, session_id: int) -> None:
    def resume(db: Session) -> str:
        session = sessions.resume(db, visit.chat.id, visit.topic_id, session_id)
        if session is None:
            raise BadInputError("no_such_session")
        return shortened(session.first_request, 60)

    resumed = visit.words("sessions.resumed", request=await visit.once(resume))
    await visit.show(card_of([resumed]), part="resumed")


async def _listed(visit: Visit, *, skip: int, most: int) -> list[sessions.ListedSession]:
    return await visit.read(
        lambda db: sessions.listed(db, visit.chat.id, visit.topic_id, skip=skip, most=most)
    )


async def _card(visit: Visit, page: int) -> Card:
    words, skip = visit.words, page * _PER_PAGE
    found = await _listed(visit, skip=skip, most=_PER_PAGE + 1)
    if not found:
        return await _card(visit, 0) if page else card_of([words("sessions.none")])
    shown = dict(enumerate(found[:_PER_PAGE], skip + 1))
    numbers = [
        button(marked(str(place), session.active), "sessions", page, session.id)
        for place, session in shown.items()
    ]
    older = [button(words("button.older"), "sessions", page + 1)] if found[_PER_PAGE:] else []
    newer = [button(words("button.newer"), "sessions", page - 1)] if page else []
    return card_of(
        [bold(words("sessions.title"))],
        *(_entry(visit, place, session) for place, session in shown.items()),
        [words("sessions.hint")],
        buttons=[numbers, older + newer],
    )


def _entry(visit: Visit, place: int, session: sessions.ListedSession) -> Block:
    words, zone = visit.words, visit.chat.timezone or visit.services.loop.timezone
    about = words("sessions.about", count=session.turns, day=day_in(zone, session.last_used))
    current = words("sessions.current") if session.active else ""
    return [f"{place}. {shortened(session.first_request, 60)}\n", italic(about + current)]
