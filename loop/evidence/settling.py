"""The step after the judge's: code settles the claims, and has the last word on the verdict."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from loop.evidence.claims import by_evidence, by_program, by_test, prevailing
from loop.evidence.code import Block, blocks_of, parse_faults, under_test
from loop.evidence.figures import is_stated, numbers_in
from loop.evidence.given import all_given
from loop.evidence.sandbox import Run, run_programs
from loop.records import Claim, ClaimStatus, Rating, Round, Status, Verdict, best_round, passes
from loop.rubric.model import ASKED
from loop.rubric.scoring import HUNDRED, scale
from loop.turn import Draft, Turn
from loop.types import Fault, Values

_LONGEST_SHOWN = 300


async def settle(turn: Turn, number: int, draft: Draft, verdict: Verdict) -> Verdict:
    """A claim that is contradicted or unsupported is a fault, whatever the ratings."""
    if not verdict.judged and verdict.faults:  # It was sent back before the judge saw it.
        return verdict
    blocks = await asyncio.to_thread(blocks_of, draft.text)
    claims = await _settled(turn, number, draft, verdict, blocks)
    broken = await asyncio.to_thread(parse_faults, blocks, all_given(turn)) if blocks else {}
    earlier = [] if draft.idea else turn.rounds[: number - 1]
    revised = best_round(earlier) or turn.plan.start_from
    faults = (
        *verdict.faults,
        *(fault for place, fault in broken.items() if place not in verdict.excerpts),
        *(_fault(each) for each in claims if each.is_fault),
        *(_changed_on_opinion(revised, draft.text, claims) if revised else ()),
    )
    ratings = tuple(_overruled(turn, each, claims) for each in verdict.ratings)
    settled = {
        "claims": claims,
        "faults": faults,
        "ratings": ratings,
        "corrected": _corrected(earlier, draft.text, claims),
        "has_code": not all(each.is_data for each in blocks),
    }
    verdict = verdict.model_copy(update=settled)
    return verdict.model_copy(update={"status": _status(turn, verdict)})


async def _settled(
    turn: Turn, number: int, draft: Draft, verdict: Verdict, blocks: Sequence[Block]
) -> tuple[Claim, ...]:
    if not verdict.claims:
        return ()
    runnable = [each for each in verdict.claims if each.program and each.stated]
    code = {each: under_test(blocks, each.program, each.quote) for each in runnable}
    programs = [before + each.program for each, before in code.items()]
    work = partial(asyncio.to_thread, run_programs, programs, turn.options.today)
    results = await turn.calls.step(f"programs.{number}", work) if programs else []
    runs: dict[Claim, Run] = dict(zip(code, results, strict=True))

    def settled(claim: Claim) -> Claim:
        if code.get(claim):
            claim = by_test(claim, code[claim], runs[claim])
        elif claim in runs:
            claim = by_program(claim, runs[claim], draft.text, draft.workings)
        elif verdict.small_judge:  # What its words support is a small model's guess.
            return Claim(quote=claim.quote, basis="other")
        return by_evidence(claim, turn)

    return await asyncio.to_thread(lambda: prevailing([settled(each) for each in verdict.claims]))


def _fault(claim: Claim) -> Fault:
    if claim.is_test:
        code = "case_failed"
    elif claim.value:
        code = "figure_disputed" if claim.defence else "figure_wrong"
    else:
        code = "unsupported" if claim.status is ClaimStatus.UNSUPPORTED else "contradicted"
    said = claim.model_dump(include={"evidence", "program", "stated", "value"})
    values: Values = {name: text[:_LONGEST_SHOWN] for name, text in said.items()}
    return Fault(kind="claim", code=code, text=claim.quote[:_LONGEST_SHOWN], values=values)


def _changed_on_opinion(revised: Round, text: str, claims: Sequence[Claim]) -> Iterator[Fault]:
    """Faults a revision that puts something unproved in the place of a verified figure."""
    proves_more = any(
        each.is_computed and not is_stated(each.stated, revised.draft) for each in claims
    )
    if revised.verdict.faults or proves_more:
        return
    has_new_number = bool(numbers_in(text) - numbers_in(revised.draft))
    for each in revised.verdict.claims:
        is_lost = each.is_computed and not is_stated(each.stated, text)
        if is_lost and (has_new_number or not each.stated.isascii() or each.stated[0].isalpha()):
            yield Fault(kind="claim", code="figure_changed", text=each.stated)


def _overruled(turn: Turn, rating: Rating, claims: Sequence[Claim]) -> Rating:
    """Lifts a low rating that the judge gave for figures which its own programs then bore out."""
    doubted = [each for each in claims if each.supported is False]
    if rating.id != ASKED or rating.met or not rating.evidence:
        return rating
    if not all(each.is_computed for each in doubted) or not all(
        any(is_stated(each.stated, quote) for each in doubted) for quote in rating.evidence
    ):
        return rating
    rubric = turn.plan.rubric
    best = next(iter(scale(next(each for each in rubric.criteria if each.id == ASKED), rubric)))
    lifted = {"rating": best, "percent": HUNDRED, "met": True, "by_code": True}
    return rating.model_copy(update=lifted | {"reasoning": "", "gap": ""})


def _corrected(earlier: Sequence[Round], text: str, claims: Sequence[Claim]) -> tuple[str, ...]:
    """The subject of each faulty claim of the earlier drafts that this one no longer makes."""
    if any(each.is_fault for each in claims):
        return ()
    gone = [
        claim
        for each in earlier
        for claim in each.verdict.claims
        if claim.is_fault and each.draft != text and _is_gone(claim, text)
    ]
    return tuple(dict.fromkeys(each.about for each in gone))


def _is_gone(claim: Claim, text: str) -> bool:
    if claim.is_test:
        return True
    return not is_stated(claim.stated, text) if claim.value else claim.quote not in text


def _status(turn: Turn, verdict: Verdict) -> Status:
    if verdict.status is Status.FAILED:
        return verdict.status
    if any(each.on_evidence for each in verdict.faults):
        return Status.NEEDS_REVISION
    if verdict.judged and passes(turn.plan.rubric, verdict.faults, verdict.ratings, verdict.score):
        return Status.SATISFIED
    return verdict.status
