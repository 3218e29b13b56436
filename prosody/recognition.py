"""Whether a poem that names no form is near enough to a shi or an English form to be called one."""

from itertools import combinations

from prosody import scanning, schemes
from prosody.chinese import shi
from prosody.chinese.verse import Verse
from prosody.english.lines import EnglishLines
from prosody.report import Aspect, Code, Report

_BY_LINES = {
    3: ("haiku",),
    4: ("limerick",),
    5: ("limerick", "tanka"),
    14: ("sonnet",),
    19: ("villanelle",),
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
    report = shi.check(verse, tuple(near or shi.FORMS))
    rhyme, tone = (report.shares.get(aspect, 0.0) for aspect in (Aspect.RHYME, Aspect.TONE))
    if verse.unmarked or report.shares[Aspect.STRUCTURE] < 1:
        return report if rhyme > 0.7 and tone > 0.85 else None
    return report if rhyme >= 0.5 else None


def english_report(poem: EnglishLines) -> Report | None:
    for name in _BY_LINES.get(len(poem.lines), ()):
        report = scanning.check(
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
        echoes = sum(scanning.repeats(poem, *pair) for pair in combinations(range(14), 2))
        return off_rhyme <= 2 and sum(miscounts) <= 14 and echoes < 2
    if name == "villanelle":
        return sum(fault.code is Code.REFRAIN for fault in report.faults) <= 3 and off_rhyme <= 4
    if name == "limerick":
        return off_rhyme + len(miscounts) <= 1 or (not off_rhyme and len(miscounts) <= 3)
    return sum(miscounts) <= 2
