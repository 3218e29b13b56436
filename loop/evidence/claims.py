"""Gives each claim its status, by what its program gives or where its evidence stands."""

from collections.abc import Sequence

from loop.evidence.code import computes, outcome_of_test
from loop.evidence.figures import agrees, is_stated, shortened
from loop.evidence.given import all_given, find, stray_figures
from loop.evidence.sandbox import Run
from loop.records import Claim, ClaimStatus, Working
from loop.turn import Turn

_STATUS = {
    True: ClaimStatus.VERIFIED,
    False: ClaimStatus.CONTRADICTED,
    None: ClaimStatus.UNCHECKED,
}


def by_test(claim: Claim, code: str, run: Run) -> Claim:
    """Settle a claim whose program is a test case for the reply's `code`."""
    passed, value = outcome_of_test(code, run, claim.stated)
    return claim.model_copy(update={"status": _STATUS[passed], "value": value, "is_test": True})


def by_program(claim: Claim, run: Run, draft: str, workings: Sequence[Working]) -> Claim:
    """`workings` are the writer's own programs, where it has been told of a wrong figure."""
    if not run.value or not computes(claim.program) or not is_stated(claim.stated, draft):
        return claim
    agreed = agrees(claim.stated, run.value)
    if agreed is None:
        return claim
    own = (each for each in workings if computes(each.program) and agrees(claim.stated, each.value))
    defence = None if agreed else next(own, None)
    value = shortened(run.value, claim.stated)
    return claim.model_copy(update={"status": _STATUS[agreed], "value": value, "defence": defence})


def by_evidence(claim: Claim, turn: Turn) -> Claim:
    """Look up the claim's evidence. That decides its status, unless it has a program."""
    evidence, source, url = find(claim.evidence, turn) if claim.evidence else ("", "", "")
    status = claim.status
    if evidence and not claim.program:
        status = _STATUS[claim.supported]
        # Whatever the judge says, "rose 18%" does not verify "rose 28%".
        if claim.supported and stray_figures(claim.quote, all_given(turn)):
            status = ClaimStatus.UNCHECKED
    elif not claim.evidence and not claim.program:
        has_sources = bool(turn.all_sources or turn.plan.brief.unread)
        is_given = claim.basis == "given" if claim.basis else has_sources
        status = ClaimStatus.UNSUPPORTED if is_given else status
    basis = claim.basis or ("given" if claim.evidence else "")
    found = {"status": status, "evidence": evidence, "source": source, "url": url, "basis": basis}
    return claim.model_copy(update=found)


def prevailing(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """Where judges list the same claim, the majority's. A tie is a fault, as a pass is earned."""

    def prevails(claim: Claim) -> bool:
        alike = [each for each in claims if _are_alike(each, claim)]
        against = {each.judge for each in alike if each.is_fault}
        behind = {each.judge for each in alike if each.is_verified} - against
        side = against if len(against) >= len(behind) else behind
        return claim.judge == min(side or {each.judge for each in alike})

    return tuple(dict.fromkeys(filter(prevails, claims)))


def _are_alike(one: Claim, other: Claim) -> bool:
    if one.is_test or other.is_test:
        return one.program == other.program
    if one.program and other.program:
        return one.stated in other.stated or other.stated in one.stated
    return one.quote in other.quote or other.quote in one.quote
