"""What a verse check found: the faults with their suggestions, then advice and the whole poem."""

from collections.abc import Sequence

from bot.catalogue import Words
from bot.core.cards import Block, Card, bold, card_of, folded, italic, joined, shortened, titled
from bot.features.verse.marked_poem import is_in_columns, marked_poem, sounds
from loop.checks import as_fault
from loop.types import MAX_TEXT_CHARACTERS, BadInputError, Fault
from prosody import Code, Family, Report

MOST_SHOWN = 60
"""In a chat: of lines, of faults and of advice. The longest tunes have fewer lines."""
_LONGEST_NAME = 40
_LONGEST_QUOTE = 80
_LONGEST_SENTENCE = 400
# Past so many faults a poem needs writing again, and suggestions would only bury that.
_MOST_MENDED = 12
_OFFERED, _WIDER_OFFERED = 8, 4


def check_size(text: str) -> None:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise BadInputError("too_long_to_check", found=len(text), limit=MAX_TEXT_CHARACTERS)


def faults_of(report: Report) -> list[Fault]:
    """A text that fits no form was held to nothing, so it must not read as having passed."""
    if unscanned := [each for each in report.advice if each.code is Code.JAPANESE]:
        return [*map(as_fault, unscanned)]
    if report.form is None and not report.faults:
        return [Fault(kind="unknown_form", code="no_form_fits")]
    return [as_fault(fault) for fault in report.faults]


def form_name(words: Words, name: str, variant: str) -> str:
    parts = (shortened(words.format_field(name, "@form.names"), _LONGEST_NAME), variant)
    return " · ".join(
        dict.fromkeys(part for part in parts if part and part not in name.split()[1:])
    )


def scansion_card(
    words: Words, report: Report, *, nearest: Sequence[str] = (), most: int | None = None
) -> Card:
    """`most` bounds each list, and the card says what it left out."""
    faults = faults_of(report)
    if faults and faults[0].code == Code.JAPANESE:
        return card_of([words.fault(faults[0])])
    guess = words("scan.nearest", nearest=", ".join(nearest)) if nearest else ""
    heard, advice = _sounds(words, report, most), _advice(words, report, most)
    if report.form is None:
        return card_of([words.fault(faults[0])], [guess], [heard], advice)
    name = bold(form_name(words, report.form, report.variant))
    if report.family is Family.FREE and not report.shares:
        return card_of(joined([[name], [words("scan.free")]]), [heard], advice)
    verdict = words("scan.faults", count=len(faults)) if faults else words("scan.clean")
    # That the poem is sound in another form is worth more than any of its faults.
    other_form = [[words.fault(as_fault(a))] for a in report.advice if a.code is Code.OLD_STYLE]
    return card_of(
        joined([[name], [verdict], *other_form, [guess]]),
        [_listed(words, faults, most)],
        _faulty_lines(words, report, most),
        advice,
        titled(words("scan.whole"), [[folded(heard)]] if heard else []),
        [italic(_basis(words, report))],
    )


def folded_scansion(words: Words, report: Report) -> Block:
    """The form and how many faults it has, over a fold that holds the rest."""
    if report.form is None or (report.family is Family.FREE and not report.shares):
        return scansion_card(words, report, most=MOST_SHOWN).spans
    faults = faults_of(report)
    verdict = words("scan.faults", count=len(faults)) if faults else words("scan.clean")
    details = card_of(
        [_listed(words, faults, MOST_SHOWN)],
        _advice(words, report, MOST_SHOWN),
        [_sounds(words, report, MOST_SHOWN)],
    )
    name = bold(form_name(words, report.form, report.variant))
    return joined([[name], [verdict], [folded(details.text)]])


def _more(words: Words, count: int) -> str:
    return words("scan.more", count=count) if count > 0 else ""


def _sounds(words: Words, report: Report, most: int | None) -> str:
    lines = report.lines[:most]
    if not lines:
        return ""
    legend = words("scan.legend.tones", book=report.book) if report.book else ""
    legend = legend or words("scan.legend.stresses") * lines[0].heard.isascii()
    rows = (sounds(lines), _more(words, len(report.lines) - len(lines)), legend)
    return "\n\n".join(filter(None, rows))


def _faulty_lines(words: Words, report: Report, most: int | None) -> Block:
    numbers = {fault.line for fault in report.faults}
    lines = [line for line in report.lines if line.number in numbers][:most]
    if not lines:
        return []
    if is_in_columns(report):
        legend = words("scan.legend.marks")
    else:
        legend = words("scan.legend.counts") if any(line.pattern for line in lines) else ""
    return joined([marked_poem(report, lines), [italic(legend)]])


def _advice(words: Words, report: Report, most: int | None) -> Block:
    """Lines that are borrowed from one poem are told of together."""
    sources: dict[tuple[str, str], list[int]] = {}
    for each in report.advice:
        if each.code is Code.BORROWED and not each.values["changed"]:
            source = str(each.values["author"]), str(each.values["title"])
            sources.setdefault(source, []).append(each.line or 0)
    shared = {source: lines for source, lines in sources.items() if len(lines) > 1}
    told = {line for lines in shared.values() for line in lines}
    rows = [
        "• " + words("scan.borrowed", lines=", ".join(map(str, lines)), author=author, title=title)
        for (author, title), lines in shared.items()
    ]
    rest = [
        each
        for each in report.advice
        if each.code is not Code.OLD_STYLE
        and not (each.code is Code.BORROWED and each.line in told)
    ]
    text = "\n".join(filter(None, [*rows[:most], _listed(words, [*map(as_fault, rest)], most)]))
    return titled(words("scan.advice"), [[folded(text)]] if text else [])


def _listed(words: Words, faults: Sequence[Fault], most: int | None) -> str:
    rows = []
    for number, fault in enumerate(faults[:most]):
        rows.append(f"• {_sentence(words, fault)}")
        # A character with two faults has its suggestions once, under the second.
        again = any(_mends(each) == _mends(fault) for each in faults[:most][number + 1 :][:1])
        if number < _MOST_MENDED and not again:
            rows += _offered(words, fault)
    return "\n".join(filter(None, [*rows, _more(words, len(faults) - len(faults[:most]))]))


def _mends(fault: Fault) -> tuple[int | None, int | None, tuple[str, ...]]:
    return fault.line, fault.column, fault.suggestions


def _offered(words: Words, fault: Fault) -> list[str]:
    """A few of each sort, but not what the fault's own sentence asks for."""
    wider = fault.wider_suggestions
    new = [each for each in fault.suggestions if each not in (*wider, fault.values.get("expected"))]
    rows = {
        "scan.suggestions": new[:_OFFERED],
        "scan.wider_suggestions": wider[:_WIDER_OFFERED],
    }
    return [words(key, suggestions=", ".join(row)) for key, row in rows.items() if row]


def _sentence(words: Words, fault: Fault) -> str:
    brief = fault.model_copy(update={"text": shortened(fault.text, _LONGEST_QUOTE)})
    sentence = shortened(words.fault(brief), _LONGEST_SENTENCE)
    if not fault.code.endswith("_attested"):
        return sentence
    departures = fault.values["departures"]
    key = "scan.departures" if departures else "scan.no_departures"
    return words(key, fault=sentence, count=departures)


def _basis(words: Words, report: Report) -> str:
    if report.poems:
        # 100% is kept for a tune that has no other shape, and 0% would deny these poems.
        percent = round(100 * report.variant_share)
        if report.variant_share < 1:
            return words("scan.basis.variant", count=report.poems, percent=min(max(percent, 1), 99))
        return words("scan.basis.tune", count=report.poems)
    if report.family in (Family.SHI, Family.DUILIAN, Family.OLD_STYLE, Family.QU):
        return words(f"scan.basis.{report.family.name.lower()}", book=report.book)
    return ""
