"""Checks a verse form with `prosody`, and gives its faults as the loop stores them."""

from collections.abc import Collection
from dataclasses import replace

import regex

import prosody
from loop.checks.poems import check_poems
from loop.text.scripts import is_ideographic
from loop.types import Fault, Values
from prosody import Aspect, Report
from prosody.english.own_rhymes import with_loose_rhymes


def _exact_code(fault: prosody.Fault) -> str:
    """The code, told apart further wherever its values call for another sentence."""
    code, values = fault.code.value, fault.values
    if code == "unknown_form" and values.get("nearest"):
        return "unknown_form_near"
    if code == "line_too_long" and values.get("expected") == 0:
        return "extra_line"
    if code == "off_rhyme" and is_ideographic(fault.text):
        code = "off_group" if values.get("partners") else "off_group_alone"
    if code == "reading" and not values["sense"]:
        return "reading_rare"
    if code == "borrowed" and values["changed"]:
        return "borrowed_nearly"
    # "100% of 1 poem" is no evidence to cite.
    attested = code in {"wrong_tone", "off_group"} and int(values.get("poems", 0)) > 1
    return f"{code}_attested" if attested else code


def as_fault(fault: prosody.Fault) -> Fault:
    """A verse fault as the loop stores it."""
    values = dict(fault.values)
    if values.get("poems"):
        # "100%" is kept for where no poem departs.
        percent = round(100 * float(values["share"]))
        values["percent"] = min(percent, 99) if values["departures"] else percent
    return Fault(
        kind=fault.kind.value,
        code=_exact_code(fault),
        line=fault.line,
        column=fault.column,
        text=fault.text,
        values=values,
        suggestions=fault.suggestions,
    )


def scan(name: str, text: str, poems: int | None = None) -> tuple[Report, list[Fault]]:
    """The report on a poem or on several, and a fault if there are not as many as `poems`."""
    if poems is None:
        return prosody.check(text, name), []
    report, found = check_poems(text, name, poems)
    values: Values = {"expected": poems, "found": found}
    miscounted = Fault(kind="structure", code="poem_count", values=values)
    return report, [miscounted] if poems and found != poems else []


def form_faults(name: str, text: str, poems: int | None = None) -> list[Fault]:
    report, miscounted = scan(name, text, poems)
    return [*miscounted, *map(as_fault, report.faults)]


def acrostic_faults(word: str, text: str) -> list[Fault]:
    """Where the lines do not spell the word. Verse is read in Chinese and in Latin letters only."""
    if regex.search(r"(?V1)[\p{L}--[\p{Latin}\p{Han}]]", word):
        return []
    too_few_or_many = {"code": "acrostic_length", "text": word}
    return [
        fault.model_copy(
            update={"kind": "acrostic"} | (too_few_or_many if fault.code == "line_count" else {})
        )
        for fault in form_faults(f"acrostic:{word}", text)
    ]


def as_meant(
    report: Report, kept: Collection[Fault], *, own: bool
) -> tuple[Report, tuple[Fault, ...]]:
    """The report without the faults that the poet has `kept`, and those of them that it had.

    In the user's `own` poem, a loose rhyme is only advice.
    """
    if not (kept or own):
        return report, ()
    heard, meant = with_loose_rhymes(report) if own else report, set(map(_identity, kept))
    chosen = [each for each in (*heard.faults, *heard.advice) if _identity(as_fault(each)) in meant]
    faults = tuple(each for each in heard.faults if each not in chosen)

    def share(aspect: Aspect) -> float:
        """What is no fault any more costs nothing."""
        had, left = (
            sum(each.kind.value == aspect.value for each in some)
            for some in (report.faults, faults)
        )
        return 1 - (1 - report.shares[aspect]) * left / had if had else report.shares[aspect]

    advice = tuple(each for each in heard.advice if each not in chosen)
    shares = {aspect: share(aspect) for aspect in report.shares}
    return replace(heard, faults=faults, advice=advice, shares=shares), tuple(map(as_fault, chosen))


def _identity(fault: Fault) -> tuple[object, ...]:
    """A fault stays the same one while its words stay, and what the form wants of them."""
    wanted, found = fault.values.get("expected"), fault.values.get("found")
    return fault.kind, fault.line, fault.text, wanted, found
