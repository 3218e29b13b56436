"""The bridge to `prosody`, which is imported only when a form is checked."""

from typing import TYPE_CHECKING

import regex

from loop.text.scripts import is_ideographic
from loop.types import Fault, Values

if TYPE_CHECKING:
    import prosody


def _exact_code(fault: "prosody.Fault") -> str:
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


def as_fault(fault: "prosody.Fault") -> Fault:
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


def scan(name: str, text: str, poems: int | None = None) -> tuple["prosody.Report", list[Fault]]:
    """The report on a poem or on several, and where they depart from the named form."""
    import prosody
    from loop.checks.poems import check_poems

    report, found = (
        (prosody.check(text, name), 0) if poems is None else check_poems(text, name, poems)
    )
    faults = [as_fault(fault) for fault in report.faults]
    if poems and found != poems:
        values: Values = {"expected": poems, "found": found}
        faults.insert(0, Fault(kind="structure", code="poem_count", values=values))
    return report, faults


def form_faults(name: str, text: str, poems: int | None = None) -> list[Fault]:
    return scan(name, text, poems)[1]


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
