"""The two readings of a message: the fallback's at once, and then the model's brief."""

import asyncio
from dataclasses import replace
from functools import partial

from loop.calls import Calls
from loop.model.base import Failure
from loop.options import Options
from loop.plan import fallback
from loop.plan.routing import plan_for
from loop.plan.situation import Situation
from loop.plan.users_choices import selected_lines
from loop.plan.vetting import ReadBrief, judged_demands, vetted
from loop.prompting import Prompts
from loop.records import Brief, Intent, lines_of
from loop.rubric.model import form_of, is_plain, limits_of
from loop.turn import Plan, Turn
from loop.types import BadInputError
from prosody.requests import named_form

_EARLIER_MESSAGES = 4
_ON_LINES = {Intent.REVISE, Intent.OPTIONS}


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
    situation, brief = await _read_brief(situation, guess, calls)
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


async def _read_brief(situation: Situation, guess: Plan, calls: Calls) -> tuple[Situation, Brief]:
    """The brief, and the situation with the piece that it is about.

    If the call fails or is nonsense, the guess stands, and says why.
    """
    reading = await _read("brief", situation, guess, calls)
    if isinstance(reading, Failure):
        return situation, guess.brief.model_copy(update={"failure": reading})
    shelf, number = situation.shelf, _piece_meant(reading, situation)
    if shelf and number not in {0, shelf.current}:
        piece = await calls.step("piece", partial(shelf.load, number))
        if piece is None:  # The change must not fall on some other piece.
            raise BadInputError("no_such_piece", number=number)
        situation = replace(situation, piece=piece, shelf=replace(shelf, current=number))
        # The model has not seen that piece's lines, so it could not say which are meant.
        if reading.intent in _ON_LINES and not (reading.lines or reading.whole):
            again = await _read("brief.piece", situation, guess, calls)
            reading = (
                again if isinstance(again, ReadBrief) and again.intent in _ON_LINES else reading
            )
    brief = await asyncio.to_thread(vetted, reading, guess, situation)
    return situation, brief.model_copy(update={"piece": number, "word_file": reading.word_file})


async def _read(step: str, situation: Situation, guess: Plan, calls: Calls) -> ReadBrief | Failure:
    prompts = calls.options.prompts
    case = _case(situation, guess, prompts)
    return await calls.ask_for(ReadBrief, step, "brief", prompts.render("brief.md"), case)


def _piece_meant(reading: ReadBrief, situation: Situation) -> int:
    """0 where the message is about no piece of the chat, or simply about the current one."""
    shelf = situation.shelf
    if shelf is None or not shelf.listed or reading.intent is Intent.REVIEW or reading.piece < 1:
        return 0
    return reading.piece if reading.piece != shelf.current or reading.intent is Intent.WRITE else 0


def _case(situation: Situation, guess: Plan, prompts: Prompts) -> str:
    piece = situation.piece
    current = piece.current if piece else None
    return prompts.render(
        "brief_case.md",
        preferences=guess.preferences,
        summaries=[each for each in guess.history if each.role == "system"],
        history=[each for each in guess.history if each.content and each.role != "system"][
            -_EARLIER_MESSAGES:
        ],
        piece=piece,
        shelf=situation.shelf,
        form=current
        and " ".join(filter(None, [form_of(current.rubric), current.rubric.unchecked])),
        lines=lines_of(current.text, current.rubric) if current else (),
        limits=limits_of(current.rubric) if current else (),
        demands=judged_demands(piece) if piece else (),
        selected=selected_lines(guess.history, current) if current else (),
        standing=situation.standing,
        has_marks=situation.has_marks,
        assignment=situation.assignment,
        sources=situation.sources,
        message=situation.request,
    )
