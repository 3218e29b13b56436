"""The whole algorithm: draft, check, judge, keep the best, revise.

Every round is kept. `best_round` picks the one that `write` revises and that the turn ends with.
"""

from loop.events import Evaluated, Judging
from loop.judge.findings import Findings, evaluate, findings_of, inspect
from loop.judge.judging import judge
from loop.model.base import Failure
from loop.outcome import Limit, Round, best_round
from loop.turn import Draft, Turn
from loop.verdict import Status, Verdict
from loop.verse.repair import Repaired, repair
from loop.writer.drafting import write
from loop.writer.first_draft import first_draft


async def redraft(turn: Turn) -> Limit | Failure | None:
    """Fill `turn.rounds`. Returns what stopped the writer; None if a verdict ended the turn."""
    written: set[str] = set()
    for number in range(1, turn.options.rounds + 1):
        if turn.calls.seconds_left <= 0 and turn.rounds:
            return Limit.TIME
        draft = await (write(turn, number) if turn.rounds else first_draft(turn))
        if isinstance(draft, Failure):
            return draft
        findings = inspect(turn.rubric, draft.text, cut_off=draft.cut_off)
        # A repeat makes this the last round: lines that were left for a redraft are repaired now.
        repeated = draft.text in written
        last = repeated or number == turn.options.rounds
        repaired = await repair(turn, number, findings, last=last)
        if repeated and repaired.findings.text in written:
            return Limit.REPEATED
        reviewed = await review(turn, number, draft, repaired)
        written |= {draft.text, reviewed.draft}
        turn.rounds.append(reviewed)
        await turn.calls.emit(Evaluated(round=reviewed))
        if reviewed.verdict.status is not Status.NEEDS_REVISION:
            return None
        if repeated:
            return Limit.REPEATED
    return Limit.ROUNDS


async def review(turn: Turn, number: int, draft: Draft, repaired: Repaired) -> Round:
    """Code goes first, so that a hard fault costs no judge call."""
    faults, failure = await evaluate(turn, number, repaired.findings.text)
    findings = repaired.findings.plus(faults)
    if any(fault.hard for fault in findings.faults):
        verdict = findings.verdict(Status.NEEDS_REVISION)
    elif failure:
        verdict = findings.verdict(Status.UNJUDGED, failure=failure)
    else:
        verdict = await _judged(turn, number, findings)
    return Round(
        number=number,
        draft=findings.text,
        first_written=None if findings.text == draft.text else draft.text,
        verdict=verdict,
        repairs=tuple(repaired.repairs),
        tools_used=draft.tools_used,
        injections=draft.injections,
    )


async def judge_the_least_faulty(turn: Turn) -> None:
    """Where every draft had hard faults, the one that is sent still gets its score."""
    best = best_round(turn.rounds)
    if best is None or not any(fault.hard for fault in best.verdict.faults):
        return
    findings = findings_of(turn.rubric, best)
    best = best.model_copy(update={"verdict": await _judged(turn, best.number, findings)})
    turn.rounds[best.number - 1] = best
    await turn.calls.emit(Evaluated(round=best))


async def _judged(turn: Turn, number: int, findings: Findings) -> Verdict:
    await turn.calls.emit(Judging(round=number, rounds=turn.options.rounds))
    return await judge(turn, number, findings)
