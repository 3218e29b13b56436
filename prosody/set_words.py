"""Words that were set for a poem, over any form: an acrostic, 藏尾, and given rhyme words."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from prosody.chinese.sounds import HAN, standard
from prosody.report import Aspect, Code, Fault, FaultKind, Line, Report, in_order, line_count
from prosody.terms import Terms

_Locate = Callable[[Line], tuple[str, int]]


def overlay(report: Report, terms: Terms, alone: bool) -> Report:
    """Add the needs and faults. With no form under it, an acrostic also sets the length."""
    if terms.acrostic:
        report = _spelt(report, terms.acrostic, _initial, alone)
    if terms.endings:
        report = _spelt(report, terms.endings, _final, alone)
    return _with_rhyme_words(report, terms.rhyme_words) if terms.rhyme_words else report


def _same(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFKD", each)[:1].upper() for each in (one, other))
    return standard(first) == standard(second)


def _letters(line: Line) -> list[tuple[str, int]]:
    found = enumerate(line.text, 1)
    return [(c, column) for column, c in found if c.isalnum() or HAN.match(c)] or [("", 1)]


def _initial(line: Line) -> tuple[str, int]:
    return _letters(line)[0]


def _final(line: Line) -> tuple[str, int]:
    return _letters(line)[-1]


def _misses(word: str, lines: Sequence[Line], locate: _Locate, kind: FaultKind) -> list[Fault]:
    code = Code.ACROSTIC if locate is _initial else Code.END_WORD
    return [
        Fault(kind, code, line.number, column, found, {"expected": expected, "found": found})
        for expected, line in zip(word, lines, strict=True)
        for found, column in [locate(line)]
        if not _same(found, expected)
    ]


def _spelt(report: Report, word: str, locate: _Locate, alone: bool) -> Report:
    lines = report.lines
    choices = [lines] if len(lines) == len(word) else []
    if HAN.match(word) and len(lines) == 2 * len(word):
        choices.append(lines[locate is _final :: 2])  # a character for each couplet
    if len(lines) > len(word) and (HAN.match(word) or not alone):
        choices.append(lines[: len(word)])
    if not choices:
        counted = any(fault.code is Code.LINE_COUNT for fault in report.faults)
        faults = [] if counted else [line_count(len(word), len(lines))]
        share = min(len(word), len(lines)) / max(len(word), len(lines))
    else:
        tried = [(_misses(word, choice, locate, FaultKind.STRUCTURE), choice) for choice in choices]
        faults, chosen = min(tried, key=lambda pair: len(pair[0]))
        share = 1 - len(faults) / len(word)
        lines = _asking(lines, chosen, word, locate)
    share = min(share, report.shares.get(Aspect.STRUCTURE, 1.0))
    shares = {**report.shares, Aspect.STRUCTURE: share}
    return replace(report, lines=lines, faults=in_order((*report.faults, *faults)), shares=shares)


def _asking(
    lines: Sequence[Line], chosen: Sequence[Line], word: str, locate: _Locate
) -> tuple[Line, ...]:
    asked = {}
    for line, letter in zip(chosen, word, strict=True):
        if locate is _initial:
            need = replace(line.need, initial=letter)
        else:
            need = replace(line.need, final=letter, find_rhymes=partial(tuple, letter))
        asked[line.number] = replace(line, pattern=line.pattern or letter, need=need)
    return tuple(asked.get(line.number, line) for line in lines)


def rhyme_lines(rhymed: Sequence[int], count: int, words: int) -> list[int]:
    """Which lines take so many set rhyme words. A first line's rhyme is the one that may be
    added or left out."""
    if words > len(rhymed) and 1 not in rhymed:
        rhymed = [1, *rhymed]
    return list(rhymed[-words:]) if words <= len(rhymed) <= count else []


def _with_rhyme_words(report: Report, words: str) -> Report:
    lines = report.lines
    if any(fault.code is Code.LINE_COUNT for fault in report.faults):
        return report
    rhymed = [line for line in lines if line.need.rhyme]
    usual = rhyme_lines([line.number for line in rhymed], len(lines), len(words))
    found = _in_order(words, lines if not usual else rhymed)
    chosen = found or [lines[number - 1] for number in usual]
    if not chosen:
        fault = line_count(len(lines) + 2 * (len(words) - len(rhymed)), len(lines))
        shares = {**report.shares, Aspect.RHYME: 0.0}
        return replace(report, faults=in_order((fault, *report.faults)), shares=shares)
    # The set words are the rhyme, whatever the book says of them.
    numbers = {line.number for line in chosen}
    faults = [f for f in report.faults if f.kind is not FaultKind.RHYME or f.line not in numbers]
    faults += _misses(words, chosen, _final, FaultKind.RHYME)
    off = sum(fault.kind is FaultKind.RHYME for fault in faults)
    shares = {**report.shares, Aspect.RHYME: 1 - off / max(len(rhymed), len(words), off)}
    lines = _asking(lines, chosen, words, _final)
    return replace(report, lines=lines, faults=in_order(faults), shares=shares)


def _in_order(words: str, lines: Sequence[Line]) -> list[Line]:
    """Lines that end on the words, in their order; none unless every word is found."""
    rest = iter(lines)
    found = [next((line for line in rest if _same(_final(line)[0], word)), None) for word in words]
    return [line for line in found if line] if all(found) else []
