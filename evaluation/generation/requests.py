"""Reads rows of `{id, request, rubric?, checks?, history?, reference?}` and their `__expected`."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import prosody
from evaluation.generation.assertions import Expected
from evaluation.manifest import Kind, rows_digest
from evaluation.rubrics import rubric_in
from evaluation.sheet import Sheet, holds, parsed
from evaluation.task import Task
from loop import Prompts
from loop.checks import Check, Form, language_of, parse_checks
from loop.model import Message
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Notice


@dataclass(frozen=True)
class RequestRow:
    text: str
    request: str
    """The text, within the task if there is one."""
    rubric: Rubric | Unsure | None
    checks: tuple[Check, ...]
    history: tuple[Message, ...]
    expected: Expected

    @property
    def split_key(self) -> tuple[str, str]:
        return "", "\n".join([*(each.content for each in self.history), self.request])


@dataclass(frozen=True)
class RequestSet:
    rows: Mapping[str, RequestRow]
    digest: str
    key_digest: str | None
    """The hash of the references and assertions. Runs that differ in it can still be compared."""
    kind: Kind = "generation"

    @property
    def notes(self) -> list[Notice]:
        """The assertions that are not run, by type."""
        types = Counter(
            kind for row in self.rows.values() for kind in set(row.expected.unsupported)
        )
        return [
            Notice(code="eval_unsupported", values={"kind": kind, "count": count})
            for kind, count in types.items()
        ]


def read_requests(
    sheet: Sheet,
    task: Task,
    folder: Path,
    default: Callable[[str], Rubric | Unsure | None],
    prompts: Prompts | None = None,
    reference: str | None = None,
) -> RequestSet:
    """`default` gives, in a language, the rubric of rows that have none."""
    source = sheet.column("request") or sheet.column("text") or task.first_column(sheet)
    source = source or sheet.needed("request", "--text-column")
    if holds(source, reference):
        raise BadInputError("eval_same_column", column=source)
    rubric, checks, history = map(sheet.column, ("rubric", "checks", "history"))
    assertions = sheet.assertions
    rows, held, keys = {}, [], []
    for row_id, record in sheet.identified():
        with sheet.reading(record):
            text, opening = _conversation(record[source])
            language = language_of(text)
            own = rubric_in(record[rubric], folder, language, prompts)
            limits, earlier = _checks(record[checks]), _history(record[history]) + opening
        expected = Expected(references=_references(record[reference]))
        for assertion in filter(None, (record[name] for name in assertions)):
            expected.add(assertion)
        request = task.for_row(sheet, record, source, reference, text=text)
        rows[row_id] = RequestRow(
            text, request, own or default(language), limits, earlier, expected
        )
        values = [each.model_dump(exclude_defaults=True) for each in (*limits, *earlier)]
        held.append((row_id, record[source], record[rubric], values))
        if key := [record[name] for name in (reference, *assertions) if record[name]]:
            keys.append((row_id, *key))
    return RequestSet(rows, rows_digest(held), rows_digest(keys) if keys else None)


def _references(cell: str) -> list[str]:
    """A list holds answers of which any one is right."""
    given = parsed(cell)
    if isinstance(given, list) and given and all(isinstance(each, str) for each in given):
        return given
    return [cell] if cell else []


def _conversation(cell: str) -> tuple[str, tuple[Message, ...]]:
    """A request can be a list of messages, of which the last is to be answered."""
    given = parsed(cell)
    if not (isinstance(given, list) and given and all(map(_is_message, given))):
        return cell, ()
    *earlier, last = _history(cell)
    if last.role != "user":
        raise BadInputError("eval_last_not_user")
    return last.content.strip(), tuple(earlier)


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
