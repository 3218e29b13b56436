"""Asks the prosecutor for a rubric."""

from dataclasses import replace

from loop.calls import Calls
from loop.model.base import Failure, FailureKind
from loop.model.messages import exchanges
from loop.options import Options
from loop.plan.prosecutor.amending import amend
from loop.plan.prosecutor.figures import unkept_figures
from loop.plan.prosecutor.proposal import MAX_ALTERNATIVES, Proposal, WrittenProposal
from loop.plan.prosecutor.vetting import vetted_rubric
from loop.prompting import Prompts
from loop.records import Reader, RubricFrozen
from loop.rubric.model import ASKED, Origin, Rubric, is_demand, with_checks, with_demands, without
from loop.turn import Plan, Prosecution
from loop.types import BadInputError, Notice

MAX_CALLS = 2
ALTERNATIVES = "rubric_alternatives"
"""The notice for a text of several rubrics; `names` has one on each line."""
Prosecuted = Rubric | Failure | Notice


async def prosecute(plan: Plan, calls: Calls) -> Plan:
    """The plan with its final rubric, which is the prosecutor's where the plan calls for that."""
    if plan.prosecution is Prosecution.AMEND:
        plan = replace(plan, rubric=await _corrected(plan, calls), prosecution=None)
    elif plan.prosecution:
        rubric = _adopted(plan, await ask_prosecutor(plan, calls), calls.options)
        plan = replace(plan, rubric=rubric, prosecution=None)
    await calls.emit(RubricFrozen(rubric=plan.rubric, brief=plan.brief))
    return plan


async def _corrected(plan: Plan, calls: Calls) -> Rubric:
    """Once corrected, even a built-in rubric is the user's own, and passes by their mark."""
    scored = without(plan.rubric, lambda each: each.id == ASKED or is_demand(each))
    theirs = await amend(calls, scored.model_copy(update={"origin": Origin.PROSECUTOR}), plan.task)
    return with_demands(calls.options.freeze(theirs), filter(is_demand, plan.rubric.criteria))


def _adopted(plan: Plan, result: Prosecuted, options: Options) -> Rubric:
    """The prosecutor's criteria with the plan's limits and demands, or else a warning."""
    planned = plan.rubric
    if not isinstance(result, Rubric):
        warnings = (*planned.warnings, Notice(code="prosecutor_failed"))
        warnings += (result,) if isinstance(result, Notice) else ()
        return planned.model_copy(update={"warnings": warnings})
    rubric = options.freeze(with_checks(result, planned.checks))
    kept = {name: getattr(planned, name) for name in ("unchecked", "kept_faults", "own_poem")}
    if plan.brief.reader is Reader.MODEL:
        # A brief knows which part of the reply a limit is for, and the prosecutor does not.
        kept["checks"] = planned.checks
    return with_demands(rubric.model_copy(update=kept), filter(is_demand, planned.criteria))


def with_choice(prompts: Prompts, text: str, choice: str) -> str:
    """A text of several rubrics, and the user's words on which to use."""
    return prompts.render("prosecutor_choice.md", text=text, choice=choice)


async def ask_prosecutor(plan: Plan, calls: Calls) -> Prosecuted:
    """Asks once more if the answer cannot be read, or has lost figures of the user's rubric."""
    reading = plan.prosecution is Prosecution.READ
    proposal, figures = None, ""
    for attempt in range(1, MAX_CALLS + 1):
        answer = await _ask(plan, calls, attempt, attempt > 1 and proposal is None, figures)
        if isinstance(answer, Failure):
            failure = answer
            if answer.kind is FailureKind.UNREADABLE:
                continue
            break
        proposal = answer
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


async def _ask(
    plan: Plan, calls: Calls, attempt: int, unreadable: bool, figures: str
) -> Proposal | Failure:
    prompts, reading = calls.options.prompts, plan.prosecution is Prosecution.READ
    case = prompts.render(
        "prosecutor_case.md",
        summaries=[each for each in plan.history if each.role == "system"],
        history=exchanges(plan.history)[-1] if plan.history else (),
        sources=plan.sources,
        request=plan.task,
        unreadable=unreadable,
        figures=figures,
    )
    instructions = prompts.render("prosecutor.md", reading=reading)
    kind = Proposal if reading else WrittenProposal
    answer = await calls.ask_for(kind, f"prosecute.{attempt}", "prosecutor", instructions, case)
    if isinstance(answer, Failure):
        return answer
    if all(each.name.strip() for each in answer.criteria) and (answer.criteria or reading):
        return answer
    return Failure(kind=FailureKind.UNREADABLE, model=calls.model_for("prosecutor").name)
