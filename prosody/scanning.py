"""Check lines against a scheme of rhyme letters, lengths and refrains, in either language."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from enum import IntEnum
from functools import partial
from typing import Protocol

from prosody.report import (
    Aspect,
    Code,
    Family,
    Fault,
    FaultKind,
    Line,
    Need,
    Pattern,
    Report,
    Unit,
    Value,
    in_order,
)

# A refrain may vary, so long as this much of it stays.
REFRAIN_KEPT = 0.6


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

    def metre(self, line: Line, family: Family) -> tuple[list[Fault], list[Fault]]:
        """Faults and advice about the line's length and beat."""

    def rhymes(self, line: int) -> tuple[str, ...]: ...


def line_count(expected: int, found: int) -> Fault:
    return Fault(
        FaultKind.STRUCTURE, Code.LINE_COUNT, values={"expected": expected, "found": found}
    )


def repeats(poem: Poem, line: int, source: int) -> bool:
    alike = SequenceMatcher(None, poem.tokens(line), poem.tokens(source), autojunk=False)
    return alike.ratio() >= REFRAIN_KEPT


def check(poem: Poem, variants: Sequence[Pattern]) -> Report:
    """Against the variant whose rhymes the poem keeps best; the earlier on a tie."""
    wanted, found = len(variants[0].lines), len(poem.lines)
    if wanted != found:
        # Which line is missing is anyone's guess, so no line is blamed.
        return Report(
            variants[0].name,
            variants[0].variant,
            lines=poem.lines,
            faults=(line_count(wanted, found),),
            shares={Aspect.STRUCTURE: min(wanted, found) / max(wanted, found)},
            family=variants[0].family,
        )
    return _Scan(poem, min(variants, key=partial(_misfit, poem))).report()


def _rhyme_sets(pattern: Pattern) -> list[list[int]]:
    sets = defaultdict(list)
    for index, line in enumerate(pattern.lines):
        if line.rhyme:
            sets[line.rhyme].append(index)
    return [lines for lines in sets.values() if len(lines) > 1]


def _anchor(poem: Poem, lines: list[int]) -> int:
    """The line that most others rhyme with, so that the fewest are blamed."""

    def support(line: int) -> tuple[int, int]:
        matches = [poem.match(line, other) for other in lines if other != line]
        return sum(map(bool, matches)), sum(matches)

    return max(lines, key=support)


def _misfit(poem: Poem, pattern: Pattern) -> tuple[int, int]:
    matches = [
        poem.match(anchor, line)
        for lines in _rhyme_sets(pattern)
        for anchor in [_anchor(poem, lines)]
        for line in lines
        if line != anchor
    ]
    return matches.count(Match.NONE), -sum(matches)


class _Scan:
    def __init__(self, poem: Poem, pattern: Pattern) -> None:
        self.poem, self.pattern, self.wanted = poem, pattern, pattern.lines
        self.faults: list[Fault] = []
        self.advice: list[Fault] = []
        self.needs = [Need(line.length, poem.unit, stress=line.stress) for line in self.wanted]

    def report(self) -> Report:
        rhyme_sets = _rhyme_sets(self.pattern)
        for members in rhyme_sets:
            self._check_rhyme(members)
        self._check_refrains()
        lines = self._lines()
        for line in lines:
            faults, advice = self.poem.metre(line, self.pattern.family)
            self.faults += faults
            self.advice += advice
        counted = self.poem.unit is Unit.SYLLABLES
        checked = {
            Aspect.STRUCTURE: len(lines),
            Aspect.RHYME: sum(map(len, rhyme_sets)),
            Aspect.METRE: sum(counted and line.length is not None for line in self.wanted),
        }
        shares = {
            aspect: 1 - sum(fault.kind.value == aspect.value for fault in self.faults) / count
            for aspect, count in checked.items()
            if count
        }
        return Report(
            self.pattern.name,
            self.pattern.variant,
            lines=lines,
            faults=in_order(self.faults),
            advice=in_order(self.advice),
            shares=shares,
            family=self.pattern.family,
        )

    def _at_end(self, code: Code, line: int, **values: Value) -> Fault:
        word, column = self.poem.ending(line)
        return Fault(FaultKind.RHYME, code, line + 1, column, word, values)

    def _check_rhyme(self, lines: list[int]) -> None:
        poem = self.poem
        anchor = _anchor(poem, lines)
        holding = [line for line in lines if line == anchor or poem.match(anchor, line)]
        for line in lines:
            others = [other for other in holding if other != line]
            model = anchor if line != anchor or not others else others[0]
            partners = tuple(dict.fromkeys(poem.ending(other)[0] for other in others))
            self.needs[line] = replace(
                self.needs[line],
                rhyme=poem.ending(model)[0],
                rhyme_partners=partners,
                find_rhymes=partial(poem.rhymes, model),
            )
            self._blame_rhyme(line, anchor, others)

    def _blame_rhyme(self, line: int, anchor: int, others: list[int]) -> None:
        poem, need = self.poem, self.needs[line]
        partners = ", ".join(need.rhyme_partners)
        echoed = next((o for o in others if o < line and poem.same_word(o, line)), None)
        if line != anchor and not poem.match(anchor, line):
            values: dict[str, Value] = {"expected": need.rhyme, "found": poem.ending(line)[0]}
            values.update(partners=partners, share=0, poems=0, departures=0)
            self.faults.append(self._at_end(Code.OFF_RHYME, line, **values))
        elif echoed is not None and not self.wanted[line].repeats:
            # A word may come back, as in Lear's last lines, if the rhyme has another word too.
            rhymed = any(not poem.same_word(other, line) for other in others)
            fault = self._at_end(Code.REPEATED_RHYME, line, source=echoed + 1)
            (self.advice if rhymed else self.faults).append(fault)
        elif line != anchor and poem.match(anchor, line) is Match.NEAR:
            self.advice.append(self._at_end(Code.NEAR_RHYME, line, partners=partners))

    def _check_refrains(self) -> None:
        for index, line in enumerate(self.poem.lines):
            if source := self.wanted[index].repeats:
                words = self.poem.lines[source - 1].text
                self.needs[index] = replace(self.needs[index], refrain=words)
                if not repeats(self.poem, index, source - 1):
                    values: dict[str, Value] = {"expected": words, "source": source}
                    fault = Fault(
                        FaultKind.STRUCTURE, Code.REFRAIN, index + 1, None, line.text, values
                    )
                    self.faults.append(fault)

    def _lines(self) -> tuple[Line, ...]:
        stanzas = [n for n, stanza in enumerate(self.pattern.stanzas, 1) for _ in stanza]
        return tuple(
            replace(
                line,
                stanza=stanza,
                pattern=f"{wanted.length or ''} {wanted.rhyme[:1]}".strip(),
                need=need,
            )
            for line, stanza, wanted, need in zip(
                self.poem.lines, stanzas, self.wanted, self.needs, strict=True
            )
        )
