"""Single parts of the loop, under exactly the rubric given, for evaluation and audits.

`Loop.run` and `Loop.grade` read the request, and would take a limit in a row's text for a demand.
"""

from collections.abc import Sequence
from dataclasses import replace

from loop.agent import redraft
from loop.api import Loop
from loop.calls import Calls, run_plainly
from loop.judge.findings import findings_of, inspect
from loop.judge.judging import MAX_CALLS as MAX_JUDGE_CALLS
from loop.judge.judging import judge
from loop.model import Failure, Message, ModelError, Request
from loop.options import freeze
from loop.plan.routing import Situation, history_without, route, without_rubric
from loop.records import Grade, Injection, Outcome, Round, Status
from loop.rubric import Rubric
from loop.turn import Prosecution, Turn

__all__ = ["MAX_JUDGE_CALLS", "Turn", "ask_bare", "rate_again", "rate_text", "redraft", "turn_of"]


def turn_of(loop: Loop, task: str, rubric: Rubric, history: Sequence[Message] = ()) -> Turn:
    return Turn(loop, Calls(loop, run_plainly, None), task, rubric, history=tuple(history))


async def rate_text(turn: Turn, text: str, *, cut_off: bool = False) -> Grade:
    verdict = await judge(turn, 1, inspect(turn.rubric, text, cut_off=cut_off))
    return Grade(rubric=turn.rubric, verdict=verdict, calls=turn.calls.made)


async def rate_again(
    loop: Loop,
    outcome: Outcome,
    request: str,
    history: Sequence[Message],
    preferences: tuple[Injection, ...],
    assignment: str,
) -> Grade:
    """A reply as it was judged then, with the same faults, but by this loop's judge and prompts."""
    rubric, best = outcome.rubric, outcome.best
    assert best is not None
    turn = turn_of(loop, without_rubric(request, rubric), rubric, history_without(history, rubric))
    turn = replace(
        turn, injections=preferences, assignment=assignment, brief=outcome.brief or turn.brief
    )
    verdict = await judge(turn, 1, findings_of(rubric, best))
    return Grade(rubric=rubric, verdict=verdict, calls=turn.calls.made)


async def ask_bare(
    loop: Loop, request: str, history: Sequence[Message], rubric: Rubric | None
) -> Outcome:
    """The model alone: it is sent the conversation, and none of our prompts."""
    chosen = route(Situation(request, rubric=rubric), loop)
    if chosen.prosecution is Prosecution.READ:
        chosen = route(Situation(request, rubric=(await loop.prosecute(request)).rubric), loop)
    turn = turn_of(loop, request, freeze(chosen.rubric, loop))
    messages = (*history, Message(role="user", content=request))
    answer = await turn.calls.ask("write", "writer", Request(messages=messages))
    if isinstance(answer, Failure):
        raise ModelError(answer)
    text = answer.message.content
    verdict = inspect(turn.rubric, text, cut_off=answer.cut_off).verdict(Status.UNJUDGED)
    return Outcome(
        status=verdict.status,
        rubric=turn.rubric,
        rounds=(Round(number=1, draft=text, verdict=verdict),),
        best_round=1,
        calls=turn.calls.made,
    )
