"""A finished reply in the setting that it was judged in, and as a row of a data set."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session

from bot.features.chat import reply
from bot.features.chat.history import history_of
from loop import Prompts
from loop.checks import Check
from loop.model import Message
from loop.records import Injection, Outcome, ShownSource
from loop.rubric import ASKED, Rubric, is_plain
from loop.rubric.parse import export_rubric
from storage import chats, outcomes, sources
from storage.tables import Turn


@dataclass(frozen=True)
class PastReply:
    request: str
    assignment: str
    history: tuple[Message, ...]
    preferences: tuple[Injection, ...]
    outcome: Outcome
    asked_at: datetime
    timezone: str | None
    """The chat's own."""


def recall(db: Session, turn: Turn, history_tokens: int, prompts: Prompts) -> PastReply:
    """Unlike `ReplyKind.prepare`, it reads the chat as it stood then, and changes nothing."""
    given, outcome = reply.ReplyInput.model_validate(turn.input), outcomes.outcome_of(db, turn)
    injections = outcome.best.injections if outcome.best else ()
    earlier = reply.turns_before(db, turn)
    return PastReply(
        request=prompts.render("revise_own.md") if given.own_text else turn.request,
        assignment=given.assignment_under(turn.rubric),
        history=(
            *_sources(db, turn, prompts),
            *history_of(db, turn, earlier, history_tokens, prompts).messages,
        ),
        preferences=tuple(each for each in injections if each.source == "memory"),
        outcome=outcome,
        asked_at=turn.created_at,
        timezone=chats.of_turn(db, turn).timezone,
    )


def _sources(db: Session, turn: Turn, prompts: Prompts) -> list[Message]:
    """Those that the reply rested on and that are still kept, whole, to open its history."""
    used = [
        each
        for each in sources.listed(db, turn.session_id)
        if turn.brief and each.number in turn.brief.sources
    ]
    found = [ShownSource.whole(source) for each in used if (source := sources.find(db, each.id))]
    return (
        [Message(role="user", content=prompts.render("sources.md", sources=found))] if found else []
    )


def row_of(turn_id: int, recalled: PastReply, dislikes: int) -> dict[str, Any]:
    """What is under `sent` is for whoever reads the file: a run writes its own reply."""
    outcome = recalled.outcome
    # A row has no field for preferences or an assignment, so they open its history.
    opening = [each.content for each in recalled.preferences] + [recalled.assignment]
    history = [{"role": "user", "content": text} for text in opening if text]
    history += [{"role": each.role, "content": each.content} for each in recalled.history]
    row = {
        "id": f"turn-{turn_id}",
        "request": recalled.request,
        "rubric": None if is_plain(outcome.rubric) else _rubric(outcome.rubric),
        "checks": _checks(outcome.rubric.checks) if is_plain(outcome.rubric) else None,
        "history": history,
        "sent": {
            "reply": outcome.reply,
            "status": outcome.status,
            "score": None if outcome.score is None else float(outcome.score),
            "dislikes": dislikes,
        },
    }
    return {key: value for key, value in row.items() if value}


def _checks(checks: Sequence[Check]) -> list[dict[str, Any]]:
    return [check.model_dump(mode="json", exclude_none=True) for check in checks]


def _rubric(frozen: Rubric) -> object:
    """Without the criterion that the loop adds, whose wording is one of the prompts under test."""
    own = tuple(each for each in frozen.dimensions if each.criteria[0].id != ASKED)
    return json.loads(export_rubric(frozen.model_copy(update={"dimensions": own, "warnings": ()})))
