"""What a user gave for replies to rest on, and how much of it a turn's models are shown."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from enum import StrEnum
from itertools import groupby
from typing import Self

import regex

from loop.types import Frozen, Notice

Passage = tuple[int, int]
"""A source's number, and a place in it: its passages count from 0."""

PASSAGE_LENGTH = 500
_MARGIN = 150
"""Characters on both sides, so that a sentence which straddles two passages is read whole."""
_WORDS_END = regex.compile(r"[\p{Latin}\d.,]{1,30}")
_WORDS_START = regex.compile(_WORDS_END.pattern, regex.REVERSE)
_GAP = "\n[…]\n"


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

    shown: str = ""
    """What the writer and the judge are shown."""
    extent: Extent = Extent.PASSAGES
    notes: str = ""
    passages: frozenset[int] = frozenset()
    """Those that `shown` holds, by their places in the text."""

    @classmethod
    def whole(cls, source: Source) -> Self:
        return cls.model_validate(dict(source) | {"shown": source.text, "extent": Extent.WHOLE})

    @classmethod
    def unseen(cls, source: Source) -> Self:
        """With none of it shown yet."""
        return cls.model_validate({name: getattr(source, name) for name in Source.model_fields})

    def plus(self, places: Iterable[int]) -> Self:
        """With these passages too, all in the order of the text, after any notes."""
        passages = self.passages.union(places)
        runs = [
            [place for _, place in run]
            for _, run in groupby(enumerate(sorted(passages)), lambda pair: pair[1] - pair[0])
        ]
        cuts = [self.cut(run[0], run[-1]) for run in runs]
        extent = Extent.WHOLE if cuts == [self.text] else self.extent
        shown = _GAP.join(filter(None, [self.notes, *cuts]))
        return self.model_copy(update={"shown": shown, "extent": extent, "passages": passages})

    def cut(self, first: int, last: int) -> str:
        """A run of passages. No word or figure is cut: half of "3600" would read as "36"."""
        start, end = max(first * PASSAGE_LENGTH - _MARGIN, 0), (last + 1) * PASSAGE_LENGTH + _MARGIN
        before, after = _WORDS_START.match(self.text, 0, start), _WORDS_END.match(self.text, end)
        return self.text[before.start() if before else start : after.end() if after else end]
