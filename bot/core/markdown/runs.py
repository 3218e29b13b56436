"""Formatted text as a flat sequence of runs, and as ranges that nest as Telegram allows."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """The values are Telegram's names. Where two start together, the earlier is the outer."""

    QUOTE = "blockquote"
    FOLDED = "expandable_blockquote"
    BOLD = "bold"
    ITALIC = "italic"
    UNDERLINE = "underline"
    STRUCK = "strikethrough"
    LINK = "text_link"
    CODE = "code"
    BLOCK = "pre"


@dataclass(frozen=True)
class Mark:
    kind: Kind
    url: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class Run:
    """A stretch of text that looks the same throughout."""

    text: str
    marks: frozenset[Mark] = frozenset()

    def has(self, *kinds: Kind) -> bool:
        return any(mark.kind in kinds for mark in self.marks)


def marked(runs: Iterable[Run], *marks: Mark) -> list[Run]:
    return [Run(run.text, run.marks.union(marks)) for run in runs]


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs)


def joined(pieces: Iterable[list[Run]], separator: str) -> list[Run]:
    return [run for piece in pieces for run in (Run(separator), *piece)][1:]


_QUOTES = (Kind.QUOTE, Kind.FOLDED)
_FIXED_WIDTH = (Kind.CODE, Kind.BLOCK)
_DEPTH = {kind: depth for depth, kind in enumerate(Kind)}


@dataclass
class Range:
    """A mark over text[start:end], counted in code points."""

    mark: Mark
    start: int
    end: int


def nested(runs: Iterable[Run]) -> list[Range]:
    """Ranges in the order of their starts, the outer first. No two overlap in part."""
    ranges: list[Range] = []
    stack: list[Range] = []
    at = 0
    for run in runs:
        if not run.text:
            continue
        wanted = _allowed(run)
        stack = _continued(stack, wanted)
        for mark in sorted(wanted - {r.mark for r in stack}, key=lambda mark: _DEPTH[mark.kind]):
            stack.append(Range(mark, at, at))
            ranges.append(stack[-1])
        at += len(run.text)
        for open_range in stack:
            open_range.end = at
    return ranges


def _allowed(run: Run) -> set[Mark]:
    """Code may stand in a quote, but not in a link or in emphasis."""
    if run.has(Kind.LINK):
        return {mark for mark in run.marks if mark.kind not in _FIXED_WIDTH}
    if run.has(*_FIXED_WIDTH):
        return {mark for mark in run.marks if mark.kind in _FIXED_WIDTH + _QUOTES}
    return set(run.marks)


def _continued(stack: list[Range], wanted: set[Mark]) -> list[Range]:
    """A range ends with any range around it, and where a quote begins."""
    if any(mark.kind in _QUOTES for mark in wanted - {r.mark for r in stack}):
        return []
    return stack[: next((i for i, r in enumerate(stack) if r.mark not in wanted), len(stack))]
