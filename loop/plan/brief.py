"""Has a model read the message into a brief."""

import asyncio
from dataclasses import replace

from loop.calls import Calls
from loop.model.base import Failure
from loop.plan.last_word import selected_lines
from loop.plan.routing import Situation
from loop.plan.vetting import Reading, judged_demands, vetted
from loop.prompting import Prompts
from loop.records import Brief, Intent, lines_of
from loop.rubric.model import form_of, limits_of
from loop.turn import Plan

_EARLIER_MESSAGES = 4
_ON_LINES = {Intent.REVISE, Intent.OPTIONS}


async def read_brief(situation: Situation, guess: Plan, calls: Calls) -> tuple[Situation, Brief]:
    """The brief, and the situation with the piece that it is about.

    If the call fails or is nonsense, the guess stands, and says why.
    """
    reading = await _read("brief", situation, guess, calls)
    if isinstance(reading, Failure):
        return situation, guess.brief.model_copy(update={"failure": reading})
    shelf, number = situation.shelf, _piece_meant(reading, situation)
    if shelf and number not in {0, shelf.current}:
        piece = await shelf.take(number, calls)
        situation = replace(situation, piece=piece, shelf=replace(shelf, current=number))
        # The model has not seen that piece's lines, so it could not say which are meant.
        if reading.intent in _ON_LINES and not (reading.lines or reading.whole):
            again = await _read("brief.piece", situation, guess, calls)
            reading = again if isinstance(again, Reading) and again.intent in _ON_LINES else reading
    brief = await asyncio.to_thread(vetted, reading, guess, situation)
    return situation, brief.model_copy(update={"piece": number, "word_file": reading.word_file})


async def _read(step: str, situation: Situation, guess: Plan, calls: Calls) -> Reading | Failure:
    prompts = calls.options.prompts
    case = _case(situation, guess, prompts)
    return await calls.ask_for(Reading, step, "brief", prompts.render("brief.md"), case)


def _piece_meant(reading: Reading, situation: Situation) -> int:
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
