"""Makes a round of a draft: repair, then code's checks, then the judge."""

import asyncio
import re
from collections.abc import Collection
from dataclasses import replace

from loop.judge.findings import Findings, evaluate, findings_of, inspect
from loop.judge.judging import judge
from loop.records import Intent, Judging, Repair, Round, Status, Verdict, best_round
from loop.rubric.model import ASKED, Criterion, Dimension, Origin, Rubric
from loop.turn import Draft, Turn
from loop.types import Fault
from loop.verse.repair import repair
from prosody import Aspect

# For a writer that did not mark its question or refusal. The judge then says whether it is one.
_ASKS_OR_DECLINES = re.compile(
    r"[?？]\s*$|\b(?:sorry|I (?:can['’]?t|cannot|won['’]t|don['’]t|need)|unable|please|could you)\b"
    r"|抱歉|[请請您吗嗎]|[无無]法|不能",
    re.IGNORECASE,
)
_FAR_FROM_THE_FORM = 0.6


async def review(
    number: int, draft: Draft, turn: Turn, *, last: bool = False, seen: Collection[str] = ()
) -> Round | None:
    """None where the draft is among those `seen`, and repair cannot change that."""
    findings = await asyncio.to_thread(inspect, turn.rubric, draft.text, cut_off=draft.cut_off)
    repairs: tuple[Repair, ...] = ()
    if aside := _is_aside(turn, draft, findings):
        verdict = await _judged_as_aside(turn, number, draft)
    else:
        # A line that the user has picked is theirs.
        if not turn.brief.option:
            findings, repairs = await repair(turn, number, findings, last=last)
        if draft.text in seen and findings.text in seen:
            return None
        verdict = await _verdict(turn, number, findings)
    return Round(
        number=number,
        draft=findings.text,
        first_written=None if findings.text == draft.text else draft.text,
        verdict=verdict,
        repairs=repairs,
        tools_used=draft.tools_used,
        injections=draft.injections,
        idea=draft.idea,
        aside=aside,
    )


async def _verdict(turn: Turn, number: int, findings: Findings) -> Verdict:
    """Run the evaluators, and ask the judge only if there is no hard fault."""
    faults, failure = await evaluate(turn, number, findings.text)
    findings = findings.plus(faults + _not_its_own(turn, findings))
    if any(fault.hard for fault in findings.faults):
        return findings.verdict(Status.NEEDS_REVISION)
    if failure:
        return findings.verdict(Status.UNJUDGED, failure=failure)
    if turn.brief.small_talk and len(turn.rubric.criteria) == 1 and not turn.options.is_basic:
        return findings.verdict(Status.SATISFIED)
    return await _judged(turn, number, findings)


def _not_its_own(turn: Turn, findings: Findings) -> tuple[Fault, ...]:
    """A draft that is lifted from the old poets, or is the very text that it was to change."""
    piece = turn.piece if turn.brief.intent is Intent.REVISE else None
    must_change = turn.named_lines and not (turn.brief.option or turn.start_from)
    if piece and must_change and findings.text == piece.current.text:
        lines = ", ".join(map(str, turn.named_lines))
        return (Fault(kind="unchanged", code="unchanged", values={"lines": lines}),)
    is_users = piece is not None and any(each.own for each in piece.versions)
    lifted = findings.report is not None and findings.report.lifted and not is_users
    return (Fault(kind="lifted", code="lifted"),) if lifted else ()


def _is_aside(turn: Turn, draft: Draft, findings: Findings) -> bool:
    """A question or a refusal, in place of a first attempt at the piece."""
    if turn.options.is_basic or not all(each.aside for each in turn.rounds):
        return False
    report = findings.report
    is_far = report is not None and report.shares.get(Aspect.STRUCTURE, 1) < _FAR_FROM_THE_FORM
    is_prose = len([row for row in draft.text.split("\n") if row.strip()]) <= 2
    return draft.aside or (is_far and is_prose and bool(_ASKS_OR_DECLINES.search(draft.text)))


async def _judged_as_aside(turn: Turn, number: int, draft: Draft) -> Verdict:
    """Has the judge say only whether the question or refusal was called for."""
    phrase = turn.options.prompts.phrase
    needed = Criterion(
        id=ASKED,
        name=phrase("criterion", "aside"),
        description=phrase("criterion", "aside_description"),
        must_pass=True,
    )
    rubric = Rubric(
        dimensions=(Dimension(name=needed.name, criteria=(needed,)),), origin=Origin.BUILT_IN
    )
    findings = await asyncio.to_thread(inspect, rubric, draft.text)
    verdict = await _judged(replace(turn, rubric=rubric), number, findings)
    if verdict.status is not Status.NEEDS_REVISION:
        return verdict
    return verdict.model_copy(update={"faults": (Fault(kind="aside", code="needless_aside"),)})


async def judge_the_least_faulty(turn: Turn) -> None:
    """Where every draft had hard faults, the one that is sent still gets its score."""
    best = best_round(turn.rounds)
    if best is None or best.aside or turn.brief.intent is Intent.RESTORE:
        return
    if any(fault.hard for fault in best.verdict.faults):
        findings = await asyncio.to_thread(findings_of, turn.rubric, best)
        verdict = await _judged(turn, best.number, findings)
        await turn.keep(best.model_copy(update={"verdict": verdict}))


async def _judged(turn: Turn, number: int, findings: Findings) -> Verdict:
    await turn.calls.emit(Judging(round=number, rounds=turn.most_rounds))
    return await judge(turn, number, findings)
