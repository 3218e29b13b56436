"""Turns a card into messages within Telegram's limits: plain text with entities, never markup."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

import regex

from bot.core.cards import Card, Span, Style
from bot.core.markdown import read_markdown
from bot.core.markdown.runs import Kind, Mark, Range, Run, marked, nested, text_of

# Best first: a stanza or paragraph, a line, a sentence, a clause or word. (?r) searches backwards.
_BREAKS = [
    regex.compile(pattern)
    for pattern in (
        r"(?r)\n[^\S\n]*\n",
        r"(?r)\n",
        r"(?r)[.!?][\"'”’)]? |[。！？][”’」』）]?",
        r"(?r)[ \t，、；]",
    )
]
_GRAPHEME = regex.compile(r"\X")

MAX_UNITS = 4096
MAX_CAPTION_UNITS = 1024
MAX_ENTITIES = 100
MAX_URL_BYTES = 4096
"""Of all the links in a message. Telegram has a limit (ENTITIES_TOO_LONG) but gives no figure."""

# Telegram takes a message of nothing but these for an empty one, and refuses it.
_BLANK = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}\u2800\ufffc]*+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_EMPTY_LINES = re.compile(r"(?:[^\S\n]*+\n)*+")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def furthest(text: str, start: int, units: int) -> int:
    """The end of the longest stretch from `start` that has at most so many UTF-16 units."""
    encoded = text[start : start + units].encode("utf-16-le")
    return start + len(encoded[: 2 * units].decode("utf-16-le", "ignore"))


def best_cut(text: str, start: int, end: int, ranges: Sequence[Range]) -> int:
    """The most natural place after `start` and no later than `end`."""
    # Each message takes a fair share, which also keeps the whole split linear.
    earliest = start + (end - start) // 4
    for pattern in _BREAKS:
        if found := pattern.search(text, earliest, end):
            cut = found.end()
            # Code, a quote or a phrase that can move whole to the next message does so.
            return next((r.start for r in ranges if earliest < r.start < cut < r.end), cut)
    clusters = _GRAPHEME.findall(text[start : end + 1])
    return end + 1 - len(clusters[-1]) if len(clusters) > 1 else end


@dataclass(frozen=True)
class Entity:
    """The fields of Telegram's MessageEntity: `offset` and `length` are in UTF-16 units."""

    type: str
    offset: int
    length: int
    url: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Part:
    text: str
    entities: tuple[Entity, ...] = ()


def render(card: Card) -> tuple[Part, ...]:
    """The messages that show a card: none if it has no visible text.

    Where the card has a file, the first part is short enough to be its caption.
    """
    runs = [run for span in card.spans for run in _runs(span)]
    first_units = MAX_CAPTION_UNITS if card.file else MAX_UNITS
    return tuple(_split(text_of(runs).rstrip(), deque(nested(runs)), first_units))


def _runs(span: Span) -> list[Run]:
    text = _sendable(span.text)
    if span.style is Style.MARKDOWN:
        return read_markdown(text)
    if span.style is Style.PLAIN:
        return [Run(text)]
    return marked([Run(text)], Mark(Kind[span.style.name]))


def _sendable(text: str) -> str:
    """Half a character cannot be encoded, and Telegram's own clean-up would run lines together."""
    whole = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _LINE_END.sub("\n", _CONTROL.sub("", whole))


def _split(text: str, ranges: deque[Range], units: int) -> Iterator[Part]:
    start = 0
    while (start := _past_empty_lines(text, start)) < len(text):
        while ranges and ranges[0].end <= start:
            ranges.popleft()
        nearest = list(islice(ranges, MAX_ENTITIES + 1))
        end = min(furthest(text, start, units), _room_for(nearest, start, len(text)))
        if end < len(text):
            end = best_cut(text, start, end, nearest)
        begun = [ranges.popleft() for r in nearest if r.start < end]
        ranges.extendleft(r for r in reversed(begun) if r.end > end)
        if not _BLANK.fullmatch(text, start, end):
            yield _part(text[start:end].rstrip(), start, begun)
            units = MAX_UNITS
        start = end


def _past_empty_lines(text: str, start: int) -> int:
    """The first line keeps its indentation."""
    empty = _EMPTY_LINES.match(text, start, start + MAX_UNITS)
    return empty.end() if empty else start


def _room_for(ranges: list[Range], start: int, end: int) -> int:
    """Where the first range begins that one message has no room for; else `end`."""
    url_bytes = accumulate(len((r.mark.url or "").encode()) for r in ranges)
    for count, (r, size) in enumerate(zip(ranges, url_bytes, strict=True), 1):
        if (count > MAX_ENTITIES or size > MAX_URL_BYTES) and r.start > start:
            return r.start
    return end


def _part(text: str, origin: int, ranges: list[Range]) -> Part:
    entities = []
    for r in ranges:
        start = max(r.start - origin, 0)
        covered = text[start : max(r.end - origin, 0)]
        # A line break at the edge of a quote or a block would show as an empty line.
        start += len(covered) - len(covered.lstrip("\n"))
        if covered.strip():
            offset, length = utf16_length(text[:start]), utf16_length(covered.strip("\n"))
            entities.append(Entity(r.mark.kind.value, offset, length, r.mark.url, r.mark.language))
    return Part(text, tuple(entities))
