"""Check lines against a scheme of rhyme letters, lengths and refrains, in either language."""

from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate

from prosody import schemes
from prosody.report import (
    MOST_SUGGESTED,
    Aspect,
    Code,
    Fault,
    FaultKind,
    Line,
    Need,
    Pattern,
    Report,
    Unit,
    Value,
    in_order,
    line_count,
)
from prosody.rhyme_schemes import (
    Match,
    Poem,
    anchor_of,
    as_rhymed,
    earlier_rhyme,
    invented,
    nearest,
    rhymed_lines,
)
from prosody.schemes import Scheme
from prosody.terms import MOST_LINES

# A refrain may vary, so long as this much of it stays.
REFRAIN_KEPT = 0.6
# The share of an unrhymed poem's lines that may echo an earlier one.
UNRHYMED_SLACK = 0.25


def repeats(poem: Poem, line: int, source: int) -> bool:
    alike = SequenceMatcher(None, poem.tokens(line), poem.tokens(source), autojunk=False)
    return alike.ratio() >= REFRAIN_KEPT


def _same_stem(one: str, other: str) -> bool:
    """An end word may come back inflected, or inside a compound: rain, rains, moonlight."""
    short, long = sorted((one.lower(), other.lower()), key=len)
    endings = ("", "s", "es", "'s", "’s", "d", "ed", "ing")
    inflected = any(long in (short + end, short[:-1] + end) for end in endings)
    return inflected or (len(short) > 3 and long.endswith(short))


def check(poem: Poem, scheme: Scheme) -> Report:
    """Against the shape whose rhymes and lengths the poem keeps best; the earlier on a tie."""
    shapes = schemes.shapes(scheme, min(len(poem.lines), MOST_LINES))
    wanted, found = len(shapes[0].lines), len(poem.lines)
    if wanted != found:
        # Which line is missing is anyone's guess, so no line is blamed.
        return Report(
            scheme.name,
            shapes[0].variant,
            lines=tuple(replace(line, heard=poem.heard(line)) for line in poem.lines),
            faults=(line_count(wanted, found),),
            shares={Aspect.STRUCTURE: min(wanted, found) / max(wanted, found)},
            family=scheme.family,
        )
    shape = nearest(poem, shapes, by_length=len(scheme.feet) > 1)
    report = _Scan(poem, scheme, as_rhymed(poem, shape) if scheme.rhymed else shape).report()
    off_rhyme = any(fault.code is Code.OFF_RHYME for fault in report.faults)
    if off_rhyme and scheme.inventive and (own := invented(poem, shape)):
        return _Scan(poem, scheme, own).report()
    return report


class _Scan:
    def __init__(self, poem: Poem, scheme: Scheme, pattern: Pattern) -> None:
        self.poem, self.scheme, self.pattern, self.wanted = poem, scheme, pattern, pattern.lines
        self.faults: list[Fault] = []
        self.advice: list[Fault] = []
        self.needs = [Need(line.length, poem.unit, stress=line.stress) for line in self.wanted]

    def report(self) -> Report:
        scheme, rhyme_sets = self.scheme, rhymed_lines(self.pattern)
        for members in rhyme_sets:
            self._check_rhyme(members)
        self._check_unrhymed()
        self._check_refrains()
        self._check_end_words()
        self._check_stanzas()
        lines = self._lines()
        faults, advice = self.poem.metre(lines, scheme.foot)
        self.faults += faults
        self.advice += advice
        measured = sum(bool(line.length or line.stress) for line in self.wanted)
        counted = self.poem.unit is Unit.SYLLABLES
        shaped = not scheme.growth or scheme.size > 1 or scheme.lines or scheme.stanzas
        checked = {
            Aspect.STRUCTURE: len(lines) if shaped or (measured and not counted) else 0,
            Aspect.RHYME: len(lines) if scheme.rhymed is False else sum(map(len, rhyme_sets)),
            Aspect.METRE: measured if counted else 0,
        }
        shares = {
            aspect: max(0, 1 - sum(f.kind.value == aspect.value for f in self.faults) / count)
            for aspect, count in checked.items()
            if count
        }
        return Report(
            self.pattern.name,
            self.pattern.variant,
            lines=tuple(replace(line, heard=self.poem.heard(line, scheme.foot)) for line in lines),
            faults=in_order(self.faults),
            advice=in_order(self.advice),
            shares=shares,
            family=self.pattern.family,
        )

    def _at_end(
        self, code: Code, line: int, kind: FaultKind = FaultKind.RHYME, /, **values: Value
    ) -> Fault:
        word, column = self.poem.ending(line)
        return Fault(kind, code, line + 1, column, word, values)

    def _check_rhyme(self, lines: list[int]) -> None:
        poem = self.poem
        anchor = anchor_of(poem, lines)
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
            fault = self._at_end(Code.OFF_RHYME, line, **values)
            self.faults.append(replace(fault, suggest=lambda: need.rhyme_words[:MOST_SUGGESTED]))
        elif echoed is not None and not self.wanted[line].repeats:
            # A word may come back, as in Lear's last lines, if the rhyme has another word too.
            rhymed = any(not poem.same_word(other, line) for other in others)
            fault = self._at_end(Code.REPEATED_RHYME, line, source=echoed + 1)
            fault = replace(fault, suggest=lambda: need.rhyme_words[:MOST_SUGGESTED])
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

    def _check_unrhymed(self) -> None:
        """A rhyme here and there is chance, or a closing flourish."""
        if self.scheme.rhymed is not False:
            return
        count = len(self.poem.lines)
        found = {line: earlier_rhyme(self.poem, line, Match.FULL) for line in range(count)}
        rhymes = {line: source for line, source in found.items() if source is not None}
        if len(rhymes) > max(1, UNRHYMED_SLACK * count):
            self.faults += [
                self._at_end(Code.UNWANTED_RHYME, line, source=source + 1)
                for line, source in rhymes.items()
            ]

    def _check_end_words(self) -> None:
        poem = self.poem
        for line, wanted in enumerate(self.wanted):
            if wanted.ends_as:
                word = poem.ending(wanted.ends_as - 1)[0]
                self.needs[line] = replace(self.needs[line], final=word)
                if not _same_stem(word, poem.ending(line)[0]):
                    values = {"expected": word, "found": poem.ending(line)[0]}
                    self.faults.append(
                        self._at_end(Code.END_WORD, line, FaultKind.STRUCTURE, **values)
                    )
        if order := self.scheme.end_words.replace(" ", ""):
            envoi = [
                word for line in range(len(order), len(self.wanted)) for word in poem.tokens(line)
            ]
            for word in (poem.ending(int(number) - 1)[0] for number in sorted(set(order))):
                if not any(_same_stem(word, other) for other in envoi):
                    self.faults.append(
                        Fault(FaultKind.STRUCTURE, Code.MISSING_WORD, values={"expected": word})
                    )

    def _check_stanzas(self) -> None:
        """Only where a number of stanzas was asked for."""
        wanted = self.scheme.stanzas
        typed = list({line.stanza: line.number for line in self.poem.lines}.values())
        if wanted and len(typed) != wanted and self.scheme.size != 2:
            values = {"expected": wanted, "found": len(typed)}
            self.faults.append(Fault(FaultKind.STRUCTURE, Code.STANZA_COUNT, values=values))
        elif len(typed) == wanted == len(self.pattern.stanzas):
            ends = accumulate(map(len, self.pattern.stanzas))
            self.faults += [
                Fault(
                    FaultKind.STRUCTURE, Code.STANZA_BREAK, values={"expected": end, "found": found}
                )
                for end, found in zip(ends, typed, strict=True)
                if end != found
            ][:1]

    def _lines(self) -> tuple[Line, ...]:
        stanzas = [n for n, stanza in enumerate(self.pattern.stanzas, 1) for _ in stanza]
        as_typed = self.scheme.growth and self.scheme.size < 3
        return tuple(
            replace(
                line,
                stanza=line.stanza if as_typed else stanza,
                pattern=f"{wanted.length or ''} {wanted.rhyme[:1]}".strip(),
                need=need,
            )
            for line, stanza, wanted, need in zip(
                self.poem.lines, stanzas, self.wanted, self.needs, strict=True
            )
        )
