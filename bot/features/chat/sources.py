"""/sources lists and removes what a session was given; a turn is handed all of that."""

from collections.abc import Collection, Sequence
from functools import partial

from sqlmodel import Session

from bot.core.cards import Card, button, card_of, in_rows, plain_card, shortened, titled
from bot.core.keys import number_in
from bot.core.visit import Visit
from loop.records import Arrival, Source
from loop.types import MAX_SOURCES, BadInputError
from storage import Database, chats, sources
from storage.tables import Turn


def arrivals(
    db: Session, turn: Turn, earlier: Sequence[Turn], attached: Collection[int]
) -> dict[int, Arrival]:
    """When each of the turn's sources came, by its id. Ids keep the texts out of the journal.

    A source came just before if at most one turn since has brought none: so parts that are sent
    one by one stay together, and a "thanks" does not part a file from its question.
    """
    since = max(
        sorted(each.id for each in earlier if not each.input.get("sources"))[:-1], default=0
    )

    def arrival(entry: sources.Entry) -> Arrival:
        if entry.number in attached:
            return Arrival.WITH_REQUEST
        return Arrival.JUST_BEFORE if since <= entry.after_turn < turn.id else Arrival.EARLIER

    return {each.id: arrival(each) for each in sources.listed_for(db, turn)}


async def load(database: Database, wanted: dict[int, Arrival]) -> list[Source]:
    """One at a time, so that other chats are read in between. One may since have been removed."""
    return [
        source.model_copy(update={"arrival": arrival})
        for source_id, arrival in wanted.items()
        if (source := await database.read(partial(sources.find, source_id=source_id)))
    ]


async def run(visit: Visit, text: str) -> None:
    match text.lower().replace(",", " ").split():
        case [] | ["list"]:
            pass
        case ["clear"] | ["remove" | "delete", "all"]:
            await visit.once(lambda db: sources.remove(db, _listed(visit, db)))
        case ["remove" | "delete", *numbers] if numbers:
            await visit.once(partial(_remove, visit, set(map(number_in, numbers))))
        case _:
            raise BadInputError("sources_usage")
    await visit.show(await _card(visit))


async def press(visit: Visit, argument: str) -> str:
    """A button holds the row's id, since each session numbers its own sources."""

    def remove(db: Session) -> bool:
        meant = [each for each in _listed(visit, db) if each.id == number_in(argument)]
        sources.remove(db, meant)
        return bool(meant)

    removed = await visit.once(remove)
    await visit.replace(await _card(visit))
    return visit.words("sources.removed" if removed else "sources.gone")


def _listed(visit: Visit, db: Session) -> list[sources.Entry]:
    session = chats.active_session(db, visit.chat.id, visit.topic_id)
    return sources.listed(db, session.id) if session else []


def _remove(visit: Visit, numbers: set[int | None], db: Session) -> None:
    meant = [each for each in _listed(visit, db) if each.number in numbers]
    if len(meant) < len(numbers):
        raise BadInputError("no_such_source")
    sources.remove(db, meant)


async def _card(visit: Visit) -> Card:
    words, listed = visit.words, await visit.read(partial(_listed, visit))
    if not listed:
        return plain_card(words("sources.none"))
    lines = [
        [words("sources.entry", **each._asdict() | {"name": shortened(each.name, 48)})]
        for each in listed
    ]
    buttons = [
        button(words("sources.remove", number=each.number), "sources", each.id) for each in listed
    ]
    return card_of(
        titled(words("sources.title", count=len(listed), most=MAX_SOURCES), lines),
        [words("sources.about")],
        buttons=in_rows(buttons, 3),
    )
