"""Whether a poem that names no form is near enough to a shi or an English form to be called one."""

from dataclasses import replace
from itertools import combinations

from prosody import scheme_checking, schemes
from prosody.chinese import old_style, shi
from prosody.chinese.sounds import CILIN, OBLIQUE
from prosody.chinese.verse import Verse
from prosody.english.lines import EnglishLines
from prosody.report import Aspect, Code, Report

_BY_LINES = {
    3: ("haiku",),
    4: ("limerick",),
    5: ("limerick", "tanka"),
    8: ("triolet",),
    14: ("sonnet",),
    19: ("villanelle",),
    39: ("sestina",),
}


def shi_report(verse: Verse) -> Report | None:
    """Four or eight lines of five or seven, at most one of them off, with a level rhyme."""
    lengths = [end - start for start, end in verse.clauses]
    near = [
        form
        for form, (width, count) in shi.FORMS.items()
        if len(lengths) == count and lengths.count(width) >= count - 1
    ]
    if not near and not (verse.unmarked and shi.shaped(verse, tuple(shi.FORMS))):
        return None
    report = shi.check(
        verse, [v for form in near or shi.FORMS for v in shi.variants(form, *shi.FORMS[form])]
    )
    rhyme, tone = (report.shares.get(aspect, 0.0) for aspect in (Aspect.RHYME, Aspect.TONE))
    if verse.unmarked or report.shares[Aspect.STRUCTURE] < 1:
        return report if rhyme > 0.7 and tone > 0.85 else None
    return report if rhyme >= 0.5 else None


def old_style_report(verse: Verse) -> Report | None:
    """A flawless 古绝 with oblique rhymes, which no regulated quatrain has."""
    if len(verse.ends) != 4 or OBLIQUE not in (verse.tones[verse.ends[1] - 1], verse.tones[-1]):
        return None
    oblique = tuple(v for v in old_style.quatrains() if v.tones[-1] == OBLIQUE)
    report = old_style.check_quatrain(replace(verse, book=verse.book or CILIN), oblique)
    return report if report.passed else None


def english_report(poem: EnglishLines) -> Report | None:
    for name in _BY_LINES.get(len(poem.lines), ()):
        report = scheme_checking.check(
            poem.unfolded() if name == "limerick" else poem, schemes.named(name)
        )
        if _resembles(name, report, poem):
            return report
    return None


def _resembles(name: str, report: Report, poem: EnglishLines) -> bool:
    if any(fault.code is Code.LINE_COUNT for fault in report.faults):
        return False
    off_rhyme = sum(fault.code is Code.OFF_RHYME for fault in report.faults)
    miscounts = [
        abs(int(fault.values["expected"]) - int(fault.values["found"]))
        for fault in report.faults
        if fault.code is Code.SYLLABLES
    ]
    if name == "sonnet":
        # A rondel has fourteen lines too, but says some of them again.
        echoes = sum(scheme_checking.repeats(poem, *pair) for pair in combinations(range(14), 2))
        return off_rhyme <= 2 and sum(miscounts) <= 14 and echoes < 2
    if name == "villanelle":
        return sum(fault.code is Code.REFRAIN for fault in report.faults) <= 3 and off_rhyme <= 4
    if name in ("triolet", "sestina"):
        return len(report.faults) <= len(report.lines) // 8
    if name == "limerick":
        return off_rhyme + len(miscounts) <= 1 or (not off_rhyme and len(miscounts) <= 3)
    return sum(miscounts) <= 2
