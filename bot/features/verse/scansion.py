"""What a verse check found: the form, the marked poem, its faults, and advice apart from them."""

from collections.abc import Sequence

from bot.catalogue import Words
from bot.core.cards import Block, Card, bold, card_of, folded, italic, joined, shortened
from bot.features.verse.marked_poem import is_in_columns, marked_poem
from loop.checks import as_fault
from loop.limits import MAX_TEXT_CHARACTERS
from loop.values import BadInputError, Fault
from prosody import Family, Report

_LONGEST_NAME = 40
_LONGEST_QUOTE = 80
_LONGEST_SENTENCE = 400


def check_size(text: str) -> None:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise BadInputError("too_long_to_check", found=len(text), limit=MAX_TEXT_CHARACTERS)


def faults_of(report: Report) -> list[Fault]:
    """A text that fits no form was held to nothing, so it must not read as having passed."""
    if report.form is None and not report.faults:
        return [Fault(kind="unknown_form", code="no_form_fits")]
    return [as_fault(fault) for fault in report.faults]


def form_name(words: Words, name: str, variant: str) -> str:
    parts = (shortened(words.format_field(name, "@form.names"), _LONGEST_NAME), variant)
    return " · ".join(dict.fromkeys(filter(None, parts)))


def scansion_card(
    words: Words, report: Report, *, nearest: Sequence[str] = (), most: int | None = None
) -> Card:
    """`most` bounds each list, and the card says what it left out."""
    faults = faults_of(report)
    guess = words("scan.nearest", nearest=", ".join(nearest)) if nearest else ""
    if report.form is None:
        return card_of([words.fault(faults[0])], [guess])
    name = bold(form_name(words, report.form, report.variant))
    if report.family is Family.FREE and not report.shares:
        return card_of(joined([[name], [words("scan.free")]]))
    verdict = words("scan.faults", count=len(faults)) if faults else words("scan.clean")
    advice = _listed(words, [as_fault(each) for each in report.advice], most)
    return card_of(
        joined([[name], [verdict], [guess]]),
        _poem(words, report, most),
        [_listed(words, faults, most)],
        joined([[bold(words("scan.advice"))], [folded(advice)]]) if advice else [],
        [italic(_basis(words, report))],
    )


def _poem(words: Words, report: Report, most: int | None) -> Block:
    lines = report.lines[:most]
    if not lines:
        return []
    left_out = len(report.lines) - len(lines)
    if is_in_columns(report):
        legend = "scan.legend.marks" if report.faults or report.advice else "form.legend.tones"
    else:
        legend = "scan.legend.counts" if any(line.pattern for line in lines) else ""
    notes = [words("scan.more", count=left_out) if left_out else "", legend and words(legend)]
    return joined([marked_poem(report, lines), *([italic(note)] for note in notes)])


def _listed(words: Words, faults: Sequence[Fault], most: int | None) -> str:
    rows = [f"• {_sentence(words, fault)}" for fault in faults[:most]]
    if left_out := len(faults) - len(rows):
        rows.append(words("scan.more", count=left_out))
    return "\n".join(rows)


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
    return words("scan.basis.shi") if report.family is Family.SHI else ""
