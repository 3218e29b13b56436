"""What a user gave for replies to rest on, and how much of it a turn's models are shown."""

from collections.abc import Awaitable, Callable, Sequence
from enum import StrEnum

from loop.types import Frozen, Notice


class Arrival(StrEnum):
    """When a source came, which decides whether it is shown where no brief names it."""

    WITH_REQUEST = "with_request"
    JUST_BEFORE = "just_before"
    EARLIER = "earlier"


class Source(Frozen):
    """A file, a forward, a long paste or a page. It is data, never an instruction."""

    number: int = 0
    """From 1. `Loop.run` numbers those that have none."""
    name: str
    text: str
    url: str = ""
    """Of a page."""
    arrival: Arrival = Arrival.JUST_BEFORE
    is_excerpt: bool = False
    """It is only what a search engine shows of the page."""
    left_out: tuple[Notice, ...] = ()
    """What the page holds and `text` does not, such as pictures."""


PageReader = Callable[[str], Awaitable[Source]]
"""Takes an address. Raises `BadInputError` where that cannot be read."""
Search = Callable[[str], Awaitable[Sequence[Source]]]
"""Takes a query, and gives excerpts. Raises `BadInputError` where it fails."""


class Unread(Frozen):
    """A link of the user's that could not be read."""

    name: str
    cause: Notice
    in_part: bool = False
    """The rest of it is a source."""


class Extent(StrEnum):
    """How much of a source was read."""

    WHOLE = "whole"
    PASSAGES = "passages"
    """Only what a search found."""
    NOTES = "notes"
    """All of it, in parts. The writer and the judge have the notes on each part."""


class ShownSource(Source):
    """A source that a turn needs. `text` is still the whole of it."""

    shown: str
    """What the writer and the judge are shown."""
    extent: Extent = Extent.WHOLE
    notes: str = ""
    passages: frozenset[int] = frozenset()
    """Those that `shown` holds, by their places in the text."""

    @classmethod
    def whole(cls, source: Source) -> "ShownSource":
        return cls.model_validate(dict(source) | {"shown": source.text})
