"""The verdict on an unchanged text, once the user has objected to it or has kept a fault."""

import asyncio
from dataclasses import replace

from loop.judge.findings import Findings, inspect
from loop.judge.judging import judge
from loop.records import Intent, Rating, Round, Version
from loop.rubric.model import Rubric
from loop.rubric.scoring import questions
from loop.turn import Plan, Turn


async def reconsider(turn: Turn, version: Version) -> Round:
    """Judge the version again on the disputed criteria. Every other rating stands."""
    plan, before = turn.plan, version.verdict
    rated = _still_valid(version, plan.rubric)
    named = {
        each.name for each in (*before.ratings, *before.rulings) if each.id in plan.brief.disputed
    }
    if plan.brief.intent is Intent.KEEP:  # The judge may have held the fault against the poem.
        named |= {each.name for each in before.ratings if not each.met}
    disputed = {each.id: each for each in rated if each.name in named}
    settled = {each.id: each for each in rated if each.name not in named}
    prompts = turn.options.prompts
    # The text is rated as an answer to what it was written for, and not to the objection.
    task = prompts.render("reconsidered.md", version=version)
    objection = prompts.render("objection.md", words=plan.task, ratings=disputed.values())
    brief = plan.brief.model_copy(update={"context": ""})
    hearing = replace(plan, task=task, brief=brief, objection=objection if disputed else "")
    findings = await asyncio.to_thread(_findings, plan.rubric, version)
    verdict = await judge(replace(turn, plan=hearing), 1, findings, settled, with_claims=False)

    def on_record(rating: Rating) -> Rating:
        """An earlier objection is on record with the version that it made."""
        earlier = disputed.get(rating.id)
        said = {"objection": plan.task if earlier else "", "before_objection": earlier}
        return rating.model_copy(update=said)

    both = {
        "ratings": tuple(map(on_record, verdict.ratings)),
        "rulings": tuple(map(on_record, verdict.rulings)),
        "claims": before.claims,
        "has_code": before.has_code,
        "weakest": verdict.weakest if disputed else verdict.weakest or before.weakest,
    }
    return Round(number=1, draft=version.text, verdict=verdict.model_copy(update=both))


def standing_ratings(plan: Plan) -> dict[str, Rating]:
    """Where only its notes change, what the piece has earned is not put to the judge again."""
    if not (plan.brief.annexes and plan.piece):
        return {}
    fresh = {"objection": "", "before_objection": None}
    rated = _still_valid(plan.piece.current, plan.rubric)
    return {e.id: e.model_copy(update=fresh) for e in rated if e.met and not e.must_pass}


def _findings(rubric: Rubric, version: Version) -> Findings:
    """With the faults on record that no check finds again, such as a contradicted claim."""
    text, before = version.text, version.verdict
    checked = inspect(version.rubric, text, form=before.form).faults
    others = tuple(each for each in before.faults if not each.line and each not in checked)
    return inspect(rubric, text, form=before.form).plus(others)


def _still_valid(version: Version, rubric: Rubric) -> list[Rating]:
    """The judge's ratings, under their ids in `rubric`. They outlast a change of points alone."""
    ratings = (*version.verdict.ratings, *version.verdict.rulings)
    judged = {each.id: each for each in ratings if not each.by_code}
    before, now = (
        {(c.name, c.description, c.levels): c for c in (*each.criteria, *questions(each))}
        for each in (version.rubric, rubric)
    )
    return [
        judged[before[asks].id].model_copy(update={"id": each.id, "must_pass": each.must_pass})
        for asks, each in now.items()
        if asks in before and before[asks].id in judged
    ]
