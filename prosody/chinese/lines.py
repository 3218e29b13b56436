"""Chinese lines, as a scheme of rhyme letters or counts is checked against them."""

from collections.abc import Sequence

from prosody.chinese import sounds
from prosody.chinese.sounds import CILIN, EITHER, GROUP_NAMES, HAN, groups_of, simplify
from prosody.report import Fault, Line, Unit, wrong_length
from prosody.rhyme_schemes import Match

# Groups that rhyme in Mandarin. A poem with a lettered scheme is as likely new as old.
_MERGED = (
    (1, 11),
    (6, 11, 13),
    (7, 14),
    (3, 4, 17),
    (3, 5),
    (4, 15),
    (9, 16, 17, 18),
    (10, 18, 19),
)


class ChineseLines:
    """Lines are indexed from 0."""

    unit = Unit.CHARACTERS

    def __init__(self, lines: tuple[Line, ...], book: str = "") -> None:
        self.lines, self.book = lines, book

    def tokens(self, line: int) -> list[str]:
        return HAN.findall(simplify(self.lines[line].text))

    def ending(self, line: int) -> tuple[str, int]:
        return self.lines[line].text[-1], len(self.lines[line].text)

    def match(self, one: int, other: int) -> Match:
        if self.book:
            ours, theirs = (groups_of(self.ending(line)[0], self.book) for line in (one, other))
            return Match.FULL if set(ours) & set(theirs) else Match.NONE
        first, second = (
            {GROUP_NAMES.index(group) + 1 for group in groups_of(self.ending(line)[0], CILIN)}
            for line in (one, other)
        )
        if first & second:
            return Match.FULL
        merged = any(first.intersection(m) and second.intersection(m) for m in _MERGED)
        return Match.NEAR if merged or not first or not second else Match.NONE

    def same_word(self, one: int, other: int) -> bool:
        return self.tokens(one)[-1:] == self.tokens(other)[-1:]

    def metre(self, lines: Sequence[Line], foot: str) -> tuple[list[Fault], list[Fault]]:
        faults = []
        for line in lines:
            expected, found = line.need.length, self.length(line.number - 1)
            if expected is not None and expected != found:
                faults.append(wrong_length(line.number, line.text, expected, found))
        return faults, []

    def heard(self, line: Line, foot: str = "") -> str:
        return "".join(sounds.tone_of(each, self.book) for each in HAN.findall(line.text))

    def length(self, line: int) -> int:
        return len(self.tokens(line))

    def rhymes(self, line: int) -> tuple[str, ...]:
        book = self.book or CILIN
        used = {simplify(other.text[-1]) for other in self.lines}
        groups = groups_of(self.ending(line)[0], book)[:1]
        found = tuple(w for g in groups for w in sounds.members(book, g, EITHER) if w not in used)
        return sounds.in_script_of("".join(other.text for other in self.lines), found)
