"""Asks the prosecutor for a rubric."""

import asyncio
from functools import partial

from pydantic import ValidationError

from loop.calls import Ask
from loop.model.base import Failure, FailureKind, Request
from loop.model.replies import read_json
from loop.model.sequence import exchanges
from loop.options import freeze
from loop.plan.prosecutor.figures import unkept_figures
from loop.plan.prosecutor.proposal import MAX_ALTERNATIVES, Proposal, proposal_shape
from loop.plan.prosecutor.vetting import vetted_rubric
from loop.prompting import Prompts
from loop.records import Call
from loop.rubric.model import Rubric, with_checks
from loop.turn import Prosecution, Turn
from loop.types import BadInputError, Notice

MAX_CALLS = 2
ALTERNATIVES = "rubric_alternatives"
"""The notice for a text of several rubrics; `names` has one on each line."""
Prosecuted = Rubric | Failure | Notice


def adopt(turn: Turn, result: Prosecuted) -> None:
    """Make the prosecutor's rubric the turn's; if there is none, warn of that."""
    if isinstance(result, Rubric):
        turn.rubric = freeze(with_checks(result, turn.rubric.checks), turn.options)
    else:
        warnings = (*turn.rubric.warnings, Notice(code="prosecutor_failed"))
        warnings += (result,) if isinstance(result, Notice) else ()
        turn.rubric = turn.rubric.model_copy(update={"warnings": warnings})


def with_choice(prompts: Prompts, text: str, choice: str) -> str:
    """A text of several rubrics, and the user's words on which to use."""
    return prompts.render("prosecutor_choice.md", text=text, choice=choice)


async def start_prosecutor(turn: Turn) -> tuple[Prosecuted, list[Call]]:
    return await turn.calls.start("prosecute", "prosecutor", partial(_consult, turn))


async def _consult(turn: Turn, ask: Ask) -> Prosecuted:
    reading = turn.prosecution is Prosecution.READ
    proposal, figures = None, ""
    failure = Failure(kind=FailureKind.UNREADABLE, model=turn.options.judge_model.name)
    for attempt in range(MAX_CALLS):
        answer = await ask(_request(turn, reading, attempt > 0 and proposal is None, figures))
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
        figures = unkept_figures(proposal, turn.task) if reading else ""
        if not figures:
            break
    if proposal is None:
        return failure
    try:
        return vetted_rubric(proposal, turn.task, reading=reading, unkept=figures)
    except BadInputError as error:
        return error.notice


def _request(turn: Turn, reading: bool, unreadable: bool, figures: str) -> Request:
    prompts = turn.options.prompts
    case = prompts.render(
        "prosecutor_case.md",
        history=exchanges(turn.history)[-1] if turn.history else (),
        request=turn.task,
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
