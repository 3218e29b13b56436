"""Lay a poem over a pattern, so that a wrong length can be traced to its line."""

import heapq
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from math import log
from typing import NamedTuple

from prosody.chinese.sounds import CILIN, groups_of
from prosody.chinese.tunes import Variant
from prosody.chinese.verse import LONGEST_CLAUSE, Verse, between, positions

# What each departure costs; only their proportions matter.
WRONG_LINE = 4.0
WRONG_CHARACTER = 1.0
UNTYPED_BREAK = 1.0
EXTRA_BREAK = 1.0
UNUSUAL_BREAK = 0.5
# A wrong line that is also cut out of a typed clause: more likely, that clause is too long.
OFFCUT = 4.0
WRONG_TONE = 0.3
LOST_RHYME = 0.6
RARITY = 0.5
# Even a sound line costs a little, so the search leans towards readings that have come further.
HASTE = 0.04
# Past this many steps the text is far from every pattern, and the search turns greedy.
MOST_STEPS = 1500


class Segment(NamedTuple):
    """Characters `start:end` of the poem, against `first:last` of the pattern.

    A missing line has no characters; an extra line has no part of the pattern.
    """

    start: int
    end: int
    first: int
    last: int

    @property
    def found(self) -> int:
        return self.end - self.start

    @property
    def expected(self) -> int:
        return self.last - self.first


class Fit(NamedTuple):
    variant: Variant
    segments: tuple[Segment, ...]
    cost: float = 0.0

    @property
    def wrong_lines(self) -> int:
        return sum(segment.found != segment.expected for segment in self.segments)


def exact(verse: Verse, variant: Variant) -> Fit | None:
    """The fit if the structure is right. A break may be added or left out, but not moved."""
    if len(verse) != variant.length:
        return None
    stray = verse.breaks & ~variant.known_breaks
    if stray:
        missing = variant.fixed_breaks & ~verse.breaks
        for start, end in pairwise((0, *positions(verse.breaks & variant.known_breaks))):
            if stray & between(start, end) and missing & between(start, end):
                return None
    cuts = verse.breaks | variant.firm_breaks | (variant.usual_breaks & verse.unmarked)
    segments = (Segment(start, end, start, end) for start, end in pairwise((0, *positions(cuts))))
    return Fit(variant, tuple(segments))


def nearest(verse: Verse, variants: Sequence[Variant]) -> Fit:
    """The cheapest way to read the poem as any of the variants, by A* search."""
    order = count()
    commonest = max(variant.poems for variant in variants) + 1
    queue: list[tuple[float, int, float, int, tuple[Segment, ...]]] = []
    for index, variant in enumerate(variants):
        cost = RARITY * log(commonest / (variant.poems + 1))
        queue.append(
            (cost + _length_cost(len(verse), variant.length), next(order), cost, index, ())
        )
    heapq.heapify(queue)
    seen = set()
    while True:
        _, _, cost, index, segments = heapq.heappop(queue)
        variant = variants[index]
        start, first = (segments[-1].end, segments[-1].last) if segments else (0, 0)
        if (start, first) == (len(verse), variant.length):
            return Fit(variant, segments, cost)
        if (index, start, first) in seen:
            continue
        seen.add((index, start, first))
        if len(seen) > MOST_STEPS:
            queue.clear()
        for segment, step in _steps(verse, variant, start, first):
            rest = _length_cost(len(verse) - segment.end, variant.length - segment.last)
            rest -= HASTE * segment.last
            entry = (cost + step + rest, next(order), cost + step, index, (*segments, segment))
            if len(seen) > MOST_STEPS:
                seen.discard((index, segment.end, segment.last))
            heapq.heappush(queue, entry)


def clause_by_clause(verse: Verse, variant: Variant) -> Fit:
    """Each typed clause against the pattern's clause of the same number."""
    typed, wanted = verse.clauses, variant.clauses
    typed += ((len(verse), len(verse)),) * (len(wanted) - len(typed))
    wanted += ((variant.length, variant.length),) * (len(typed) - len(wanted))
    return Fit(variant, tuple(Segment(*a, *b) for a, b in zip(typed, wanted, strict=True)))


def _length_cost(found: int, expected: int) -> float:
    return 0.0 if found == expected else WRONG_LINE + WRONG_CHARACTER * abs(found - expected)


def _steps(
    verse: Verse, variant: Variant, start: int, first: int
) -> Iterator[tuple[Segment, float]]:
    """Each way to read the next line, with its cost."""
    typed = verse.ends[bisect_right(verse.ends, start) :][:3]
    surplus = (len(verse) - start) - (variant.length - first)
    if surplus > 0:
        end = min(typed[0], start + surplus) if verse.unmarked >> (start + 1) & 1 else typed[0]
        yield Segment(start, end, first, first), _length_cost(end - start, 0)
    for last, unusual in variant.next_breaks[first]:
        expected = last - first
        if surplus < 0:
            yield Segment(start, start, first, last), _length_cost(0, expected) + unusual
        ends = {end for end in typed if end - start <= expected + LONGEST_CLAUSE}
        if verse.unmarked:
            near = range(start + max(1, expected - 2), start + expected + 3)
            ends.update(end for end in near if verse.unmarked >> end & 1)
        if start + expected <= len(verse):
            ends.add(start + expected)
        for end in sorted(ends):
            if not _moves_a_break(verse, start, end):
                segment = Segment(start, end, first, last)
                yield segment, UNUSUAL_BREAK * unusual + _line_cost(verse, variant, segment)


def _moves_a_break(verse: Verse, start: int, end: int) -> bool:
    """A line may join typed clauses or be part of one, but not take part of a second."""
    edges = verse.breaks | verse.unmarked | 1
    return bool(verse.breaks & between(start, end)) and not edges >> start & edges >> end & 1


def _line_cost(verse: Verse, variant: Variant, segment: Segment) -> float:
    start, end, first, last = segment
    cost = _length_cost(end - start, last - first)
    cost += EXTRA_BREAK * (verse.breaks & between(start, end)).bit_count()
    edges = verse.breaks | verse.unmarked | 1
    if not edges >> end & 1:
        cost += UNTYPED_BREAK
    if segment.found != segment.expected and not edges >> start & 1:
        cost += OFFCUT
    cost += WRONG_TONE * clashes(verse, variant, segment)
    if verse.unmarked and last - 1 in variant.closing_rhyme:
        closing = groups_of(verse.characters[-1], CILIN)
        if set(closing).isdisjoint(groups_of(verse.characters[end - 1], CILIN)):
            cost += LOST_RHYME
    return cost


def clashes(verse: Verse, variant: Variant, segment: Segment) -> int:
    """How many of a line's tones are wrong."""
    shared = min(segment.found, segment.expected)
    head = _clash_bits(verse, variant, segment.start, segment.first, shared)
    if segment.found == segment.expected or not head:
        return head.bit_count()
    # The slip is somewhere in the line: what is before it aligns left, and the rest right.
    tail = _clash_bits(verse, variant, segment.end - shared, segment.last - shared, shared)
    return min(
        (head & ((1 << cut) - 1) | tail >> cut << cut).bit_count() for cut in range(shared + 1)
    )


def _clash_bits(verse: Verse, variant: Variant, start: int, first: int, length: int) -> int:
    level = verse.level >> start & variant.oblique >> first
    oblique = verse.oblique >> start & variant.level >> first
    return (level | oblique) & ((1 << length) - 1)
