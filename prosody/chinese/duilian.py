"""对联: two halves of equal length and opposed tones, which end oblique and then level."""

from dataclasses import replace
from itertools import accumulate, pairwise

from prosody.chinese import alignment
from prosody.chinese.alignment import Fit
from prosody.chinese.scansion import Scansion
from prosody.chinese.sounds import (
    EITHER,
    LEVEL,
    OBLIQUE,
    OPPOSITE,
    PINGSHUI,
    XINYUN,
    simplify,
    tone_of,
)
from prosody.chinese.tunes import Variant
from prosody.chinese.verse import Verse
from prosody.report import Aspect, Code, Family, Fault, FaultKind, Report
from prosody.terms import Terms

NAME = "对联"
_USUAL_WIDTH = 7
# By a clause's length, where its beats fall before the last. Other lengths divide in several ways.
_BEATS = {4: (1,), 5: (1, 3), 7: (1, 3, 5)}


def shown(terms: Terms) -> Variant:
    """The tones that answer the given 上联, or else the usual ones."""
    if terms.upper:
        return _variant(_answering(terms.upper.split("，"), terms.book), given=True)
    width = terms.width or _USUAL_WIDTH
    upper = {4: "中平中仄", 5: "中仄平平仄", 7: "中平中仄平平仄"}.get(
        width, EITHER * (width - 1) + OBLIQUE
    )
    return _variant([upper, "".join(OPPOSITE[tone] for tone in upper)], given=False)


def _answering(upper: list[str], book: str) -> list[str]:
    """The tones wanted of each clause: first the 上联's, which are free but for its end."""
    lower = []
    for clause in upper:
        tones = "".join(tone_of(character, book) for character in clause)
        beats = {*_BEATS.get(len(clause), ()), len(clause) - 1}
        if len(clause) == 4 and len(upper) > 1:
            beats = {3}  # Long couplets hold their short clauses only to the last tone.
        # The licensed 平平仄平仄 and 仄仄仄仄仄 are answered as the regular lines would be.
        if len(clause) in (5, 7) and tones[-4] == tones[-2]:
            beats.discard(len(clause) - 2)
        lower.append("".join(OPPOSITE[t] if i in beats else EITHER for i, t in enumerate(tones)))
    lower[-1] = lower[-1][:-1] + LEVEL
    return [EITHER * len(clause) for clause in upper] + lower


def _variant(tones: list[str], *, given: bool) -> Variant:
    half = len(tones) // 2
    if not given:
        tones[half - 1] = tones[half - 1][:-1] + OBLIQUE
    ends = list(accumulate(map(len, tones)))
    marks = dict.fromkeys(ends, "，") | {ends[half - 1]: "；", ends[-1]: "。"}
    parallel = tuple(zip(ends[:half], ends[half:], strict=True))
    return Variant(NAME, "".join(tones), marks, stanzas=(ends[half - 1],), parallel=parallel)


def check(verse: Verse, terms: Terms) -> Report:
    """With no book named, the old tones or today's may serve, but not a mixture."""
    books = (verse.book,) if verse.book else (PINGSHUI, XINYUN)
    reports = [_check(replace(verse, book=book), terms) for book in books]
    return min(reports, key=lambda report: len(report.faults))


def _check(verse: Verse, terms: Terms) -> Report:
    if len(verse.ends) == 1 and not terms.upper and len(verse) > 7 and len(verse) % 2 == 0:
        verse = replace(verse, ends=(len(verse) // 2, len(verse)))  # typed with no break
    clauses = [verse.characters[start:end] for start, end in verse.clauses]
    upper = terms.upper.split("，") if terms.upper else clauses[: _half(verse)]
    if terms.width and not terms.upper:
        upper = [upper[0][: terms.width].ljust(terms.width, "□")]
    tones = _answering(upper, verse.book)
    variant = _variant(tones, given=bool(terms.upper))
    echoed = simplify("".join(clauses)) == simplify("".join(upper))
    alone = bool(terms.upper) and len(clauses) <= len(upper) and not echoed
    if alone:
        lower = tones[len(upper) :]
        variant = Variant(NAME, "".join(lower), dict.fromkeys(accumulate(map(len, lower)), "，"))
    scansion = Scansion(verse, alignment.clause_by_clause(verse, variant))
    scansion.check_structure()
    scansion.check_tones()
    if not alone:
        scansion.faults = [_as_opposition(f, len(upper), scansion.fit) for f in scansion.faults]
        for line, (given, typed) in enumerate(zip(upper, clauses, strict=False), 1):
            if terms.upper and simplify(given) != simplify(typed):
                values = {"expected": given}
                scansion.faults.append(
                    Fault(FaultKind.STRUCTURE, Code.GIVEN_LINE, line, None, typed, values)
                )
                scansion.shares[Aspect.STRUCTURE] = 0.0
    return scansion.report(Family.DUILIAN)


def _half(verse: Verse) -> int:
    """How many clauses the 上联 has: half, or of an odd number, those in the first row."""
    count, rows = len(verse.ends), verse.passage.rows
    if count % 2 and len(rows) == 2:
        return (
            sum(verse.offsets[start] < rows[1].start for start, _ in pairwise((0, *verse.ends)))
            or 1
        )
    return (count + 1) // 2


def _as_opposition(fault: Fault, half: int, found: Fit) -> Fault:
    """A wrong tone in the 下联 fails to oppose the 上联, unless it is the very last."""
    line = fault.line or 0
    last = line == 2 * half and fault.column == found.segments[line - 1].found
    if fault.code is not Code.WRONG_TONE or line <= half or last:
        return fault
    values = {key: fault.values[key] for key in ("expected", "found")} | {"source": line - half}
    return replace(fault, code=Code.NOT_OPPOSED, values=values)
