"""A Chinese poem as bare characters, each of which remembers where it was typed."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from prosody.chinese.sounds import HAN_RANGES, LEVEL, OBLIQUE, tone_of
from prosody.chinese.tunes import mask, tone_mask
from prosody.finding import Passage
from prosody.report import Line
from prosody.rows import with_emphasis

# □ stands for a lost character. Brackets hold a gloss; quotes and emphasis end no clause.
_TOKEN = re.compile(
    rf"(?P<words>[{HAN_RANGES}□]+)|[(（\[][^()（）\[\]]{{0,60}}[)）\]]"
    r"|[*_`\"'“”‘’「」『』\u200b-\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]+|(?P<space>\s+)|(?P<mark>.)"
)
_FULL_STOP = re.compile(r"[*”」]*[。！？.!?]")
# A longer run of characters was typed without its punctuation.
LONGEST_CLAUSE = 10


@dataclass(frozen=True)
class Verse:
    passage: Passage
    characters: str
    offsets: tuple[int, ...]
    ends: tuple[int, ...]
    """Where the typed clauses end."""
    stanzas: tuple[int, ...]
    """Where the typed stanzas end."""
    book: str = ""
    """The rhyme book to read it by; empty for the form's usual one."""
    group: str = ""
    """The rhyme group that was set for it, if any."""

    @classmethod
    def read(cls, passage: Passage, book: str = "", group: str = "") -> "Verse":
        offsets: list[int] = []
        ends, spaces, stanzas = set(), set(), []
        for stanza in passage.stanzas:
            for row in stanza:
                for token in _TOKEN.finditer(passage.source, row.start, row.end):
                    if token.lastgroup == "words":
                        offsets += range(*token.span())
                    elif token.lastgroup == "mark":
                        ends.add(len(offsets))
                    elif token.lastgroup == "space":
                        spaces.add(len(offsets))
                ends.add(len(offsets))
            stanzas.append(len(offsets))
        if 2 * len(spaces) < len(offsets):  # else the characters are merely spaced out
            ends |= spaces
        characters = "".join([passage.source[offset] for offset in offsets])
        clause_ends = tuple(sorted(ends - {0}))
        return cls(passage, characters, tuple(offsets), clause_ends, tuple(stanzas), book, group)

    def __len__(self) -> int:
        return len(self.characters)

    @cached_property
    def clauses(self) -> tuple[tuple[int, int], ...]:
        return tuple(pairwise((0, *self.ends)))

    @cached_property
    def tones(self) -> str:
        return "".join([tone_of(character, self.book) for character in self.characters])

    @cached_property
    def breaks(self) -> int:
        return mask(self.ends)

    @cached_property
    def unmarked(self) -> int:
        """The places inside runs that were typed without punctuation."""
        runs = [(start, end) for start, end in self.clauses if end - start > LONGEST_CLAUSE]
        return sum(between(start, end) for start, end in runs)

    @cached_property
    def level(self) -> int:
        return tone_mask(self.tones, LEVEL)

    @cached_property
    def oblique(self) -> int:
        return tone_mask(self.tones, OBLIQUE)

    def ends_sentence(self, end: int) -> bool:
        after = self.offsets[end - 1] + 1
        return end == len(self) or bool(_FULL_STOP.match(self.passage.source, after))

    def span(self, start: int, end: int) -> tuple[int, int]:
        return with_emphasis(self.passage.source, self.offsets[start], self.offsets[end - 1] + 1)

    def typed_lines(self) -> tuple[Line, ...]:
        """The clauses as typed, with no pattern to lay over them."""
        lines, stanza = [], 0
        for number, (first, last) in enumerate(self.clauses, 1):
            while self.stanzas[stanza] < last:
                stanza += 1
            start, end = self.span(first, last)
            lines.append(Line(number, self.passage.source[start:end], start, end, stanza + 1))
        return tuple(lines)


def between(start: int, end: int) -> int:
    """The bits after `start` and before `end`."""
    return (1 << end) - (2 << start) if end > start else 0


def positions(bits: int) -> list[int]:
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found
