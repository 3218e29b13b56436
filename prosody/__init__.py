"""Verse forms: text in, faults out."""

from typing import TYPE_CHECKING

from prosody.checking import check
from prosody.lookup import common_tunes, pattern, patterns, rhymes, suggest, with_book
from prosody.report import (
    Aspect,
    Code,
    Family,
    Fault,
    FaultKind,
    Line,
    LinePattern,
    Need,
    Pattern,
    Report,
    RhymeSet,
    Unit,
)

if TYPE_CHECKING:
    from prosody.requests import requested_form

__all__ = [
    "Aspect",
    "Code",
    "Family",
    "Fault",
    "FaultKind",
    "Line",
    "LinePattern",
    "Need",
    "Pattern",
    "Report",
    "RhymeSet",
    "Unit",
    "check",
    "common_tunes",
    "pattern",
    "patterns",
    "requested_form",
    "rhymes",
    "suggest",
    "with_book",
]


def __getattr__(name: str) -> object:
    # Its patterns are slow to compile, and checking a poem does not need them.
    if name == "requested_form":
        from prosody.requests import requested_form

        return requested_form
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
