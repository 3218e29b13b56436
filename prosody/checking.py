"""Check a text against a form: find the poem, settle the form, and hand it to its checker."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from prosody import finding, forms, lookup, recognition, scheme_checking, schemes, set_words, terms
from prosody.chinese import advice, ci, collocations, duilian, old_style, shi, tunes
from prosody.chinese.alignment import Fit
from prosody.chinese.collocations import Collocations
from prosody.chinese.lines import ChineseLines
from prosody.chinese.sounds import HAN, PINGSHUI, groups_of, simplify
from prosody.chinese.tunes import TuneBook, Variant
from prosody.chinese.verse import Verse
from prosody.english.lines import EnglishLines, typed_lines
from prosody.finding import Passage
from prosody.form_parsing import resolve
from prosody.form_terms import variants_for
from prosody.forms import Form
from prosody.report import (
    Aspect,
    Code,
    Family,
    Fault,
    FaultKind,
    Line,
    Report,
    line_count,
    wrong_length,
)
from prosody.schemes import Scheme

# The longest tune has 240 characters. Far past that, there is nothing to align.
MOST_CHARACTERS = 400
# What needs no aligning may be as long as 长恨歌 twice over.
_MOST_UNALIGNED = 2000
# What a line with a wrong tone tells against a reading, beside one of the wrong length.
_OFF_TONE_LINE = 0.75
_CLASSICAL = (Family.CI, Family.SHI, Family.OLD_STYLE, Family.DUILIAN, Family.QU)

_WORDS = re.compile(r"[^\W\d_]+")
# A title may call any poem a ballad, so it names only a form of a set length.
_SET_FORMS = [name for name in schemes.ALIASES if not schemes.named(name).growth]
_ENGLISH_NAME = re.compile(rf"\b(?:{'|'.join(sorted(_SET_FORMS, key=len, reverse=True))})\b")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_BOOK_NAME = re.compile("新韵|通韵")


def check(text: str, form: str | None = None) -> Report:
    """Find the poem in `text` and check it.

    `form` is a name or alias, a family ("ci", "shi", "free verse") or a user's own pattern,
    with any further terms ("七律 新韵"). Without one, the poem's title or its text shows it.
    """
    return Checker(tunes.shipped()).check(text, form)


class Checker:
    """Checks against one set of tables; the benchmarks bring their own."""

    def __init__(
        self, book: TuneBook, table: Callable[[], Collocations] = collocations.shipped
    ) -> None:
        self.book, self.table = book, table

    def check(self, text: str, name: str | None = None) -> Report:
        form = resolve(name, self.book) if name and name.strip() else None
        report = self._as(form, name, text) if name and name.strip() else self._unnamed(text, "")
        if (form or not name) and _is_japanese(text, report):
            return _unscanned(form)
        report = replace(report, faults=tuple(map(_with_demand_suggested, report.faults)))
        if all(line.heard.isascii() for line in report.lines[:1]):
            return report
        return advice.advise(report, self.table, cento=bool(form and form.terms.cento))

    def _as(self, form: Form | None, name: str, text: str) -> Report:
        if form is None:
            values = {"name": name[:100], "nearest": ", ".join(lookup.suggest(name))}
            fault = Fault(FaultKind.UNKNOWN_FORM, Code.UNKNOWN_FORM, text=name[:100], values=values)
            return Report(None, faults=(fault,))
        if not (form.name or form.scheme) and form.terms.given() == {"book"}:
            return self._unnamed(text, form.terms.book)
        language, passages = self._find(text, _languages(form))
        if passages and form.scheme and form.scheme.growth == "chain":
            # Terza rima closes on a line that stands alone, as a parting remark would.
            start = passages[0].rows[0]
            passages.sort(key=lambda p: (p.rows[0] != start, len(p.rows) % 3 != 1))
        if passages:
            return self._best(passages, partial(self._named, form, language))
        if form.family is Family.FREE and not form.terms.given():
            return Report(form.full_name(), family=form.family)
        return _no_verse(form.full_name(), form.family, language)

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
        if first.form is not None and not _broken(first):
            return first
        # A title that names a tune binds, unless the whole is another tune without a break.
        bound = self._titled(passages[0], Family.CI, Family.SHI)
        rivals = (r for r in reports if not bound or r.form == first.form or not _broken(r))
        return min((first, *rivals), key=_misreading)

    def _names_form(self, text: str) -> bool:
        name = simplify(text)
        return name in self.book.names or name in forms.NAMES

    def _named(self, form: Form, language: str, passage: Passage) -> Report:
        asked = form.terms
        if language == "zh" and form.scheme and form.scheme.rhymed and not asked.stanzas:
            verse = Verse.read(passage, asked.book)
            report = self._classical(replace(form, family=Family.OLD_STYLE), verse)
            report = replace(report, family=form.family)
        elif form.scheme:
            report = _against_scheme(form.scheme, language, passage, asked.book)
            report = replace(report, form=form.name, family=form.family)
        elif form.variants or form.family in _CLASSICAL:
            report = self._classical(form, Verse.read(passage, asked.book, asked.group))
        else:
            report = Report(form.name, lines=_lines(passage, language), family=form.family)
        alone = not (form.name or form.scheme or asked.width)
        report = set_words.overlay(report, asked, alone=alone)
        name = form.full_name(report.form)
        if form.general and asked.words and not resolve(name, self.book):
            name = form.full_name()  # The tune that was found cannot take the terms.
        return replace(report, form=name)

    def _classical(self, form: Form, verse: Verse) -> Report:
        if not verse.characters:  # All of its Chinese was a gloss in brackets.
            return _no_verse(form.name, form.family, "zh")
        if form.name == forms.CI:
            form = self._titled(verse.passage, Family.CI) or form
        variants = variants_for(form, _line_count(verse))
        unaligned = not variants and form.name != forms.CI
        unaligned = unaligned or (form.name == shi.PAILU and shi.has_shape(verse, variants))
        if len(verse) > (_MOST_UNALIGNED if unaligned else MOST_CHARACTERS):
            return _far_too_long(form, verse)
        if form.family is Family.SHI:
            return _regulated(form, verse, variants)
        if form.family is Family.DUILIAN:
            return duilian.check(verse, form.terms)
        if form.name == old_style.GUJUE:
            return old_style.check_quatrain(verse, variants)
        if form.family in (Family.OLD_STYLE, Family.QU):
            return old_style.check(verse, form.name, form.family, form.terms)
        found = ci.fit(verse, variants) if variants else ci.identify(verse, self.book)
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
        found = (resolve(name, self.book) for name in names if self._names_form(name))
        return next(
            (f for f in found if f and f.variants and not f.general and f.family in families), None
        )

    def _unnamed(self, text: str, book: str) -> Report:
        language, passages = self._find(text, ("zh", "en"))
        if not passages:
            return Report(None)
        if language == "en":
            return self._best(passages, self._recognise_english)
        if not book and (named := _BOOK_NAME.search(simplify(passages[0].preamble))):
            book = terms.BOOKS[named[0]]
        report = self._best(passages, partial(self._recognise_chinese, book))
        return replace(report, form=lookup.with_book(report.form, book) if report.form else None)

    def _recognise_chinese(self, book: str, passage: Passage) -> Report:
        verse = Verse.read(passage, book)
        if not 0 < len(verse) <= MOST_CHARACTERS:
            return Report(None, lines=_lines(passage, "zh", book), book=book or PINGSHUI)
        titled = self._titled(passage, Family.CI, Family.SHI)
        named = self._classical(titled, verse) if titled else None
        if named and not _broken(named):
            return named
        as_shi = recognition.old_style_report(verse) or recognition.shi_report(verse)
        # A title may only happen to be a tune's name, so a flawless shape outweighs it.
        if named:
            return as_shi if as_shi and not _broken(as_shi) and named.family is Family.CI else named
        if as_shi and not _broken(as_shi):
            return as_shi
        found = ci.identify(verse, self.book)
        if ci.convincing(verse, found) and not (as_shi and found.wrong_lines):
            return self._ci(verse, found)
        return as_shi or Report(None, lines=_lines(passage, "zh", book), book=book or PINGSHUI)

    def _recognise_english(self, passage: Passage) -> Report:
        named = _ENGLISH_NAME.search(f"{passage.title}\n{passage.preamble}".lower())
        if named:
            return _against_scheme(schemes.named(named[0]), "en", passage)
        poem = EnglishLines(typed_lines(passage))
        return recognition.english_report(poem) or Report(None, lines=_lines(passage, "en"))


def _no_verse(name: str, family: Family, language: str) -> Report:
    missing = Fault(FaultKind.STRUCTURE, Code.NO_VERSE, values={"language": language})
    return Report(name, faults=(missing,), shares={Aspect.STRUCTURE: 0.0}, family=family)


def _with_demand_suggested(fault: Fault) -> Fault:
    """Where only one thing will do, that is the suggestion."""
    if fault.code not in (Code.REFRAIN, Code.ACROSTIC, Code.END_WORD, Code.GIVEN_LINE):
        return fault
    return replace(fault, suggest=lambda: (str(fault.values["expected"]),))


def _languages(form: Form) -> tuple[str, ...]:
    asked = form.terms
    if form.variants or form.family in _CLASSICAL or HAN.match(asked.acrostic or asked.endings):
        return ("zh",)
    scheme = form.scheme
    either = (
        scheme is None or scheme.rhymed or form.family in (Family.HAIKU, Family.CUSTOM, Family.FREE)
    )
    return ("en", "zh") if either and not (scheme and scheme.foot) else ("en",)


def _size(language: str, passages: list[Passage]) -> float:
    """About how many syllables were found; what is only prose counts for little."""
    size = sum(len(row.text) for passage in passages[:1] for row in passage.rows)
    prose = any(passage.is_prose for passage in passages[:1])
    return size / (1 if language == "zh" else 4) / (1000 if prose else 1)


def _lines(passage: Passage, language: str, book: str = "") -> tuple[Line, ...]:
    """The lines as typed and as they sound, with no pattern to lay over them."""
    if language == "en":
        english = EnglishLines(typed_lines(passage))
        heard = [
            replace(line, heard=english.heard(line)) for line in english.lines[: terms.MOST_LINES]
        ]
        return (*heard, *english.lines[terms.MOST_LINES :])
    verse = Verse.read(passage, book)
    return tuple(
        replace(
            line,
            heard=verse.tones[start:end],
            groups=groups_of(verse.characters[end - 1], book or PINGSHUI),
        )
        for line, (start, end) in zip(verse.typed_lines(), verse.clauses, strict=True)
    )


def _against_scheme(scheme: Scheme, language: str, passage: Passage, book: str = "") -> Report:
    if language == "zh":
        return scheme_checking.check(ChineseLines(Verse.read(passage).typed_lines(), book), scheme)
    english = EnglishLines(typed_lines(passage))
    return scheme_checking.check(
        english.unfolded() if scheme.family is Family.LIMERICK else english, scheme
    )


def _line_count(verse: Verse) -> int:
    """About how many lines a 排律 has, also where it was typed without punctuation."""
    return len(verse) // (7 if len(verse) % 10 else 5) if verse.unmarked else len(verse.ends)


def _regulated(form: Form, verse: Verse, variants: tuple[Variant, ...]) -> Report:
    """A quatrain with oblique rhymes is 古绝, unless one regulated form or its tones were named."""
    report = shi.check(verse, variants)
    if report.passed or not (as_old_style := recognition.old_style_report(verse)):
        return report
    if form.general and form.name != "律诗" and form.terms.given() <= {"book"}:
        return as_old_style
    return replace(report, advice=(Fault(FaultKind.STRUCTURE, Code.OLD_STYLE), *report.advice))


def _is_japanese(text: str, report: Report) -> bool:
    """Whether the poem's rows have more kana than the odd borrowed の of a Chinese text."""
    if report.lines:
        end = text.find("\n", report.lines[-1].end)
        text = text[text.rfind("\n", 0, report.lines[0].start) + 1 : end if end >= 0 else None]
    kana = len(_KANA.findall(text))
    return 5 * kana > kana + len(HAN.findall(text))


def _unscanned(form: Form | None) -> Report:
    """Japanese is no fault in a form that any language can have, but nothing is measured."""
    unscanned = (Fault(FaultKind.STRUCTURE, Code.JAPANESE),)
    if form is None:
        return Report(None, advice=unscanned)
    if len(_languages(form)) > 1:
        return Report(form.full_name(), advice=unscanned, family=form.family)
    shares = {Aspect.STRUCTURE: 0.0}
    return Report(form.full_name(), faults=unscanned, shares=shares, family=form.family)


def _far_too_long(form: Form, verse: Verse) -> Report:
    lines = verse.typed_lines()
    usual = form.variants[0] if form.variants else shi.variants("七律", 7, 8)[0]
    fault = line_count(len(usual.marks), len(lines))
    if len(lines) <= len(usual.marks):
        line = max(lines, key=lambda line: len(line.text))
        start, end = usual.clauses[line.number - 1]
        fault = wrong_length(line.number, line.text, end - start, len(line.text))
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
