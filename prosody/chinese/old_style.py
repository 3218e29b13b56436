"""Chinese verse with free tones: 古绝, 古风 and 散曲. Its line lengths and rhymes are checked."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise, zip_longest

from prosody.chinese import alignment
from prosody.chinese.alignment import Fit, Segment
from prosody.chinese.scansion import Scansion
from prosody.chinese.sounds import CILIN, EITHER, LEVEL, OBLIQUE, XINYUN, groups_of
from prosody.chinese.tunes import Variant
from prosody.chinese.verse import Verse
from prosody.report import Aspect, Family, Report, in_order, line_count
from prosody.terms import Terms

GUJUE, ANY, QU, DOGGEREL = "古绝", "古风", "散曲", "打油诗"
# Characters a line; 0 for any.
WIDTHS = {"五古": 5, "七古": 7, ANY: 0, DOGGEREL: 0}
_QU_TUNES = """
天净沙 山坡羊 折桂令 蟾宫曲 水仙子 沉醉东风 四块玉 清江引 寿阳曲 落梅风 红绣鞋 朝天子
殿前欢 普天乐 喜春来 凭阑人 一半儿 醉太平 大德歌 叨叨令 塞鸿秋 寄生草
"""
QU_TUNES = frozenset(_QU_TUNES.split())
# The other lengths that a 七古 may mix in, so long as most of its lines have seven.
_MIXED_WITH_SEVEN = (3, 5, 9, 10)
_FEWEST_LINES = 4


def _variant(name: str, lengths: list[int], rhymes: list[list[int]], tone: str) -> Variant:
    """`rhymes` holds lines, indexed from 0."""
    ends = list(accumulate(lengths))
    places = tuple(tuple(ends[line] - 1 for line in lines) for lines in rhymes)
    rhymed = {place for each in places for place in each}
    tones = "".join(tone if place in rhymed else EITHER for place in range(ends[-1]))
    marks = {end: "。" if end - 1 in rhymed else "，" for end in ends}
    return Variant(name, tones, marks, rhymes=places)


@cache
def quatrains() -> tuple[Variant, ...]:
    """The shapes of 古绝: five or seven characters a line, and an oblique or a level rhyme."""
    return tuple(
        replace(_variant(GUJUE, [width] * 4, [[1, 3]], tone), name=f"{word}言{tone}韵")
        for word, width in (("五", 5), ("七", 7))
        for tone in (OBLIQUE, LEVEL)
    )


def shown(name: str, terms: Terms) -> Variant:
    """One way to write a form of no set length."""
    spelt = max(len(terms.acrostic), len(terms.endings), 2 * len(terms.rhyme_words))
    count = terms.lines or max(spelt, _FEWEST_LINES)
    width = terms.width or WIDTHS.get(name) or 7
    return _variant(name, [width] * count, [[*range(1, count, 2)]], terms.rhyme_tone or EITHER)


def check_quatrain(verse: Verse, allowed: tuple[Variant, ...]) -> Report:
    fits = [found for variant in allowed if (found := alignment.exact(verse, variant))]
    fits = fits or [alignment.clause_by_clause(verse, variant) for variant in allowed]
    reports = [_report(each, found, Family.OLD_STYLE) for each in _books(verse) for found in fits]
    return min(reports, key=lambda report: len(report.faults))


def check(verse: Verse, name: str, family: Family, terms: Terms) -> Report:
    """The poem shows its own shape, so the pattern is made to its measure."""
    typed = [end - start for start, end in verse.clauses]
    width = terms.width or WIDTHS.get(name, 0)
    if name == DOGGEREL and not width:
        width = Counter(typed).most_common(1)[0][0]
    mixed = name == "七古" and 2 * typed.count(width) > len(typed)
    lengths = [n if not width or (mixed and n in _MIXED_WITH_SEVEN) else width for n in typed]
    wanted = list(pairwise((0, *accumulate(lengths))))
    segments = tuple(Segment(*a, *b) for a, b in zip(verse.clauses, wanted, strict=True))
    reports = []
    for each in _books(verse):
        closes = _closing_lines(each)
        one_rhyme = family is Family.QU or verse.group or terms.rhyme_tone
        rhymes = [closes] if one_rhyme else _rhyme_sets(each, closes)
        variant = _variant(name, lengths, rhymes, terms.rhyme_tone or EITHER)
        reports.append(_report(each, Fit(variant, segments), family))
    report = min(reports, key=lambda report: len(report.faults))
    count = terms.lines or max(len(typed), _FEWEST_LINES)
    shares = dict(report.shares)
    if count != len(typed):
        shares[Aspect.STRUCTURE] *= min(count, len(typed)) / max(count, len(typed))
        report = replace(report, faults=in_order((line_count(count, len(typed)), *report.faults)))
    elif not (width or terms.lines):
        del shares[Aspect.STRUCTURE]  # Any length would have done.
    lines = tuple(
        replace(line, stanza=as_typed.stanza)
        for line, as_typed in zip(report.lines, verse.typed_lines(), strict=True)
    )
    return replace(report, lines=lines, shares=shares)


def _books(verse: Verse) -> list[Verse]:
    """With no book named, the poem may rhyme by the old sounds or by today's."""
    return [verse] if verse.book else [verse, replace(verse, book=XINYUN)]


def _report(verse: Verse, found: Fit, family: Family) -> Report:
    scansion = Scansion(verse, found)
    scansion.check_structure()
    scansion.check_rhymes(found.variant.rhymes)
    scansion.advice += scansion.repeated_rhymes()
    return scansion.report(family)


def _closing_lines(verse: Verse) -> list[int]:
    """The lines that must rhyme: every second one, or where lengths vary, each sentence's last."""
    stops = [line for line, end in enumerate(verse.ends) if verse.ends_sentence(end)]
    uneven = len({end - start for start, end in verse.clauses}) > 1
    return stops if uneven and 1 < len(stops) < len(verse.ends) else [*range(1, len(verse.ends), 2)]


def _rhyme(verse: Verse, one: int, other: int) -> bool:
    first, second = (
        set(groups_of(verse.characters[verse.ends[line] - 1], verse.book or CILIN))
        for line in (one, other)
    )
    return bool(first & second)


def _rhyme_sets(verse: Verse, closes: list[int]) -> list[list[int]]:
    """The rhyme may change, but each closing line needs a partner: a neighbouring closing line,
    or the line before it. One that has none is held to its neighbours' rhyme."""
    sets: list[list[int]] = []
    for line, after in zip_longest(closes, closes[1:]):
        if sets and all(_rhyme(verse, line, other) for other in sets[-1][:1]):
            sets[-1].append(line)
        elif line and line - 1 not in closes and _rhyme(verse, line, line - 1):
            sets.append([line - 1, line])
        elif not sets or (after and _rhyme(verse, line, after) and len(sets[-1]) > 1):
            sets.append([line])
        else:
            sets[-1].append(line)
    if len(sets) > 1 and len(sets[0]) == 1:
        sets[:2] = [sets[0] + sets[1]]
    return sets


def rhyme_places(verse: Verse) -> list[int]:
    """Where a shi rhymes: at its closing lines, and at its first if that rhymes with them."""
    closes = _closing_lines(verse)
    opening = closes[0] > 0 and _rhyme(verse, 0, closes[0])
    tones = {verse.tones[verse.ends[line] - 1] for line in (0, closes[0])}
    return [verse.ends[line] - 1 for line in [0] * (opening and tones != {LEVEL, OBLIQUE}) + closes]
