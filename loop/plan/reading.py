"""The two readings of a message: the fallback's at once, and then the model's brief."""

import asyncio

from loop.calls import Calls
from loop.options import Options
from loop.plan import fallback
from loop.plan.brief import read_brief
from loop.plan.routing import Situation, plan_for
from loop.records import Intent
from loop.turn import Plan, Turn


async def guess_plan(situation: Situation, options: Options) -> Plan:
    """The plan that needs no model. It stands where no brief is read, or the brief fails."""

    def guess() -> Plan:
        brief = situation.understood or fallback.guess(
            situation.task, situation.piece, situation.last_rubric, situation.history
        )
        return plan_for(situation, brief, options)

    # In a thread, since the first look at a form loads its tables.
    return await asyncio.to_thread(guess)


async def read_plan(situation: Situation, guess: Plan, calls: Calls) -> Plan:
    """Have a model read the message, where there is one and the message needs reading."""
    if situation.understood or calls.options.brief_model is None:
        return guess
    brief = await read_brief(situation, guess, calls)
    return await asyncio.to_thread(plan_for, situation, brief, calls.options)


def is_safe_to_start(situation: Situation, guessed: Turn) -> bool:
    """Whether the brief is so likely to agree with the guess that the writer need not wait."""
    plan = guessed.plan
    if _last_turn_had_the_piece(situation) or guessed.ideas > 1:
        return False
    if situation.standing and not (situation.rubric or situation.found):
        return False  # Only the brief tells a subject for the chat's rubric from a remark.
    return plan.brief.intent in {Intent.CHAT, Intent.WRITE} and not fallback.is_unsure(plan)


def _last_turn_had_the_piece(situation: Situation) -> bool:
    piece, last_exchange = situation.piece, situation.history[-2:]
    if piece is None:
        return False
    is_shown = any(piece.current.text in each.content for each in last_exchange)
    return is_shown or not last_exchange or piece.offer is not None
