"""Asks the judge about one draft, and computes the verdict."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial

from loop.evidence.leads import Leads, leads_for
from loop.judge.answer import answer_for
from loop.judge.findings import Findings, applicable, rate_in_code
from loop.judge.opinion import Opinion
from loop.judge.panel import consult_panel
from loop.judge.prompt import verdict_prompt
from loop.model import abilities_of
from loop.model.base import Failure, FailureKind
from loop.model.messages import exchanges
from loop.records import Judging, Rating, Status, Verdict, passes
from loop.rubric.model import Criterion, Origin
from loop.rubric.scoring import questions, score
from loop.turn import Turn

MAX_CALLS = 2
_TYPO_COUNT = "typo_count"


async def judge(
    turn: Turn,
    number: int,
    findings: Findings,
    settled: Mapping[str, Rating] | None = None,
    *,
    with_claims: bool = True,
) -> Verdict:
    """Rate in code what code can measure, ask the judge about the rest, and compute the score.

    `settled` are earlier ratings of this same text, which stand. Without `with_claims`, the judge
    only rates.
    """
    await turn.calls.emit(Judging(round=number, rounds=turn.most_rounds))
    turn = turn.under(applicable(turn.plan.rubric, findings))
    rubric = turn.plan.rubric
    known = {**(settled or {}), **await asyncio.to_thread(rate_in_code, rubric, findings)}
    criteria = [each for each in (*rubric.criteria, *questions(rubric)) if each.id not in known]
    lists_typos = _TYPO_COUNT in rubric.scored_fields or (turn.plan.proofread and bool(criteria))
    wants_typos = lists_typos and _TYPO_COUNT not in findings.metadata
    find_leads = partial(leads_for, turn, findings.text, findings.workings)
    leads = await asyncio.to_thread(find_leads) if with_claims else None
    consult = partial(
        _consult,
        number=number,
        findings=findings,
        criteria=criteria,
        wants_typos=wants_typos,
        leads=leads,
    )
    opinion, failure = await consult_panel(turn, consult)
    said = {
        "quotes": opinion.quotes,
        "invented_quotes": opinion.invented_quotes,
        "claims": opinion.claims,
        "excerpts": opinion.excerpts,
        "small_judge": bool(criteria or settled) and abilities_of(turn.options.judge_model).small,
    }
    if failure:
        status = Status.FAILED if opinion.impossible else Status.UNJUDGED
        return findings.verdict(status, failure=failure, impossible=opinion.impossible, **said)

    if signed := findings.if_by.get(opinion.author):
        findings, said["author"] = signed, opinion.author
        known |= await asyncio.to_thread(rate_in_code, rubric, signed)
    rated = known | opinion.ratings
    ratings = tuple(rated[each.id] for each in rubric.criteria)
    rulings = tuple(rated[each.id] for each in questions(rubric))
    typos = opinion.typos if wants_typos else None
    metadata = findings.metadata | ({} if typos is None else {_TYPO_COUNT: len(typos)})
    points = score(rubric, {each.id: each.percent for each in ratings + rulings}, metadata)
    if points and rubric.origin is Origin.BUILT_IN and turn.plan.task:  # A reply, and not a mark.
        points = points.model_copy(update={"whole": True})
    passed = passes(rubric, findings.faults, ratings, points)
    status = Status.SATISFIED if passed else Status.NEEDS_REVISION
    return findings.verdict(
        Status.FAILED if opinion.impossible else status,
        judged=True,
        ratings=ratings,
        rulings=rulings,
        score=points,
        metadata=metadata,
        typos=typos or (),
        impossible=opinion.impossible,
        weakest=opinion.weakest,
        absent=opinion.absent,
        **said,
    )


async def _consult(
    turn: Turn,
    number: int,
    findings: Findings,
    criteria: Sequence[Criterion],
    wants_typos: bool,
    leads: Leads | None,
) -> tuple[Opinion, Failure | None]:
    """Ask, and ask once more for whatever was missing or rested on invented quotes."""
    opinion, history, left_out, again = Opinion(), turn.plan.history, 0, False
    if not (criteria or wants_typos or findings.if_by):
        return opinion, None
    for attempt in range(1, MAX_CALLS + 1):
        wants_typos = wants_typos and opinion.typos is None
        leads = None if opinion.claims else leads
        prompt = await asyncio.to_thread(
            verdict_prompt,
            turn,
            findings,
            criteria,
            history,
            leads,
            wants_typos=wants_typos,
            again=again,
        )
        kind = answer_for(
            turn.plan.rubric,
            criteria,
            findings.text,
            authors=findings.if_by,
            wants_typos=wants_typos,
            wants_claims=leads is not None,
            wants_excerpts=bool(leads and leads.broken),
        )
        step = f"judge.{number}.{attempt}"
        answer = await turn.calls.ask_for(kind, step, "judge", *prompt, left_out=left_out)
        if isinstance(answer, Failure):
            if answer.kind is FailureKind.CONTEXT and history and attempt < MAX_CALLS:
                *older, latest = exchanges(history)
                summary = [each for each in history if each.role == "system"]
                history, left_out = (*summary, *(latest if older else ())), len(older) or 1
                continue
            return opinion, answer
        await asyncio.to_thread(opinion.add, answer, turn.plan.rubric, criteria, findings.text)
        if leads:
            await asyncio.to_thread(opinion.add_claims, answer, findings.text)
        criteria, again = [each for each in criteria if each.id not in opinion.ratings], True
        if not criteria:
            return opinion, None
        if opinion.impossible:
            break
    return opinion, Failure(kind=FailureKind.UNREADABLE, model=turn.calls.model_for("judge").name)
