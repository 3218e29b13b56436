"""The two readings of a message: the fallback's at once, and then the model's brief."""

import asyncio

from loop.calls import Calls
from loop.options import Options
from loop.plan import fallback
from loop.plan.brief import read_brief
from loop.plan.routing import Situation, plan_for
from loop.records import Intent
from loop.rubric.model import is_plain
from loop.turn import Plan, Turn
from prosody.requests import named_form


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
    situation, brief = await read_brief(situation, guess, calls)
    return await asyncio.to_thread(plan_for, situation, brief, calls.options)


def is_safe_to_start(situation: Situation, guessed: Turn) -> bool:
    """Whether the brief is so likely to agree with the guess that the writer need not wait."""
    task, guess, piece = guessed.plan.task, guessed.plan.brief, situation.piece
    if guessed.ideas > 1 or fallback.brings_a_text(task):
        return False
    if situation.sources:
        return False  # Only the brief knows which of them the writer needs.
    if situation.standing and not (situation.rubric or situation.found):
        return False  # Only the brief tells a subject for the chat's rubric from a remark.
    if guess.intent is Intent.CHAT and fallback.is_a_plain_question(task):
        # A piece with no rubric of its own is only an answer, and more questions follow those.
        is_an_answer = piece is not None and is_plain(piece.current.rubric)
        return is_an_answer or not _last_turn_had_the_piece(situation)
    if fallback.is_an_order(task):
        return bool(guess.form or not named_form(task)) and not _last_turn_had_the_piece(situation)
    # Any other message may point at the piece, or want a form that it only names.
    return situation.last_rubric is None and not named_form(task)


def _last_turn_had_the_piece(situation: Situation) -> bool:
    piece, last_exchange = situation.piece, situation.history[-2:]
    if piece is None:
        return False
    is_shown = any(piece.current.text in each.content for each in last_exchange)
    return is_shown or not last_exchange or piece.offer is not None
