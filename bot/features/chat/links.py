"""A turn reads its request's links, and keeps their pages as sources of the session."""

from collections.abc import Sequence
from functools import partial

from sqlmodel import Session

from bot.core.links import read_links
from bot.core.turn_kind import Run
from loop.records import Arrival, Opening, Source, Unread
from loop.text import short_address
from loop.types import MAX_SOURCES, Notice
from storage import outcomes, sources

Linked = tuple[dict[int, Arrival], list[Unread]]
"""The pages by their ids, which keep their texts out of the journal, and what was not read."""


async def open_links(run: Run, turn_id: int, links: Sequence[str]) -> Linked:
    """In one step, so that a replay fetches nothing."""

    async def read_and_keep() -> Linked:
        pages, unread = await read_links(run.loop.pages, links)
        kept, no_room = await run.database.transact(partial(_keep, turn_id, pages))
        return kept, unread + no_room

    if not links:
        return {}, []
    if run.loop.pages and (told := run.on_event(Opening(name=short_address(links[0])))):
        await told
    return await run.step("links", read_and_keep)


def _keep(turn_id: int, pages: Sequence[Source], db: Session) -> Linked:
    turn = outcomes.lock_unfinished(db, turn_id)
    if turn is None:  # It was stopped or erased meanwhile.
        return {}, []
    kept, no_room = {}, []
    for page in pages:
        if source_id := sources.put_page(db, turn, page):
            kept[source_id] = Arrival.WITH_REQUEST
        else:
            cause = Notice(code="link_no_room", values={"name": page.name, "limit": MAX_SOURCES})
            no_room.append(Unread(name=page.name, cause=cause))
    return kept, no_room
