"""English lines, as a scheme is checked against them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product, starmap

from prosody.english import metre, rhyme, syllables
from prosody.english.syllables import Word
from prosody.finding import Passage
from prosody.report import Fault, Line, Unit
from prosody.rhyme_schemes import Match


def typed_lines(passage: Passage) -> tuple[Line, ...]:
    rows = [(number, row) for number, stanza in enumerate(passage.stanzas, 1) for row in stanza]
    return tuple(
        Line(number, row.text, row.start, row.end, stanza)
        for number, (stanza, row) in enumerate(rows, 1)
    )


class EnglishLines:
    """Lines are indexed from 0."""

    unit = Unit.SYLLABLES

    def __init__(self, lines: tuple[Line, ...]) -> None:
        self.lines = lines
        self._matches: dict[tuple[int, int], Match] = {}

    @cached_property
    def _words(self) -> list[tuple[Word, ...]]:
        return [syllables.words(line.text) for line in self.lines]

    @cached_property
    def _archaic(self) -> bool:
        return any(syllables.is_archaic(line.text) for line in self.lines)

    def tokens(self, line: int) -> list[str]:
        return [word.key for word in self._words[line]]

    def ending(self, line: int) -> tuple[str, int]:
        return next(((word.text, word.start + 1) for word in self._words[line][-1:]), ("", 1))

    def match(self, one: int, other: int) -> Match:
        pair = (one, other) if one < other else (other, one)
        if pair not in self._matches:
            self._matches[pair] = self._match(self._words[one], self._words[other])
        return self._matches[pair]

    def _match(self, one: Sequence[Word], other: Sequence[Word]) -> Match:
        if not one or not other:
            return Match.NONE
        found = max(starmap(rhyme.match, product(rhyme.endings(one), rhyme.endings(other))))
        if found or not self._archaic:
            return found
        sounded = rhyme.old_rhyme(one[-1], other[-1]) or rhyme.old_rhyme(other[-1], one[-1])
        return Match.NEAR if sounded else Match.NONE

    def same_word(self, one: int, other: int) -> bool:
        first, second = self._words[one][-2:], self._words[other][-2:]
        if not first or not second or first[-1].key != second[-1].key:
            return False
        leaning = first[-1].key in rhyme.LEANING and first[0].key != second[0].key
        return not (leaning and rhyme.match(first[0], second[0]))

    def metre(self, lines: Sequence[Line], foot: str) -> tuple[list[Fault], list[Fault]]:
        return metre.check(lines, foot, self._archaic)

    def heard(self, line: Line, foot: str = "") -> str:
        scanned = metre.scan(line, foot, self._archaic) if foot else None
        return syllables.stresses(syllables.words(line.text), scanned.marks if scanned else "")

    def length(self, line: int) -> int:
        return sum(word.syllables for word in self._words[line])

    def rhymes(self, line: int) -> tuple[str, ...]:
        used = {words[-1].key for words in self._words if words}
        found = (
            w for end in self._words[line][-1:] for s in rhyme.rhymes(end)[:1] for w in s.words
        )
        return tuple(word for word in found if word not in used)

    def unfolded(self) -> "EnglishLines":
        """A limerick printed, as Lear's were, with its two short lines as one."""
        if len(self.lines) != 4:
            return self
        line, words = self.lines[2], self._words[2]
        middles = [i for i in range(1, len(words) - 2) if rhyme.match(words[i], words[-1])]
        if not middles:
            return self
        cut = words[min(middles, key=lambda i: abs(2 * i + 2 - len(words))) + 1].start
        head = line.text[:cut].rstrip()
        halves = (
            replace(line, text=head, end=line.start + len(head)),
            replace(line, number=4, text=line.text[cut:], start=line.start + cut),
        )
        return EnglishLines((*self.lines[:2], *halves, replace(self.lines[3], number=5)))
