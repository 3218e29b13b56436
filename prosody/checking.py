"""Check a text against a form: find the poem, settle the form, and hand it to its checker."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from prosody import acrostic, finding, forms, lookup, recognition, scanning, schemes
from prosody.chinese import ci, shi, tunes
from prosody.chinese.alignment import Fit
from prosody.chinese.lines import ChineseLines
from prosody.chinese.sounds import HAN, simplify
from prosody.chinese.tunes import TuneBook
from prosody.chinese.verse import Verse
from prosody.english.lines import EnglishLines, typed_lines
from prosody.finding import Passage
from prosody.forms import Form
from prosody.report import Aspect, Code, Family, Fault, FaultKind, Line, Report

# The longest tune has 240 characters. Far past that, there is nothing to align.
MOST_CHARACTERS = 400
MOST_LINES = 400
# What a line with a wrong tone tells against a reading, beside one of the wrong length.
_OFF_TONE_LINE = 0.75

_WORDS = re.compile(r"[^\W\d_]+")
_ENGLISH_NAME = re.compile(rf"\b(?:{'|'.join(sorted(schemes.ALIASES, key=len, reverse=True))})\b")


def check(text: str, form: str | None = None) -> Report:
    """Find the poem in `text` and check it.

    `form` is a name or alias, a family ("ci", "shi", "free verse") or a user's own pattern.
    Without one, the form comes from the poem's title or its text.
    """
    return Checker(tunes.shipped()).check(text, form)


class Checker:
    """Checks against one tune table; the benchmarks bring a table of their own."""

    def __init__(self, book: TuneBook) -> None:
        self.book = book

    def check(self, text: str, name: str | None = None) -> Report:
        if name is None or not name.strip():
            return self._unnamed(text)
        form = forms.resolve(name, self.book)
        if form is None:
            values = {"name": name[:100], "nearest": ", ".join(lookup.suggest(name))}
            fault = Fault(FaultKind.UNKNOWN_FORM, Code.UNKNOWN_FORM, text=name[:100], values=values)
            return Report(None, faults=(fault,))
        language, passages = self._find(text, _languages(form))
        if passages:
            return self._best(passages, partial(self._named, form, language))
        missing = Fault(FaultKind.STRUCTURE, Code.NO_VERSE, values={"language": language})
        free = form.family is Family.FREE and not form.acrostic
        return Report(
            forms.full_name(form.name, form.acrostic),
            faults=() if free else (missing,),
            shares={} if free else {Aspect.STRUCTURE: 0.0},
            family=form.family,
        )

    def _find(self, text: str, languages: tuple[str, ...]) -> tuple[str, list[Passage]]:
        """Where the form allows either language, the one that has more verse in the text."""
        if len(languages) > 1 and not HAN.search(text):
            languages = ("en",)
        found = [(lang, finding.passages(text, lang, self._names_form)) for lang in languages]
        return max(found, key=lambda pair: _size(*pair))

    def _best(self, passages: list[Passage], check_one: Callable[[Passage], Report]) -> Report:
        """The report on the likeliest reading if its structure holds, or else on the best."""
        reports = (replace(check_one(passage), title=passage.title) for passage in passages)
        first = next(reports)
        if first.form and not _broken(first):
            return first
        # A title that names a tune binds, unless the whole is another tune without a break.
        bound = self._titled(passages[0], Family.CI, Family.SHI)
        rivals = (r for r in reports if not bound or r.form == first.form or not _broken(r))
        return min((first, *rivals), key=_misreading)

    def _names_form(self, text: str) -> bool:
        name = simplify(text)
        return name in self.book.names or name in forms.NAMES

    def _named(self, form: Form, language: str, passage: Passage) -> Report:
        if form.schemes:
            report = _against_schemes(form, language, passage)
        elif form.variants or form.family in (Family.CI, Family.SHI):
            report = self._classical(form, Verse.read(passage))
        else:
            report = Report(form.name, lines=_lines(passage, language), family=form.family)
        if form.acrostic:
            report = acrostic.overlay(report, form.acrostic, alone=not form.name)
            report = replace(report, form=forms.full_name(report.form or "", form.acrostic))
        return report

    def _classical(self, form: Form, verse: Verse) -> Report:
        if form.family is Family.CI and not form.variants:
            form = self._titled(verse.passage, Family.CI) or form
        if len(verse) > MOST_CHARACTERS:
            return _far_too_long(form, verse)
        if form.family is Family.SHI:
            return shi.check(verse, forms.SHI_FAMILIES[form.name])
        found = ci.fit(verse, form.variants) if form.variants else ci.identify(verse, self.book)
        if not found.variant.poems:
            return ci.check(verse, found, form.family)
        return self._ci(verse, found)

    def _ci(self, verse: Verse, found: Fit) -> Report:
        return ci.check(verse, found, Family.CI, self.book.variants(found.variant.tune))

    def _titled(self, passage: Passage, *families: Family) -> Form | None:
        """The form that the title names, or else the words that lead in to the poem."""
        names = _WORDS.findall(simplify(passage.title))
        names += [name[:length] for name in names[:1] for length in (5, 4, 3)]
        names += re.findall(r"[《【](\w+)", simplify(passage.preamble))[::-1]
        names = [name for name in names if name in forms.NAMES or self.book.is_distinctive(name)]
        found = (forms.resolve(name, self.book) for name in names if self._names_form(name))
        return next(
            (form for form in found if form and form.variants and form.family in families), None
        )

    def _unnamed(self, text: str) -> Report:
        language, passages = self._find(text, ("zh", "en"))
        recognise = self._recognise_chinese if language == "zh" else self._recognise_english
        return self._best(passages, recognise) if passages else Report(None)

    def _recognise_chinese(self, passage: Passage) -> Report:
        verse = Verse.read(passage)
        if not 0 < len(verse) <= MOST_CHARACTERS:
            return Report(None, lines=verse.typed_lines())
        titled = self._titled(passage, Family.CI, Family.SHI)
        named = self._classical(titled, verse) if titled else None
        if named and not _broken(named):
            return named
        as_shi = recognition.shi_report(verse)
        # A title may only happen to be a tune's name, so a flawless shape outweighs it.
        if named:
            return as_shi if as_shi and not _broken(as_shi) and named.family is Family.CI else named
        if as_shi and not _broken(as_shi):
            return as_shi
        found = ci.identify(verse, self.book)
        if ci.convincing(verse, found) and not (as_shi and found.wrong_lines):
            return self._ci(verse, found)
        return as_shi or Report(None, lines=verse.typed_lines())

    def _recognise_english(self, passage: Passage) -> Report:
        named = _ENGLISH_NAME.search(f"{passage.title}\n{passage.preamble}".lower())
        if named and (form := forms.resolve(named[0], self.book)):
            return _against_schemes(form, "en", passage)
        lines = typed_lines(passage)
        return recognition.english_report(EnglishLines(lines)) or Report(None, lines=lines)


def _languages(form: Form) -> tuple[str, ...]:
    if form.variants or form.family in (Family.CI, Family.SHI) or HAN.match(form.acrostic):
        return ("zh",)
    return ("en", "zh") if form.family in (Family.HAIKU, Family.CUSTOM, Family.FREE) else ("en",)


def _size(language: str, passages: list[Passage]) -> float:
    """About how many syllables were found; what is only prose counts for little."""
    size = sum(len(row.text) for passage in passages[:1] for row in passage.rows)
    prose = any(passage.is_prose for passage in passages[:1])
    return size / (1 if language == "zh" else 4) / (1000 if prose else 1)


def _lines(passage: Passage, language: str) -> tuple[Line, ...]:
    return Verse.read(passage).typed_lines() if language == "zh" else typed_lines(passage)


def _against_schemes(form: Form, language: str, passage: Passage) -> Report:
    lines = _lines(passage, language)
    variants = [schemes.stretched(scheme, min(len(lines), MOST_LINES)) for scheme in form.schemes]
    if language == "zh":
        return scanning.check(ChineseLines(lines), variants)
    english = EnglishLines(lines)
    return scanning.check(
        english.unfolded() if form.family is Family.LIMERICK else english, variants
    )


def _far_too_long(form: Form, verse: Verse) -> Report:
    lines = verse.typed_lines()
    usual = form.variants[0] if form.variants else shi.variants("七律")[0]
    fault = scanning.line_count(len(usual.marks), len(lines))
    if len(lines) <= len(usual.marks):
        line = max(lines, key=lambda line: len(line.text))
        values = {"expected": usual.clauses[line.number - 1][1], "found": len(line.text)}
        fault = Fault(FaultKind.STRUCTURE, Code.LINE_TOO_LONG, line.number, None, line.text, values)
    shares = {Aspect.STRUCTURE: 0.0}
    return Report(form.name, lines=lines, faults=(fault,), shares=shares, family=form.family)


def _broken(report: Report) -> int:
    """How far the structure is off, in lines. An extra line is counted once, with the total."""
    return sum(
        abs(int(fault.values["expected"]) - int(fault.values["found"]))
        if fault.code is Code.LINE_COUNT
        else fault.code in (Code.LINE_TOO_LONG, Code.LINE_TOO_SHORT)
        and fault.values["expected"] != 0
        for fault in report.faults
    )


def _misreading(report: Report) -> tuple[bool, float]:
    """How badly a reading fits. Tones count, since a line dropped as a title shifts them all."""
    off_tone = {fault.line for fault in report.faults if fault.kind is FaultKind.TONE}
    return report.form is None, _broken(report) + _OFF_TONE_LINE * len(off_tone)
