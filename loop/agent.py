"""The whole algorithm: plan, draft, check, repair, judge, settle, compare, revise, conclude."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from loop.calls import Calls
from loop.conclusion import conclude, outcome
from loop.evidence.settling import settle
from loop.judge.asides import is_aside, judge_aside
from loop.judge.choosing import compare
from loop.judge.review import check, judge_draft, judge_the_least_faulty
from loop.model.base import Failure
from loop.plan import Situation, guess_plan, is_safe_to_start, prosecute, read_plan
from loop.records import Limit, Outcome, Round, Status
from loop.sources.fitting import fit_sources, with_smaller_budget
from loop.turn import Draft, Turn
from loop.verse.dictation import offer_mended_lines
from loop.verse.repair import repair
from loop.write.drafting import write
from loop.write.first_drafts import FirstDrafts
from loop.write.from_the_piece import answer_from_the_piece
from loop.write.revising import needs_revision


async def redraft(situation: Situation, calls: Calls) -> Outcome:
    """Answer one request with the best draft that its rounds produce."""
    turn = Turn(calls, await guess_plan(situation, calls.options))
    async with calls.until_stopped(), FirstDrafts(calls) as first:
        if is_safe_to_start(situation, turn):
            first.start(turn.plan)  # A head start, kept if the brief bears the guess out.
        plan = await read_plan(situation, turn.plan, calls)
        plan = await fit_sources(plan, calls)
        first.start(plan)
        turn = Turn(calls, await prosecute(plan, calls))
        stopped_by = None
        if turn.plan.needs_writer:
            drafts = await first.written()
            # Where the writer's context was too small for the sources, it is given less of them.
            while smaller := with_smaller_budget(turn.plan, drafts):
                turn = Turn(calls, await fit_sources(smaller, calls))
                first.start(turn.plan)
                drafts = await first.written()
            stopped_by = await _rounds(turn, drafts)
        else:
            await answer_from_the_piece(turn)
        await judge_the_least_faulty(turn)
        await first.wind_up()
        return conclude(turn, stopped_by)
    return outcome(turn, Status.CANCELLED)


async def _rounds(turn: Turn, drafts: list[Draft] | Failure) -> Limit | Failure | None:
    """Fill `turn.rounds`. Returns what stopped the writer, or None if a verdict ended the turn."""
    if isinstance(drafts, Failure):
        return drafts
    turn.drafts.extend(drafts)
    jobs = {f"idea{n}": partial(_round, number=n, draft=each) for n, each in enumerate(drafts, 1)}
    await turn.keep(*filter(None, await turn.side_by_side(jobs)))
    await compare(turn)
    while needs_revision(turn):
        number, seen = len(turn.rounds) + 1, turn.texts_so_far
        if limit := turn.limit_reached:
            return limit
        if isinstance(draft := await write(turn, number), Failure):
            return draft
        turn.drafts.append(draft)
        if made := await _round(turn, number, draft, seen):
            await turn.keep(made)
            await compare(turn)
        if draft.text in seen:
            return Limit.REPEATED if needs_revision(turn) else None
    return None


async def _round(turn: Turn, number: int, draft: Draft, seen: Collection[str] = ()) -> Round | None:
    """Check, repair and judge a draft. None if it adds nothing to the texts already `seen`."""
    findings = await check(turn, draft)
    if is_aside(turn, draft, findings):
        return await judge_aside(turn, number, draft)
    is_last = number == turn.most_rounds or draft.text in seen
    findings, repairs = await repair(turn, number, findings, last=is_last)
    if draft.text in seen and findings.text in seen and not draft.workings:
        return None
    if offered := await offer_mended_lines(turn, number, draft, findings, repairs):
        return offered
    verdict = await judge_draft(turn, number, findings)
    verdict = await settle(turn, number, replace(draft, text=findings.text), verdict)
    return draft.as_round(number, verdict, findings.text, repairs)
