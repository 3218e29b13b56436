"""Checks a draft in code, and decides whether the judge is to see it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from loop.evidence.settling import settle
from loop.judge.findings import Findings, evaluate, findings_of, inspect
from loop.judge.judging import judge
from loop.judge.language import language_faults
from loop.records import Intent, Status, Verdict, best_round
from loop.turn import Draft, Plan, Turn
from loop.types import Fault


async def check(turn: Turn, draft: Draft) -> Findings:
    """Run the rubric's checks of form and limits."""
    found = await asyncio.to_thread(inspect, turn.plan.rubric, draft.text, cut_off=draft.cut_off)
    return replace(found, workings=draft.workings)


async def judge_draft(turn: Turn, number: int, findings: Findings) -> Verdict:
    """Run the caller's evaluators, and ask the judge only if there is no hard fault."""
    faults, failure = await evaluate(turn, number, findings.text)
    findings = findings.plus(faults + _not_its_own(turn.plan, findings))
    findings = findings.plus(await asyncio.to_thread(language_faults, turn.plan, findings.piece))
    if _goes_back_unjudged(turn, findings.faults):
        return findings.verdict(Status.NEEDS_REVISION)
    if failure:
        return findings.verdict(Status.UNJUDGED, failure=failure)
    if turn.plan.brief.small_talk and len(turn.plan.rubric.criteria) == 1:
        return findings.verdict(Status.SATISFIED)
    return await judge(turn, number, findings)


async def judge_the_least_faulty(turn: Turn) -> None:
    """Where every draft had hard faults, the one that is sent still gets its score."""
    best = best_round(turn.rounds)
    if best is None or best.aside or best.offer or turn.plan.brief.intent is Intent.RESTORE:
        return
    if not best.verdict.judged and _goes_back_unjudged(turn, best.verdict.faults):
        findings = await asyncio.to_thread(findings_of, turn.plan.rubric, best)
        verdict = await judge(turn, best.number, findings)
        verdict = await settle(turn, best.number, Draft(best.draft, idea=best.idea), verdict)
        await turn.keep(best.model_copy(update={"verdict": verdict}))


def _goes_back_unjudged(turn: Turn, faults: Sequence[Fault]) -> bool:
    """A judge's opinion of a faulty draft is asked for only where the writer would heed it."""
    return any(each.hard if turn.heeds_opinion else each.bars_passing for each in faults)


def _not_its_own(plan: Plan, findings: Findings) -> tuple[Fault, ...]:
    """Faults a draft that is lifted from the old poets, or is the text that it was to change."""
    piece = plan.piece if plan.brief.intent is Intent.REVISE else None
    must_change = plan.named_lines and not (plan.brief.is_users_choice or plan.start_from)
    if piece and must_change and findings.text == piece.current.text:
        lines = ", ".join(map(str, plan.named_lines))
        return (Fault(kind="unchanged", code="unchanged", values={"lines": lines}),)
    is_users = piece is not None and any(each.own for each in piece.versions)
    lifted = findings.report is not None and findings.report.lifted and not is_users
    return (Fault(kind="lifted", code="lifted"),) if lifted else ()
