"""Turn a poem laid over a pattern into a report: its lines, their needs and their faults."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from prosody.chinese import books, sounds
from prosody.chinese.alignment import Fit, Segment
from prosody.chinese.sounds import (
    ANY_GROUP,
    CILIN,
    EITHER,
    OPPOSITE,
    PINGSHUI,
    groups_of,
    readings,
    simplify,
)
from prosody.chinese.verse import Verse
from prosody.report import (
    Aspect,
    Code,
    Family,
    Fault,
    FaultKind,
    Line,
    Need,
    Report,
    Value,
    in_order,
    line_count,
    wrong_length,
)

# Tones that are only advice become faults past this many, and past this share of the fixed ones.
FEW_WRONG_TONES, WRONG_TONES_BORNE = 2, 0.15


def held_rhyme(groups: Sequence[tuple[str, ...]], preferred: Collection[str] = ()) -> str:
    """The group that most end words share, so that the fewest are blamed.

    On a tie it is one of the `preferred`, and else the earlier.
    """
    votes = Counter(group for found in groups for group in found)
    return max(votes, key=lambda group: (votes[group], group in preferred), default="")


@dataclass
class Scansion:
    """Collects the findings for one poem. Lines are indexed from 0 here."""

    verse: Verse
    fit: Fit
    book: str = CILIN
    faults: list[Fault] = field(default_factory=list)
    advice: list[Fault] = field(default_factory=list)
    shares: dict[Aspect, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.book = self.verse.book or self.book
        self.variant = self.fit.variant
        self.segments = [segment for segment in self.fit.segments if segment.found]
        self.tones = [self.variant.tones[segment.first : segment.last] for segment in self.segments]
        self._ending_at = {p.last - 1: i for i, p in enumerate(self.segments) if p.expected}
        self._rhymes: dict[int, tuple[str, tuple[str, ...]]] = {}
        self._refrains: dict[int, str] = {}
        self._off_rhyme: set[int] = set()

    def words(self, line: int) -> str:
        return self.verse.characters[self.segments[line].start : self.segments[line].end]

    def sound_lines(self) -> list[int]:
        """The lines of the right length: only theirs can be compared tone by tone."""
        return [i for i, segment in enumerate(self.segments) if segment.found == segment.expected]

    def at(self, kind: FaultKind, code: Code, line: int, index: int, **values: Value) -> Fault:
        """A fault at one character of a line."""
        segment = self.segments[line]
        position = segment.start + index % segment.found
        column = self.verse.offsets[position] - self.verse.span(segment.start, segment.end)[0] + 1
        return Fault(kind, code, line + 1, column, self.verse.characters[position], values)

    def evidence(self, departing: Mapping[int, int], position: int) -> dict[str, Value]:
        poems, departures = self.variant.poems, departing.get(position, 0)
        share = round(1 - departures / poems, 3) if poems else 0
        return {"share": share, "poems": poems, "departures": departures}

    def check_structure(self) -> None:
        wanted = sum(segment.expected > 0 for segment in self.fit.segments)
        if wanted != len(self.segments):
            self.faults.append(line_count(wanted, len(self.segments)))
        self.faults += [
            wrong_length(line + 1, self.words(line), segment.expected, segment.found)
            for line, segment in enumerate(self.segments)
            if segment.found != segment.expected
        ]
        missing = [segment for segment in self.fit.segments if not segment.found]
        if missing and wanted == len(self.segments):
            self.faults.append(line_count(wanted, wanted - len(missing)))
        self.shares[Aspect.STRUCTURE] = 1 - self.fit.wrong_lines / len(self.fit.segments)

    def check_tones(self) -> None:
        """A weakly attested tone is only advice, unless the poem departs from too many."""
        fixed = checked = 0
        wrong: list[tuple[Fault, int]] = []
        for line in self.sound_lines():
            segment = self.segments[line]
            fixed += segment.found - self.tones[line].count(EITHER)
            checked += (
                self.variant.binding >> segment.first & ((1 << segment.found) - 1)
            ).bit_count()
            for index, expected in enumerate(self.tones[line]):
                found = self.verse.tones[segment.start + index]
                if found == OPPOSITE[expected] != EITHER:
                    position = segment.first + index
                    values = self.evidence(self.variant.off_tone, position)
                    values.update(expected=expected, found=found)
                    fault = self.at(FaultKind.TONE, Code.WRONG_TONE, line, index, **values)
                    wrong.append((fault, self.variant.binding >> position & 1))
        too_many = len(wrong) > max(FEW_WRONG_TONES, WRONG_TONES_BORNE * fixed)
        for fault, binding in wrong:
            (self.faults if binding or too_many else self.advice).append(fault)
        if too_many:
            self.shares[Aspect.TONE] = 1 - len(wrong) / fixed
        elif checked:
            self.shares[Aspect.TONE] = 1 - sum(binding for _, binding in wrong) / checked

    def check_rhymes(
        self, rhymes: Sequence[Sequence[int]], preferred: Collection[str] = ()
    ) -> None:
        """`preferred` settles the group where the end words share several."""
        sets = [[self._ending_at[p] for p in places if p in self._ending_at] for places in rhymes]
        # Where the rhyme changes, a set group binds the rhyme that comes nearest to it.
        bound = max(sets, key=self._nearness_to_set_group, default=[]) if self.verse.group else None
        checked = sum(self._check_rhyme(lines, lines is bound, preferred) for lines in sets)
        if checked:
            self.shares[Aspect.RHYME] = 1 - len(self._off_rhyme) / checked

    def _nearness_to_set_group(self, lines: list[int]) -> tuple[bool, int]:
        group = self.verse.group
        possible = all(self._has_tone(group, self.tones[line][-1]) for line in lines)
        return possible, sum(group in groups_of(self.words(line)[-1], self.book) for line in lines)

    def _has_tone(self, group: str, tone: str) -> bool:
        return tone == EITHER or tone in sounds.group_tones(self.book)[group]

    def _check_rhyme(self, lines: list[int], is_set: bool, preferred: Collection[str]) -> int:
        ends = {line: self.words(line)[-1] for line in lines}
        groups = {
            line: groups_of(end, self.book, self.tones[line][-1])
            for line, end in ends.items()
            if readings(end, self.book)
        }
        held = self.verse.group if is_set else held_rhyme(list(groups.values()), preferred)
        if groups and not held:
            # Every end word has the wrong tone. Their group is kept only if it has the right one.
            tone = self.tones[lines[-1]][-1]
            held = held_rhyme([groups_of(ends[line], self.book) for line in groups])
            held = held if self._has_tone(held, tone) else ANY_GROUP[tone]
        holding = [line for line in groups if held in groups[line]]
        for line in lines:
            self.require_rhyme(line, held, tuple(ends[other] for other in holding if other != line))
            if line not in groups or line in holding:
                continue
            if not is_set and (self._is_parted_by_book(line, holding) or self._mixes(line, held)):
                partners = ", ".join(self._rhymes[line][1])
                self.advice.append(
                    self.at(FaultKind.RHYME, Code.NEAR_RHYME, line, -1, partners=partners)
                )
            else:
                self.blame_rhyme(line)
        return len(groups)

    def _is_parted_by_book(self, line: int, holding: list[int]) -> bool:
        """杯 and 来 are both 十灰, which only 词林正韵, centuries later, cut in two."""
        tone = self.tones[line][-1]
        own = set(groups_of(self.words(line)[-1], PINGSHUI, tone))
        others = (groups_of(self.words(other)[-1], PINGSHUI, tone) for other in holding)
        return self.book == CILIN and not all(map(own.isdisjoint, others))

    def _mixes(self, line: int, held: str) -> bool:
        """壁 beside 雪, as in 大江东去. A poet who names a rhyme book is held to it."""
        own = groups_of(self.words(line)[-1], self.book)
        return not self.verse.book and any(
            {held, group} == set(pair) for pair in books.MIXED_ENTERING for group in own
        )

    def require_rhyme(self, line: int, group: str, partners: tuple[str, ...]) -> None:
        self._rhymes[line] = group, tuple(dict.fromkeys(partners))

    def rhyme_of(self, line: int) -> tuple[str, tuple[str, ...]]:
        return self._rhymes.get(line, ("", ()))

    def blame_rhyme(self, line: int) -> None:
        end, tone = self.words(line)[-1], self.tones[line][-1]
        expected, partners = self._rhymes[line]
        found = "/".join(groups_of(end, self.book, tone) or groups_of(end, self.book))
        if expected in groups_of(end, self.book):
            expected, found = f"{expected}{tone}声", f"{expected}{OPPOSITE[tone]}声"
        values = self.evidence(self.variant.off_rhyme, self.segments[line].last - 1)
        values.update(expected=expected, found=found, partners=", ".join(partners))
        fault = self.at(FaultKind.RHYME, Code.OFF_RHYME, line, -1, **values)
        if self.segments[line].last - 1 in self.variant.optional:
            self.advice.append(fault)
        else:
            self.faults.append(fault)
            self._off_rhyme.add(line)

    def repeated_rhymes(self) -> list[Fault]:
        """重韵: one word used twice in a rhyme, where the pattern does not repeat it."""
        first: dict[str, int] = {}
        found = []
        for line in sorted(self._rhymes.keys() - self._refrains.keys() - self._off_rhyme):
            source = first.setdefault(self.words(line)[-1], line)
            if source != line and readings(self.words(line)[-1], self.book):
                code = Code.REPEATED_RHYME
                found.append(self.at(FaultKind.RHYME, code, line, -1, source=source + 1))
        return found

    def check_repeats(self) -> None:
        for start, end, _ in self.variant.repeats:
            line, source = self._ending_at.get(end - 1), self._ending_at.get(start - 1)
            if line is None or source is None or self.segments[line].found != end - start:
                continue
            words = self._refrains.get(source) or self.words(source)[start - end :]
            # Words that must themselves change are no model to copy.
            self._refrains[line] = "" if source in self._off_rhyme else words
            if len(words) == end - start and simplify(words) != simplify(self.words(line)):
                values: dict[str, Value] = {"expected": words, "source": source + 1}
                typed = self.words(line)
                self.faults.append(
                    Fault(FaultKind.STRUCTURE, Code.REFRAIN, line + 1, None, typed, values)
                )

    def check_stanzas(self) -> None:
        typed = self.verse.stanzas[:-1]
        if self.fit.wrong_lines or self.variant.thin or len(typed) != len(self.variant.stanzas):
            return
        ends = [segment.end for segment in self.segments]
        for found, expected in zip(typed, self.variant.stanzas, strict=True):
            if found != expected:
                values = {
                    "expected": bisect_right(ends, expected),
                    "found": bisect_right(ends, found),
                }
                self.advice.append(Fault(FaultKind.STRUCTURE, Code.STANZA_BREAK, values=values))

    def report(self, family: Family, variant_share: float = 0.0) -> Report:
        unknown = [
            self.at(FaultKind.TONE, Code.UNKNOWN_CHARACTER, line, index)
            for line, segment in enumerate(self.segments)
            for index, tone in enumerate(self.verse.tones[segment.start : segment.end])
            if tone == EITHER
            and not readings(self.verse.characters[segment.start + index], self.book)
        ]
        return Report(
            form=self.variant.tune,
            variant=self.variant.name,
            title=self.verse.passage.title,
            lines=tuple(self._line(line, segment) for line, segment in enumerate(self.segments)),
            faults=in_order(self.faults),
            advice=in_order(self.advice + unknown),
            shares=self.shares,
            poems=self.variant.poems,
            family=family,
            variant_share=variant_share,
            book=self.book,
            parallel=self._couplets(),
        )

    def _couplets(self) -> tuple[tuple[int, int], ...]:
        """The numbers of the lines that are to be 对仗, where both are of the right length."""
        numbers = {self.segments[line].last: line + 1 for line in self.sound_lines()}
        pairs = (pair for pair in self.variant.parallel if set(pair) <= numbers.keys())
        return tuple((numbers[first], numbers[second]) for first, second in pairs)

    def _line(self, line: int, segment: Segment) -> Line:
        start, end = self.verse.span(segment.start, segment.end)
        tones = self.tones[line]
        group, partners = self.rhyme_of(line)
        need = Need(
            length=segment.expected,
            tones=tones,
            rhyme=group,
            rhyme_partners=partners,
            refrain=self._refrains.get(line, ""),
            find_rhymes=partial(_rhyme_words, self.verse, self.book, group, tones[-1:]),
        )
        stanza = bisect_right(self.variant.stanzas, segment.first) + 1
        text, heard = (
            self.verse.passage.source[start:end],
            self.verse.tones[segment.start : segment.end],
        )
        groups = groups_of(self.words(line)[-1], self.book)
        return Line(line + 1, text, start, end, stanza, tones, need, heard, groups)


def _rhyme_words(verse: Verse, book: str, group: str, tone: str) -> tuple[str, ...]:
    used = {simplify(verse.characters[end - 1]) for end in verse.ends}
    fresh = [word for word in sounds.members(book, group, tone) if word not in used]
    return sounds.in_script_of(verse.characters, tuple(fresh))
