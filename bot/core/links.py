"""Reads the links in a user's own message."""

import asyncio
from collections.abc import Sequence

from loop.records import Arrival, PageReader, Source, Unread
from loop.text import addresses_in, short_address
from loop.types import BadInputError, Notice

MOST_LINKS = 5
LONG_PASTE = 4000
ENDS_OF_A_PASTE = 300
"""Characters at each end in which the user's own request may stand."""


def links_in(request: str) -> list[str]:
    """Those in the midst of a long paste are the pasted text's, and not the user's."""
    found = addresses_in(request)
    if len(request) < LONG_PASTE:
        return found
    ends = (request.partition("\n\n")[0], request.rpartition("\n\n")[2])
    own = [url for end in ends if len(end) <= ENDS_OF_A_PASTE for url in addresses_in(end)]
    return [each for each in found if each in own]


async def read_links(
    reader: PageReader | None, links: Sequence[str]
) -> tuple[list[Source], list[Unread]]:
    """The pages, read side by side, and what could not be read."""

    async def read(url: str) -> Source | Unread:
        try:
            return await read_link(reader, url)
        except BadInputError as error:
            return Unread(name=short_address(url), cause=error.notice)

    results = await asyncio.gather(*map(read, links[:MOST_LINKS]))
    pages = [each for each in results if isinstance(each, Source)]
    unread = [each for each in results if isinstance(each, Unread)]
    unread += [Unread(name=e.name, cause=note, in_part=True) for e in pages for note in e.left_out]
    if rest := links[MOST_LINKS:]:
        cause = Notice(code="too_many_links", values={"limit": MOST_LINKS, "count": len(rest)})
        unread.append(Unread(name=", ".join(map(short_address, rest)), cause=cause))
    return pages, unread


async def read_link(reader: PageReader | None, url: str) -> Source:
    """Raises `BadInputError`."""
    if reader is None:
        raise BadInputError("links_off", name=short_address(url))
    return (await reader(url)).model_copy(update={"arrival": Arrival.WITH_REQUEST})
