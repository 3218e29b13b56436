"""/export: a turn or the session, as a page to read and as JSON."""

import asyncio
import json
from collections.abc import Sequence

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card, File, button, card_of
from bot.core.visit import Visit
from bot.features.export.entries import AnsweredTurn, Entry, GradedText, export_json
from bot.features.export.page import export_page
from bot.features.export.text import send_word_file
from bot.features.grading.grade_kind import GradeKind
from bot.features.grading.roster import GradeInput
from loop.records import MARKS, Grade, Outcome
from loop.types import MEGABYTE, BadInputError
from storage import outcomes, turns
from storage.tables import Turn

MOST_TURNS = 100
# Telegram takes 50 from a bot, but each file also waits in the database until it is sent.
MOST_MEGABYTES = 20

_WHOLE_SESSION = {"session", "all", "会话", "全部"}


async def run(visit: Visit, text: str) -> None:
    if text.lower().lstrip(".") in {"docx", "word"}:
        await send_word_file(visit, await visit.quoted_turn())
        return
    whole = text.lower() in _WHOLE_SESSION
    if not whole and text.lower() not in {"", "turn"}:
        raise BadInputError("export_usage", most=MOST_TURNS)
    turn = await visit.quoted_turn() or await visit.read(
        lambda db: turns.latest_with_result(db, visit.chat.id, visit.topic_id)
    )
    if turn is None:
        raise BadInputError("nothing_to_export")
    await (_send_session if whole else _send_turn)(visit, turn)


async def press(visit: Visit, argument: str) -> None:
    await _send_session(visit, await visit.turn(argument))


async def _send_turn(visit: Visit, turn: Turn) -> None:
    if turn.best_round is None:
        raise BadInputError("no_result_to_export")
    page, data = await _files(visit, [turn], f"redraft-turn-{turn.id}")
    more = [button(visit.words("export.whole_session"), "export", turn.id)]
    await _send(visit, card_of([visit.words("export.caption.turn")], buttons=[more]), page, data)


async def _send_session(visit: Visit, turn: Turn) -> None:
    found = await visit.read(lambda db: turns.with_results(db, turn.session_id, MOST_TURNS + 1))
    if not found:
        raise BadInputError("nothing_to_export")
    kept = found[-MOST_TURNS:]
    page, data = await _files(visit, kept, f"redraft-session-{turn.session_id}")
    key = "export.caption.session" if len(kept) == len(found) else "export.caption.latest"
    await _send(visit, card_of([visit.words(key, count=len(kept))]), page, data)


async def _send(visit: Visit, caption: Card, page: File, data: File) -> None:
    await visit.show(caption.model_copy(update={"file": page}))
    await visit.show(card_of([visit.words("export.caption.json")], file=data), "json")


async def _files(visit: Visit, chosen: Sequence[Turn], stem: str) -> tuple[File, File]:
    entries = await visit.read(lambda db: [_entry(db, turn) for turn in chosen])
    # Comparing long drafts would hold up every other chat.
    return await asyncio.to_thread(_written, visit.words, entries, stem)


def _written(words: Words, entries: Sequence[Entry], stem: str) -> tuple[File, File]:
    page = export_page(entries, words).encode()
    data = json.dumps(export_json(entries, words), ensure_ascii=False, indent=2).encode(
        errors="replace"
    )
    if max(len(page), len(data)) > MOST_MEGABYTES * MEGABYTE:
        raise BadInputError("export_too_large", limit=MOST_MEGABYTES)
    return File(name=f"{stem}.html", content=page), File(name=f"{stem}.json", content=data)


def _without_marks(outcome: Outcome) -> Outcome:
    """An export is passed on, and a letter to one parent must not carry the whole class's marks."""
    rounds = []
    for each in outcome.rounds:
        others = tuple(one for one in each.injections if one.source != MARKS)
        rounds.append(each.model_copy(update={"injections": others}))
    return outcome.model_copy(update={"rounds": tuple(rounds)})


def _entry(db: Session, turn: Turn) -> Entry:
    outcome = outcomes.outcome_of(db, turn)
    if turn.kind != GradeKind.name:
        return AnsweredTurn(
            request=turn.request,
            time=turn.created_at,
            writer_model=turn.writer_model,
            judge_model=turn.judge_model,
            outcome=_without_marks(outcome),
        )
    given = GradeInput.model_validate(turn.input)
    return GradedText(
        text=turn.request,
        time=turn.created_at,
        name=given.name,
        paper=given,
        assignment=given.assignment,
        judge_model=turn.judge_model,
        grade=Grade(rubric=outcome.rubric, verdict=outcome.rounds[-1].verdict, calls=outcome.calls),
    )
