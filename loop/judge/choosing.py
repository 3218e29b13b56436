"""The judge's choices among texts that code accepts: lines for a poem, and one of two drafts."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import create_model, model_validator

from loop.model.base import Failure
from loop.model.structured import Keyed, Reply, Word, one_of, steer
from loop.records import Round, mean_rating, ranked
from loop.rubric.model import ASKED
from loop.turn import Turn
from loop.types import Effort
from prosody import Line

R = TypeVar("R", bound=Reply)

_LABELS = ("A", "B")


class _Choice(Reply):
    lenient = True

    reasoning: Annotated[str, steer(maxLength=200)] = ""
    best: Word = ""

    @model_validator(mode="before")
    @classmethod
    def _label_alone(cls, given: object) -> object:
        return given if isinstance(given, Mapping) else {"best": given}


def _choice_among(labels: Sequence[str]) -> type[_Choice]:
    best: Any = Annotated[Word, one_of(labels)]
    return create_model("choice", __base__=_Choice, best=(best, ""))


async def pick(
    turn: Turn, step: str, poem: Sequence[Line], choices: Mapping[int, Sequence[Mapping[int, str]]]
) -> dict[int, int]:
    """For each key, the place of the best of its changes, from 0. Unanswered keys are left out."""
    if not turn.heeds_opinion:
        return {}
    kinds = {
        str(key): _choice_among([str(place + 1) for place in range(len(changes))])
        for key, changes in choices.items()
    }
    kind = Keyed[_Choice].of("choice", kinds)
    answer = await _ask(turn, step, "choose_lines.md", kind, poem=poem, choices=choices)
    return {
        int(key): int(choice.best) - 1
        for key, choice in answer.entries().items()
        if choice.best.isdecimal() and 0 < int(choice.best) <= len(choices[int(key)])
    }


async def compare(turn: Turn) -> None:
    """Settle which of the best drafts is ahead, where their verdicts leave that open."""
    first, *others = ranked(turn.rounds)
    level = [first, *(each for each in others if _are_level(first, each))]
    if len(level) == 1 or not turn.heeds_opinion or turn.options.effort == Effort.QUICK:
        return
    pair = [each for each in level if not any(_outrates(other, each) for other in level)][:2]
    winner, why = pair[0], ""
    if len(pair) == 2 and turn.calls.seconds_left > 0:
        step = f"compare.{len(turn.rounds)}"
        (one, reason), (other, _) = await turn.side_by_side(
            {"ab": partial(_prefer, step, pair), "ba": partial(_prefer, step, pair[::-1])}
        )
        # Where the order of the two changed the judge's mind, the score decides.
        if one and one is other:
            winner, why = one, reason
    for each in level:
        if each is not winner:
            lost = {"lost_to": winner.number, "why_lost": why if each in pair else ""}
            await turn.keep(each.model_copy(update=lost))


def _outrates(one: Round, other: Round) -> bool:
    """Whether it is rated nowhere worse, and somewhere better."""
    theirs = {each.id: each.percent for each in other.verdict.ratings}
    leads = [each.percent - theirs.get(each.id, each.percent) for each in one.verdict.ratings]
    leads.append((one.verdict.final_score or Decimal(0)) - (other.verdict.final_score or 0))
    return min(leads) >= 0 < max(leads)


def _are_level(one: Round, other: Round) -> bool:
    """Whether two sound drafts have the same status, and meet as many required criteria."""

    def standing(each: Round) -> tuple[object, ...]:
        verdict = each.verdict
        required = sum(rating.met for rating in verdict.ratings if rating.must_pass)
        return verdict.status, required, mean_rating(verdict)

    accepted = all(
        each.verdict.judged
        and not each.aside
        and not any(fault.bars_passing for fault in each.verdict.faults)
        for each in (one, other)
    )
    return accepted and one.draft != other.draft and standing(one) == standing(other)


async def _prefer(step: str, pair: Sequence[Round], turn: Turn) -> tuple[Round | None, str]:
    answer = await _ask(
        turn,
        step,
        "choose_draft.md",
        _choice_among(_LABELS),
        drafts=dict(zip(_LABELS, pair, strict=True)),
        criteria=[each for each in turn.plan.rubric.criteria if each.id != ASKED],
        history=turn.plan.history[-2:],
    )
    return dict(zip(_LABELS, pair, strict=True)).get(answer.best.upper()), answer.reasoning.strip()


async def _ask(turn: Turn, step: str, prompt: str, kind: type[R], **values: object) -> R:
    """Ask the judge to choose. If the call fails, the answer is empty and the score decides."""
    prompts = turn.options.prompts
    case = prompts.render(
        prompt,
        task=turn.plan.task,
        assignment=turn.plan.assignment,
        original=turn.plan.original_request,
        preferences=turn.plan.preferences,
        **values,
    )
    instructions = prompts.render("choose.md", language=turn.options.language)
    answer = await turn.calls.ask_for(kind, step, "choice", instructions, case)
    return kind() if isinstance(answer, Failure) else answer
