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
from loop.records import MARKS, Brief, Injection, Outcome, ShownSource
from loop.rubric import ASKED, Rubric, is_plain
from loop.rubric.parse import export_rubric
from storage import chats, outcomes, sources
from storage.tables import Turn

_FOR_THE_JUDGE = {"memory", "verdict", MARKS}


@dataclass(frozen=True)
class PastReply:
    request: str
    assignment: str
    history: tuple[Message, ...]
    injections: tuple[Injection, ...]
    """The chat's preferences, and any marks or verdict that the reply is about."""
    outcome: Outcome
    asked_at: datetime
    timezone: str | None
    """The chat's own."""
    is_whole: bool
    """False if the judge saw more: photos, search results, or a source that is cut or gone."""


def recall(db: Session, turn: Turn, history_tokens: int, prompts: Prompts) -> PastReply:
    """Unlike `ReplyKind.prepare`, it reads the chat as it stood then, and changes nothing."""
    given, outcome = reply.ReplyInput.model_validate(turn.input), outcomes.outcome_of(db, turn)
    injections = outcome.best.injections if outcome.best else ()
    earlier, brief = reply.turns_before(db, turn), turn.brief or Brief()
    used = _sources(db, turn, brief)
    shown = [Message(role="user", content=prompts.render("sources.md", sources=used))]
    saw_more = given.photos or brief.pages or brief.partly_read or brief.reads_all
    return PastReply(
        request=prompts.render("revise_own.md") if given.own_text else turn.request,
        assignment=given.assignment_under(turn.rubric),
        history=(
            *(shown if used else ()),
            *history_of(db, turn, earlier, history_tokens, prompts).messages,
        ),
        injections=tuple(each for each in injections if each.source in _FOR_THE_JUDGE),
        outcome=outcome,
        asked_at=turn.created_at,
        timezone=chats.of_turn(db, turn).timezone,
        is_whole=not saw_more and len(used) == len(brief.sources),
    )


def _sources(db: Session, turn: Turn, brief: Brief) -> list[ShownSource]:
    """Those that the reply rested on and that are still kept, whole."""
    used = [each for each in sources.listed_for(db, turn) if each.number in brief.sources]
    return [ShownSource.whole(source) for each in used if (source := sources.find(db, each.id))]


def row_of(turn_id: int, recalled: PastReply, dislikes: int) -> dict[str, Any]:
    """What is under `sent` is for whoever reads the file: a run writes its own reply."""
    outcome = recalled.outcome
    # A row has no field for injections or an assignment, so they open its history.
    opening = [each.content for each in recalled.injections] + [recalled.assignment]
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
