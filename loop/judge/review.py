"""Checks a draft in code, and decides whether the judge is to see it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from loop.checks import run_checks
from loop.checks.kinds import Language
from loop.evidence.settling import settle
from loop.judge.findings import Findings, evaluate, findings_of, inspect
from loop.judge.judging import judge
from loop.judge.objections import standing_ratings
from loop.records import Intent, Reader, Status, Verdict, best_round
from loop.rubric.model import limits_of
from loop.text.languages import language_code
from loop.text.scripts import IDEOGRAPH, is_ideographic
from loop.turn import Draft, Plan, Turn
from loop.types import Fault


async def check(turn: Turn, draft: Draft) -> Findings:
    """Run the rubric's checks of form and limits."""
    found = await asyncio.to_thread(inspect, turn.plan.rubric, draft.text, cut_off=draft.cut_off)
    return replace(found, workings=draft.workings)


async def judge_draft(turn: Turn, number: int, findings: Findings) -> Verdict:
    """Run the caller's evaluators, and ask the judge only if there is no hard fault."""
    faults, failure = await evaluate(turn, number, findings.text)
    findings = findings.plus(faults + _unoriginal(turn.plan, findings))
    findings = findings.plus(await asyncio.to_thread(_language_faults, turn.plan, findings.piece))
    if _goes_back_unjudged(turn, findings.faults):
        return findings.verdict(Status.NEEDS_REVISION)
    if failure:
        return findings.verdict(Status.UNJUDGED, failure=failure)
    if turn.plan.brief.small_talk and len(turn.plan.rubric.criteria) == 1:
        return findings.verdict(Status.SATISFIED)
    return await judge(turn, number, findings, standing_ratings(turn.plan))


async def judge_the_least_faulty(turn: Turn) -> None:
    """Where every draft had hard faults, the one that is sent still gets its score."""
    best = best_round(turn.rounds)
    if best is None or best.aside or best.offer or turn.plan.brief.intent is Intent.RESTORE:
        return
    if not best.verdict.judged and _goes_back_unjudged(turn, best.verdict.faults):
        findings = await asyncio.to_thread(findings_of, turn.plan.rubric, best)
        verdict = await judge(turn, best.number, findings, standing_ratings(turn.plan))
        verdict = await settle(turn, best.number, Draft(best.draft, idea=best.idea), verdict)
        await turn.keep(best.model_copy(update={"verdict": verdict}))


def _goes_back_unjudged(turn: Turn, faults: Sequence[Fault]) -> bool:
    """A hard fault skips the judge. Where the judge is small, any fault that bars a pass does."""
    return any(each.hard if turn.heeds_opinion else each.bars_passing for each in faults)


def _unoriginal(plan: Plan, findings: Findings) -> tuple[Fault, ...]:
    """Faults a draft that copies an old poem, or leaves alone the lines that it was to change."""
    piece = plan.piece if plan.brief.intent is Intent.REVISE else None
    must_change = plan.named_lines and not (plan.brief.is_users_choice or plan.start_from)
    if piece and must_change and findings.text == piece.current.text:
        lines = ", ".join(map(str, plan.named_lines))
        return (Fault(kind="unchanged", code="unchanged", values={"lines": lines}),)
    lifted = findings.report is not None and findings.report.lifted and not plan.rubric.own_poem
    return (Fault(kind="lifted", code="lifted"),) if lifted else ()


def _language_faults(plan: Plan, text: str) -> tuple[Fault, ...]:
    """Faults a new text that is plainly in another language than its user wrote or asked for."""
    is_named = any(isinstance(each, Language) for each in limits_of(plan.rubric))
    if is_named or plan.brief.intent not in {Intent.WRITE, Intent.CHAT}:
        return ()
    wanted = language_code(plan.brief.language)
    if wanted and plan.brief.reader is Reader.MODEL:
        # The model may have given the language that a question is about, and not the answer's.
        is_theirs = is_ideographic(text) and is_ideographic(plan.task)
        return () if is_theirs else run_checks([Language(language=wanted)], text)
    if plan.brief.reader is not Reader.WORDING or plan.brief.language:
        return ()
    # Without a model's reading, only a script that nothing in the conversation has is plain.
    said = [plan.task, plan.brief.form, *(each.content for each in plan.history)]
    said += [each.content for each in plan.injections]
    is_new_script = is_ideographic(text) and not (plan.sources or any(map(IDEOGRAPH.search, said)))
    return (Fault(kind="language", code="unasked_language"),) if is_new_script else ()
