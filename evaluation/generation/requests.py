"""Reads rows of `{id, request, rubric?, checks?, history?}`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import prosody
from evaluation.manifest import rows_digest
from evaluation.rubrics import rubric_in
from evaluation.sheet import Sheet, parsed
from evaluation.task import Task
from loop import Prompts
from loop.checks import Check, Form, language_of, parse_checks
from loop.model import Message
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.values import BadInputError


@dataclass(frozen=True)
class RequestRow:
    text: str
    request: str
    """The text, within the task if there is one."""
    rubric: Rubric | Unsure | None
    checks: tuple[Check, ...]
    history: tuple[Message, ...]


@dataclass(frozen=True)
class RequestSet:
    rows: Mapping[str, RequestRow]
    digest: str


def read_requests(
    sheet: Sheet,
    task: Task,
    folder: Path,
    default: Callable[[str], Rubric | Unsure | None],
    prompts: Prompts | None = None,
) -> RequestSet:
    """`default` gives, in a language, the rubric of rows that have none."""
    source = sheet.needed("request", "--text-column")
    rubric, checks, history = map(sheet.column, ("rubric", "checks", "history"))
    rows, held = {}, []
    for row_id, record in sheet.identified():
        language = language_of(record[source]) or "en"
        with sheet.reading(record):
            own = rubric_in(record[rubric], folder, language, prompts) if record[rubric] else None
            limits, earlier = _checks(record[checks]), _history(record[history])
        request = task.for_row(sheet, record, source)
        rows[row_id] = RequestRow(
            record[source], request, own or default(language), limits, earlier
        )
        values = [each.model_dump(exclude_defaults=True) for each in (*limits, *earlier)]
        held.append((row_id, record[source], record[rubric], values))
    return RequestSet(rows, rows_digest(held))


def _checks(cell: str) -> tuple[Check, ...]:
    if cell and parsed(cell) is None:
        raise BadInputError("checks_not_a_list")
    checks = parse_checks(parsed(cell))
    for check in checks:
        if isinstance(check, Form) and prosody.pattern(check.name) is None:
            raise BadInputError("eval_unknown_form", form=check.name[:40])
    return checks


def _history(cell: str) -> tuple[Message, ...]:
    given = parsed(cell or "[]")
    if not isinstance(given, list) or not all(map(_is_message, given)):
        raise BadInputError("eval_bad_history")
    return tuple(Message(role=each["role"], content=each["content"]) for each in given)


def _is_message(given: object) -> bool:
    return (
        isinstance(given, dict)
        and given.get("role") in ("system", "user", "assistant")
        and isinstance(given.get("content"), str)
    )
