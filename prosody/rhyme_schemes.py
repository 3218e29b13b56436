"""Which lines of a poem rhyme with which, and so which rhyme scheme it keeps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from typing import Protocol

from prosody import schemes
from prosody.report import Fault, Line, Pattern, Unit

# How many lines back a rhyme is still heard.
RHYME_REACH = 4


class Match(IntEnum):
    NONE = 0
    NEAR = 1
    FULL = 2


class Poem(Protocol):
    """A poem's lines, with what their language knows about them. Lines are indexed from 0."""

    lines: tuple[Line, ...]
    unit: Unit

    def tokens(self, line: int) -> list[str]: ...

    def ending(self, line: int) -> tuple[str, int]:
        """The last word and its column."""

    def match(self, one: int, other: int) -> Match: ...

    def same_word(self, one: int, other: int) -> bool: ...

    def length(self, line: int) -> int: ...

    def metre(self, lines: Sequence[Line], foot: str) -> tuple[list[Fault], list[Fault]]:
        """Faults and advice about the lines' lengths and beat. Each line has its `need`."""

    def heard(self, line: Line, foot: str = "") -> str:
        """The line's tones or stresses."""

    def rhymes(self, line: int) -> tuple[str, ...]: ...


def earlier_rhyme(poem: Poem, line: int, least: Match) -> int | None:
    earlier = range(line - 1, max(line - RHYME_REACH, 0) - 1, -1)
    found = (o for o in earlier if poem.match(o, line) >= least and not poem.same_word(o, line))
    return next(found, None)


def _heard_rhymes(poem: Poem) -> list[int]:
    """For each line, the first line of its rhyme."""
    sets = list(range(len(poem.lines)))
    for line in sets[1:]:
        partner = earlier_rhyme(poem, line, Match.FULL)
        partner = earlier_rhyme(poem, line, Match.NEAR) if partner is None else partner
        if partner is not None and poem.match(sets[partner], line):
            sets[line] = sets[partner]
    return sets


def _lettered(shape: Pattern, sets: list[int]) -> Pattern:
    names = list(dict.fromkeys(each for each in sets if sets.count(each) > 1))
    letters = [schemes.letter(names.index(each)) if each in names else "" for each in sets]
    lines = (replace(line, rhyme=rhyme) for line, rhyme in zip(shape.lines, letters, strict=True))
    return schemes.amend(shape, list(lines))


def invented(poem: Poem, shape: Pattern) -> Pattern | None:
    """The poem's own scheme, if every line rhymes in it and it is more than a run of couplets."""
    sets = _heard_rhymes(poem)
    if any(sets.count(each) == 1 for each in sets) or sets[::2] == sets[1::2]:
        return None
    own = _lettered(shape, sets)
    return replace(own, stanzas=(own.lines,), variant="".join(line.rhyme for line in own.lines))


def as_rhymed(poem: Poem, shape: Pattern) -> Pattern:
    """The rhyme scheme that the poem has, where any will do. Of two lines in a row, one at least
    must rhyme; where neither does, the second is held to the line two before it."""
    count, sets = len(poem.lines), _heard_rhymes(poem)
    for line in range(1, count):
        together = poem.lines[line].stanza == poem.lines[line - 1].stanza or line == count - 1 == 1
        if together and sets.count(sets[line]) == sets.count(sets[line - 1]) == 1:
            sets[line] = sets[line + 2 if line == 1 and count > 3 else max(line - 2, 0)]
    if len(set(sets)) == count:
        sets[-1] = sets[-2]
    return _lettered(shape, sets)


def rhymed_lines(pattern: Pattern) -> list[list[int]]:
    sets = defaultdict(list)
    for index, line in enumerate(pattern.lines):
        if line.rhyme:
            sets[line.rhyme].append(index)
    return [lines for lines in sets.values() if len(lines) > 1]


def anchor_of(poem: Poem, lines: list[int]) -> int:
    """The line that most others rhyme with, so that the fewest are blamed."""

    def support(line: int) -> tuple[int, int]:
        matches = [poem.match(line, other) for other in lines if other != line]
        return sum(map(bool, matches)), sum(matches)

    return max(lines, key=support) if len(lines) > 2 else lines[0]


def nearest(poem: Poem, shapes: Sequence[Pattern], by_length: bool) -> Pattern:
    @cache
    def matches(lines: tuple[int, ...]) -> list[Match]:
        anchor = anchor_of(poem, list(lines))
        return [poem.match(anchor, line) for line in lines if line != anchor]

    def misfit(shape: Pattern) -> tuple[int, int, int]:
        found = [match for lines in rhymed_lines(shape) for match in matches(tuple(lines))]
        wanted = enumerate(line.length or 0 for line in shape.lines) if by_length else ()
        lengths = sum(abs(poem.length(line) - length) for line, length in wanted)
        return found.count(Match.NONE), found.count(Match.NEAR), lengths

    usual_will_do = len(shapes) == 1 or not (by_length or misfit(shapes[0])[0])
    return shapes[0] if usual_will_do else min(shapes, key=misfit)
