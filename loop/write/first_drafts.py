"""Writes the first drafts beside the brief and the prosecutor, so that nobody waits."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from loop.calls import Calls
from loop.model.base import Failure
from loop.plan import prosecutor
from loop.plan.brief import read_brief
from loop.plan.routing import Situation, follow
from loop.records import Intent, Reader, RubricFrozen
from loop.rubric.model import Rubric, form_check, is_demand, limits_of, without
from loop.turn import Draft, Turn
from loop.write.drafting import write
from loop.write.from_the_piece import needs_no_writer

Job = tuple[Calls, Callable[[], Awaitable[None]]]


class _Attempt:
    """The writer and the prosecutor on one reading of the message. Either can be stopped."""

    def __init__(self, turn: Turn, label: str = "") -> None:
        self.turn = replace(turn)
        self.writing = turn.calls.branch(label).stoppable()
        self.prosecuting = turn.calls.branch(label).stoppable()
        self.drafts: list[Draft | Failure] = []
        self.prosecuted: prosecutor.Prosecuted | None = None

    def jobs(self, *, writes: bool = True, prosecutes: bool = True) -> list[Job]:
        jobs: list[Job] = []
        if prosecutes and self.turn.prosecution:
            jobs.append((self.prosecuting, self._prosecute))
        if writes and not needs_no_writer(self.turn):
            jobs.append((self.writing, self._write))
        return jobs

    async def _write(self) -> None:
        turn = self.turn.on(self.writing)
        ideas = range(1, turn.ideas + 1) if turn.ideas > 1 else [0]
        self.drafts = await turn.side_by_side(
            {f"idea{idea}": partial(write, number=1, idea=idea) for idea in ideas}
        )

    async def _prosecute(self) -> None:
        turn = self.turn.on(self.prosecuting)
        self.prosecuted = await turn.calls.record(await prosecutor.start_prosecutor(turn))


async def first_drafts(turn: Turn, to_read: Situation | None) -> list[Draft] | Failure:
    """Empty where no writer is needed. From here on the brief and the rubric are frozen."""
    if to_read is None and turn.prosecution is None:
        await turn.calls.emit(RubricFrozen(rubric=turn.rubric, brief=turn.brief))
    guess = _Attempt(turn)
    reading = turn.calls.branch()

    async def read(situation: Situation) -> None:
        brief = await read_brief(turn.on(reading), situation)
        await asyncio.to_thread(follow, turn, situation, brief)
        if not _serves(guess.turn, turn):
            guess.writing.stop()
        if guess.turn.prosecution is not turn.prosecution:
            guess.prosecuting.stop()
        if turn.prosecution is None:
            await turn.calls.emit(RubricFrozen(rubric=turn.rubric, brief=turn.brief))

    reads: list[Job] = [(reading, partial(read, to_read))] if to_read else []
    await turn.calls.side_by_side([*reads, *guess.jobs()])
    again = _Attempt(turn, "again")
    writes, prosecutes = guess.writing.is_stopped, guess.prosecuting.is_stopped
    await turn.calls.side_by_side(again.jobs(writes=writes, prosecutes=prosecutes))
    if (prosecuted := (again if prosecutes else guess).prosecuted) is not None:
        prosecutor.adopt(turn, prosecuted)
        turn.rubric = _with_the_briefs_limits(turn, again.turn.rubric)
        await turn.calls.emit(RubricFrozen(rubric=turn.rubric, brief=turn.brief))
    written = (again if writes else guess).drafts
    drafts = [each for each in written if isinstance(each, Draft)]
    # Where one writer could do without asking, another's question is not needed.
    drafts = [each for each in drafts if not each.aside] or drafts
    return drafts or next((each for each in written if isinstance(each, Failure)), [])


def _with_the_briefs_limits(turn: Turn, routed: Rubric) -> Rubric:
    """The prosecutor gives the criteria. The limits are the brief's, which knows their scope."""
    if turn.brief.reader is not Reader.MODEL:
        return turn.rubric
    held = turn.rubric.dimensions
    demands = [
        each for each in routed.dimensions if is_demand(each.criteria[0]) and each not in held
    ]
    kept = {"dimensions": (*held, *demands), "checks": routed.checks, "unchecked": routed.unchecked}
    return turn.rubric.model_copy(update=kept)


def _serves(guess: Turn, read: Turn) -> bool:
    """Whether a draft begun on the guess will do. A missed limit is still in the message."""

    def needs(turn: Turn) -> tuple[object, ...]:
        own = without(turn.rubric, is_demand).criteria
        works_on = turn.brief.context if turn.brief.intent is not Intent.CHAT else ""
        return (
            turn.task,
            turn.assignment,
            own,
            form_check(turn.rubric),
            works_on,
            turn.ideas,
            needs_no_writer(turn),
        )

    lacks_the_piece = bool(read.brief.context) and not guess.brief.context
    lacks_a_record = lacks_the_piece or len(read.injections) > len(guess.injections)
    misled = set(limits_of(guess.rubric)) - set(limits_of(read.rubric))
    return needs(guess) == needs(read) and not lacks_a_record and not misled
