"""What can be exported, and its JSON, in the shapes that `redraft ask` and `grade` print."""

from collections.abc import Sequence
from datetime import datetime

from bot.catalogue import Words
from bot.features.export.json_shapes import (
    Json,
    marked_json,
    outcome_json,
    rubric_json,
)
from bot.features.grading.marks import Mark, Paper
from loop.records import Grade, Outcome
from loop.types import Frozen


class AnsweredTurn(Frozen):
    request: str
    time: datetime
    """Shown in its own time zone."""
    writer_model: str = ""
    judge_model: str = ""
    outcome: Outcome


class GradedText(Frozen):
    text: str
    time: datetime
    name: str = ""
    """Of the file, if it came in one."""
    assignment: str = ""
    judge_model: str = ""
    grade: Grade
    """The judge's own."""
    paper: Paper = Paper()

    @property
    def mark(self) -> Mark:
        return Mark(self.paper, self.text, self.grade.rubric, self.grade.verdict)


Entry = AnsweredTurn | GradedText


def export_json(entries: Sequence[Entry], words: Words) -> Json:
    return {"turns": [_entry(words, entry) for entry in entries]}


def _entry(words: Words, entry: Entry) -> Json:
    facts = entry.model_dump(mode="json", exclude={"outcome", "grade", "paper"})
    if isinstance(entry, AnsweredTurn):
        return {"kind": "reply", **facts, **outcome_json(words, entry.outcome)}
    return {
        "kind": "grade",
        **facts,
        **marked_json(words, entry.mark),
        "usage": entry.grade.usage.model_dump(),
        "rubric": rubric_json(words, entry.grade.rubric),
    }
