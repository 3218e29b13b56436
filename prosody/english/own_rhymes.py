"""Hears a poet's own rhymes: a slant, feminine or eye rhyme is their choice, and only advice."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from prosody.english import rhyme, syllables
from prosody.english.syllables import Word
from prosody.report import Code, Fault, FaultKind, Line, Report, in_order


def with_loose_rhymes(report: Report) -> Report:
    """Moves such rhymes from the faults to the advice. Words with nothing in common stay faults."""
    ends = {line.number: syllables.words(line.text)[-2:] for line in report.lines}
    if report.book or not all(ends.values()):
        return report
    loose = {at: near for at, each in enumerate(report.faults) if (near := _as_near(each, ends))}
    by_eye = filter(None, (_by_eye(line, ends) for line in report.lines))
    return replace(
        report,
        faults=tuple(each for at, each in enumerate(report.faults) if at not in loose),
        advice=in_order([*report.advice, *loose.values(), *by_eye]),
    )


def _as_near(fault: Fault, ends: dict[int, tuple[Word, ...]]) -> Fault | None:
    words = ends.get(fault.line or 0, ())
    if fault.code is Code.OFF_RHYME:
        other = syllables.words(str(fault.values["expected"]))
        is_near = rhyme.is_loose(words[-1], other[-1])
    elif fault.code is Code.REPEATED_RHYME:  # In "tie them" and "beside them" it starts earlier.
        other = ends[int(fault.values["source"])]
        is_near = words[0].key != other[0].key and rhyme.is_loose(words[0], other[0])
    else:
        return None
    near = replace(fault, code=Code.NEAR_RHYME, column=None, suggest=tuple)
    values = {**fault.values, "partners": _said(other)}
    return replace(near, text=_said(words[-len(other) :]), values=values) if is_near else None


def _by_eye(line: Line, ends: dict[int, tuple[Word, ...]]) -> Fault | None:
    """A word such as "wound", which rhymes in only one of the ways to say it."""
    word = ends[line.number][-1]
    for partner in syllables.words(" ".join(line.need.rhyme_partners)):
        heard = {
            rhyme.rime(a) == rhyme.rime(b) for a, b in product(word.sounds, partner.sounds[:1])
        }
        if len(heard) > 1 and rhyme.is_homograph(word) and rhyme.spelt_alike(word, partner):
            values = {"partners": partner.text}
            return Fault(FaultKind.RHYME, Code.EYE_RHYME, line.number, None, word.text, values)
    return None


def _said(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)
