"""What a teacher would add to the check of a Chinese poem: suggestions for its faults, and advice
on 对仗, borrowed lines, 重字, 三仄尾 and characters of two readings."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from prosody.chinese import borrowing, suggestions
from prosody.chinese.collocations import PARALLEL, Collocations
from prosody.chinese.senses import SENSES
from prosody.chinese.sounds import (
    EITHER,
    HAN_RANGES,
    LEVEL,
    MODERN,
    OBLIQUE,
    in_script_of,
    readings,
    standard,
)
from prosody.chinese.suggestions import Slot
from prosody.report import Code, Family, Fault, FaultKind, Line, Report, Value, in_order
from prosody.terms import MOST_LINES

# A poem is lifted if more than this share of it is borrowed.
MOSTLY = 0.5
# A reading is rare if the poets gave a character this share of it, or less.
RARE_READING = 0.03
# A reading goes without saying if it has this share: in a common word, and standing alone.
USUAL_IN_A_WORD, USUAL_ALONE = 0.5, 0.95
_CHARACTER = re.compile(f"(?P<gloss>[(（\\[][^()（）\\[\\]]{{0,60}}[)）\\]])|[{HAN_RANGES}□]")


def advise(report: Report, table: Callable[[], Collocations], cento: bool) -> Report:
    """`table` loads the collocations, which many poems never need."""
    if not 0 < len(report.lines) <= MOST_LINES:
        return report
    poem = _Poem(report, table)
    borrowed = list(poem.borrowed())
    advice = [*report.advice, *borrowed, *poem.unparallel(), *poem.doubtful_readings()]
    if report.family is Family.SHI:
        advice += [*poem.repeats(), *poem.oblique_endings()]
    lent = sum(len(poem.words[(each.line or 0) - 1]) for each in borrowed)
    share = lent / max(sum(map(len, poem.words)), 1)
    return replace(
        report,
        faults=tuple(map(poem.with_suggestions, report.faults)),
        advice=in_order(advice),
        borrowed=round(share, 3),
        lifted=share > MOSTLY and not cento,
    )


class _Poem:
    """Lines are indexed from 0."""

    def __init__(self, report: Report, table: Callable[[], Collocations]) -> None:
        self.report, self.lines, self.table = report, report.lines, table
        found = [
            [m for m in _CHARACTER.finditer(line.text) if not m["gloss"]] for line in self.lines
        ]
        self.columns = [[match.start() + 1 for match in matches] for matches in found]
        self.typed = ["".join(match[0] for match in matches) for matches in found]
        self.words = [standard(each) for each in self.typed]
        self.blamed = {(fault.line, fault.column) for fault in report.faults}

    def _at(self, kind: FaultKind, code: Code, line: int, index: int, **values: Value) -> Fault:
        return Fault(
            kind, code, line + 1, self.columns[line][index], self.typed[line][index], values
        )

    def _sound_lines(self) -> Iterator[tuple[int, Line]]:
        """Those that can be laid against their tones."""
        numbered = enumerate(self.lines)
        return (
            (n, line)
            for n, line in numbered
            if len(line.need.tones) == len(self.words[n]) == len(line.heard)
        )

    def borrowed(self) -> Iterator[Fault]:
        for line, words in zip(self.lines, self.words, strict=True):
            if not line.need.refrain and (source := borrowing.source_of(words)):
                values = source._asdict()
                yield Fault(FaultKind.BORROWED, Code.BORROWED, line.number, None, line.text, values)

    def unparallel(self) -> Iterator[Fault]:
        for first, second in self.report.parallel:
            if self.table().parallelism(self.words[first - 1], self.words[second - 1]) < PARALLEL:
                text, values = self.lines[second - 1].text, {"source": first}
                yield Fault(FaultKind.PARALLELISM, Code.PARALLELISM, second, None, text, values)

    def repeats(self) -> Iterator[Fault]:
        """Once for each character. Within one line, a repeat is meant."""
        first: dict[str, int] = {}
        told = {"□"}
        for line, words in enumerate(self.words):
            for index, character in enumerate(words):
                source = first.setdefault(character, line)
                if source != line and character not in told:
                    told.add(character)
                    if (line + 1, self.columns[line][index]) not in self.blamed:
                        yield self._at(
                            FaultKind.REPEAT, Code.REPEAT, line, index, source=source + 1
                        )

    def oblique_endings(self) -> Iterator[Fault]:
        faulty = {line for line, _ in self.blamed}
        for index, line in self._sound_lines():
            wanted = line.need.tones.endswith(LEVEL + OBLIQUE * 2)
            if wanted and line.heard.endswith(OBLIQUE * 3) and line.number not in faulty:
                yield self._at(FaultKind.TONE, Code.THREE_OBLIQUE, index, -3)

    def doubtful_readings(self) -> Iterator[Fault]:
        """Characters of two tones where the form wants one, on a beat or at a line's end."""
        for number, line in self._sound_lines():
            words, last = self.words[number], len(line.heard) - 1
            for index, (heard, wanted) in enumerate(zip(line.heard, line.need.tones, strict=True)):
                if heard != EITHER or wanted == EITHER or not (index % 2 or index == last):
                    continue
                # 平平仄平仄 is as good as 平平平仄仄.
                turned = (
                    self.report.family is Family.SHI
                    and line.heard[-3:] == OBLIQUE + EITHER + OBLIQUE
                )
                if not (turned and index == last - 1) and self._is_doubtful(words, index, wanted):
                    sense = SENSES.get(words[index], {}).get(wanted, "")
                    yield self._at(
                        FaultKind.READING, Code.READING, number, index, expected=wanted, sense=sense
                    )

    def _is_doubtful(self, words: str, index: int, wanted: str) -> bool:
        character, table = words[index], self.table()
        if not readings(character, self.report.book):
            return False
        level = table.usage[character].level if character in table.usage else -1
        share = level if wanted == LEVEL else 1 - level
        if character not in SENSES:
            return self.report.book not in MODERN and level >= 0 and share <= RARE_READING
        before, after = words[index - 1 : index], words[index + 1 : index + 2]
        keys = f"{before}+{character}", f"{character}-{after}"
        if settled := {table.settled[key] for key in keys if key in table.settled}:
            return settled != {wanted}
        bond = max(table.before(character).get(before, 0), table.after(character).get(after, 0))
        return level < 0 or share < (USUAL_IN_A_WORD if bond >= suggestions.WORD else USUAL_ALONE)

    def with_suggestions(self, fault: Fault) -> Fault:
        if fault.line is None:
            return fault
        return replace(fault, suggest=cache(partial(self._suggest, fault, fault.line - 1)))

    def _suggest(self, fault: Fault, line: int) -> tuple[str, ...]:
        need, words = self.lines[line].need, self.words[line]
        if fault.code in (Code.LINE_TOO_LONG, Code.LINE_TOO_SHORT) and need.tones:
            found = suggestions.resized(
                self.table(), words, need.tones, self.report.book, "".join(self.words)
            )
        elif slot := self._gap(fault, line):
            found = suggestions.characters(self.table(), slot) + suggestions.words(
                self.table(), slot
            )
        else:
            return fault.suggestions
        return in_script_of("".join(self.typed), tuple(found))

    def _gap(self, fault: Fault, line: int) -> Slot | None:
        need, words = self.lines[line].need, self.words[line]
        mendable = fault.kind in (FaultKind.TONE, FaultKind.RHYME)
        if not mendable or fault.column not in self.columns[line] or fault.code is Code.END_WORD:
            return None
        index = self.columns[line].index(fault.column)
        at_end = index == len(words) - 1
        if (at_end and need.final) or (not index and need.initial) or not self.report.book:
            return None
        pairs = [pair for pair in self.report.parallel if line + 1 in pair]
        other = sum(pairs[0]) - line - 2 if pairs else line ^ 1
        coupled = bool(pairs) or (self.report.family is Family.SHI and other < len(self.lines))
        return Slot(
            line=words,
            index=index,
            tone=self._tone_wanted(fault, line, index),
            book=self.report.book,
            group=need.rhyme if at_end else "",
            opposite=self.words[other] if coupled and len(self.words[other]) == len(words) else "",
            parallel=bool(pairs),
            used=self._used(words[index]),
        )

    def _tone_wanted(self, fault: Fault, line: int, index: int) -> str:
        tones, heard = self.lines[line].need.tones, self.lines[line].heard
        if fault.values.get("expected") in (LEVEL, OBLIQUE):
            return str(fault.values["expected"])
        if index == len(heard) - 1:
            return tones[-1:] or EITHER
        return heard[index] if heard[index] != EITHER else tones[index : index + 1] or EITHER

    def _used(self, present: str) -> str:
        """A regulated poem avoids 重字; any other, only a rhyme word twice."""
        if self.report.family is Family.SHI:
            return "".join(self.words)
        return present + "".join(words[-1:] for words in self.words)
