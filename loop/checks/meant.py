"""Reads a poem as its poet means it: without the faults that they keep, or their loose rhymes."""

from collections.abc import Collection
from dataclasses import replace

from loop.checks.form import as_fault
from loop.types import Fault
from prosody import Aspect, Report
from prosody.english.own_rhymes import with_loose_rhymes


def as_meant(
    report: Report, kept: Collection[Fault], *, own: bool
) -> tuple[Report, tuple[Fault, ...]]:
    """The report without what is `kept`, and those of the kept faults that the poem still has."""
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
