"""Writes a turn's first drafts in the background, beside the brief and the prosecutor."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import Self

from loop.calls import Calls
from loop.model.base import Failure
from loop.records import Intent
from loop.rubric.model import form_check, is_demand, limits_of, without
from loop.turn import Draft, Plan, Turn
from loop.write.drafting import write


@dataclass(frozen=True)
class _Attempt:
    turn: Turn
    writing: asyncio.Task[list[Draft | Failure]]


class FirstDrafts:
    """The writer's attempts at round 1, one for each plan. Leaving the context cancels them."""

    def __init__(self, calls: Calls) -> None:
        self._calls = calls
        self._attempts: list[_Attempt] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for each in self._attempts:
            each.writing.cancel()
        await asyncio.gather(*(each.writing for each in self._attempts), return_exceptions=True)

    def start(self, plan: Plan) -> None:
        """Set the writer to work, unless what it began on an earlier plan will do."""
        if self._attempts:
            begun = self._attempts[-1].turn
            if _serves(begun.plan, plan):
                return
            begun.calls.abandon()
        if plan.needs_writer:
            label = f"again{len(self._attempts)}" if self._attempts else ""
            turn = Turn(self._calls.abandonable(label), plan)
            self._attempts.append(_Attempt(turn, asyncio.create_task(_write(turn))))

    async def written(self) -> list[Draft] | Failure:
        """Wait for the drafts that were started last."""
        attempt = self._attempts[-1]
        written = await attempt.writing
        self._calls.join(attempt.turn.calls)
        drafts = [each for each in written if isinstance(each, Draft)]
        # Where one writer could do without asking, another's question is not needed.
        drafts = [each for each in drafts if not each.aside] or drafts
        return drafts or next(each for each in written if isinstance(each, Failure))

    async def wind_up(self) -> None:
        """Wait until an abandoned draft's calls are on record, since they are paid for too."""
        await asyncio.gather(*(each.writing for each in self._attempts))


async def _write(turn: Turn) -> list[Draft | Failure]:
    ideas = range(1, turn.ideas + 1) if turn.ideas > 1 else [0]
    return await turn.side_by_side(
        {f"idea{idea}": partial(write, number=1, idea=idea) for idea in ideas}
    )


def _serves(guess: Plan, read: Plan) -> bool:
    """Whether a draft that was begun on the guess will do for the plan that was read.

    A limit that the guess missed does not matter, since the writer sees it in the message.
    """

    def needs(plan: Plan) -> tuple[object, ...]:
        own = without(plan.rubric, is_demand).criteria
        works_on = plan.brief.context if plan.brief.intent is not Intent.CHAT else ""
        form = form_check(plan.rubric)
        return (
            plan.task,
            plan.assignment,
            own,
            form,
            works_on,
            plan.needs_writer,
            plan.source_tokens,
        )

    lacks_the_piece = bool(read.brief.context) and not guess.brief.context
    lacks_a_note = not {*read.injections} <= {*guess.injections}
    misled = set(limits_of(guess.rubric)) - set(limits_of(read.rubric))
    return needs(guess) == needs(read) and not (lacks_the_piece or lacks_a_note or misled)
