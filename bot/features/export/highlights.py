"""Finds the places in a draft that its verdict points at."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Literal

import prosody
from loop.checks import places_of
from loop.records import Verdict
from loop.text import locate


@dataclass(frozen=True)
class Highlight:
    start: int
    end: int
    kind: Literal["met", "unmet", "fault"]
    number: int | None = None
    """For evidence: the place of its rating in the verdict, from 1."""


@dataclass(frozen=True)
class Stretch:
    text: str
    kinds: tuple[str, ...]
    """Of every highlight that covers it."""
    numbers: tuple[int, ...]
    """The ratings whose evidence ends here."""


def highlighted(draft: str, verdict: Verdict) -> list[Stretch]:
    """The whole draft, cut wherever a highlight starts or ends, since highlights can overlap."""
    highlights = [*_evidence(draft, verdict), *_typos(draft, verdict), *_faults(draft, verdict)]
    edges = sorted({0, len(draft), *(edge for h in highlights for edge in (h.start, h.end))})
    return [
        Stretch(
            draft[start:end],
            tuple(sorted({h.kind for h in highlights if h.start <= start < h.end})),
            tuple(sorted({h.number for h in highlights if h.number and h.end == end})),
        )
        for start, end in pairwise(edges)
    ]


def _evidence(draft: str, verdict: Verdict) -> Iterator[Highlight]:
    for number, rating in enumerate(verdict.ratings, 1):
        for quote in rating.evidence:
            if place := locate(quote, draft):
                yield Highlight(*place, "met" if rating.met else "unmet", number)


def _typos(draft: str, verdict: Verdict) -> Iterator[Highlight]:
    for typo in verdict.typos:
        yield from (Highlight(*place, "fault") for place in places_of(typo, draft))


def _faults(draft: str, verdict: Verdict) -> Iterator[Highlight]:
    """A verse fault counts lines as its form does, without the title and by clause in Chinese."""
    placed = [f for f in verdict.faults if f.kind in set(prosody.Aspect) and f.line and f.text]
    if not placed or not verdict.form:
        return
    lines = prosody.check(draft, verdict.form).lines
    for fault, line in product(placed, lines):
        start = line.start + (fault.column or 1) - 1
        if fault.line == line.number and draft.startswith(fault.text, start):
            yield Highlight(start, start + len(fault.text), "fault")
