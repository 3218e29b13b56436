"""Asks the prosecutor for a rubric."""

import asyncio
from dataclasses import replace
from functools import partial

from pydantic import ValidationError

from loop.calls import Ask, Calls
from loop.model.base import Failure, FailureKind, Request
from loop.model.replies import read_json
from loop.model.sequence import exchanges
from loop.options import Options
from loop.plan.prosecutor.figures import unkept_figures
from loop.plan.prosecutor.proposal import MAX_ALTERNATIVES, Proposal, proposal_shape
from loop.plan.prosecutor.vetting import vetted_rubric
from loop.prompting import Prompts
from loop.records import Reader, RubricFrozen
from loop.rubric.model import Rubric, is_demand, with_checks
from loop.turn import Plan, Prosecution
from loop.types import BadInputError, Notice

MAX_CALLS = 2
ALTERNATIVES = "rubric_alternatives"
"""The notice for a text of several rubrics; `names` has one on each line."""
Prosecuted = Rubric | Failure | Notice


async def prosecute(plan: Plan, calls: Calls) -> Plan:
    """The plan with its final rubric, which is the prosecutor's where the plan calls for that."""
    if plan.prosecution:
        rubric = _adopted(plan, await ask_prosecutor(plan, calls), calls.options)
        plan = replace(plan, rubric=rubric, prosecution=None)
    await calls.emit(RubricFrozen(rubric=plan.rubric, brief=plan.brief))
    return plan


def _adopted(plan: Plan, result: Prosecuted, options: Options) -> Rubric:
    """The prosecutor's criteria with the plan's limits and demands, or else a warning."""
    planned = plan.rubric
    if not isinstance(result, Rubric):
        warnings = (*planned.warnings, Notice(code="prosecutor_failed"))
        warnings += (result,) if isinstance(result, Notice) else ()
        return planned.model_copy(update={"warnings": warnings})
    rubric = options.freeze(with_checks(result, planned.checks))
    demands = [each for each in planned.dimensions if is_demand(each.criteria[0])]
    kept = {"dimensions": (*rubric.dimensions, *demands), "unchecked": planned.unchecked}
    # A brief knows which part of the reply a limit is for, and the prosecutor does not.
    checks = planned.checks if plan.brief.reader is Reader.MODEL else rubric.checks
    return rubric.model_copy(update=kept | {"checks": checks})


def with_choice(prompts: Prompts, text: str, choice: str) -> str:
    """A text of several rubrics, and the user's words on which to use."""
    return prompts.render("prosecutor_choice.md", text=text, choice=choice)


async def ask_prosecutor(plan: Plan, calls: Calls) -> Prosecuted:
    return await calls.converse("prosecute", "prosecutor", partial(_consult, plan, calls.options))


async def _consult(plan: Plan, options: Options, ask: Ask) -> Prosecuted:
    reading = plan.prosecution is Prosecution.READ
    proposal, figures = None, ""
    failure = Failure(kind=FailureKind.UNREADABLE, model=options.judge_model.name)
    for attempt in range(MAX_CALLS):
        answer = await ask(
            _request(plan, options.prompts, attempt > 0 and proposal is None, figures)
        )
        if isinstance(answer, Failure):
            failure = answer
            break
        if (
            proposal := await asyncio.to_thread(_read, answer.message.content, reading) or proposal
        ) is None:
            continue
        if not proposal.criteria and len(proposal.alternatives) > 1:
            names = [" ".join(each.split())[:60] for each in proposal.alternatives]
            listed = "\n".join(names[:MAX_ALTERNATIVES])
            return Notice(code=ALTERNATIVES, values={"names": listed})
        if not proposal.criteria:
            return Notice(code="not_a_rubric")
        figures = unkept_figures(proposal, plan.task) if reading else ""
        if not figures:
            break
    if proposal is None:
        return failure
    try:
        return vetted_rubric(proposal, plan.task, reading=reading, unkept=figures)
    except BadInputError as error:
        return error.notice


def _request(plan: Plan, prompts: Prompts, unreadable: bool, figures: str) -> Request:
    reading = plan.prosecution is Prosecution.READ
    case = prompts.render(
        "prosecutor_case.md",
        history=exchanges(plan.history)[-1] if plan.history else (),
        request=plan.task,
        unreadable=unreadable,
        figures=figures,
    )
    instructions = prompts.render("prosecutor.md", reading=reading)
    return Request.structured(instructions, case, proposal_shape(reading=reading))


def _read(reply: str, reading: bool) -> Proposal | None:
    try:
        proposal = Proposal.model_validate(read_json(reply))
    except ValidationError:
        return None
    named = all((criterion.name or "").strip() for criterion in proposal.criteria)
    return proposal if named and (proposal.criteria or reading) else None
