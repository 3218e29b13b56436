"""Reads rows of `{id, request, rubric?, checks?, history?, reference?}` and their `__expected`."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import prosody
from evaluation.manifest import Kind, rows_digest
from evaluation.rubrics import rubric_in
from evaluation.sheet import Sheet, Task, holds, parsed
from loop import Prompts
from loop.checks import Check, Form, count, language_of, parse_checks
from loop.model import Message
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Notice

_ASSERTION = re.compile(r"(not-)?([a-z][a-z0-9-]*)(?:\([\d.]+\))?\s*(?::(.*))?", re.DOTALL)
_RUBRICS = {"llm-rubric", "grade", "model-graded-closedqa", "g-eval"}
_REFERENCES = {"factuality", "model-graded-factuality"}
_CONTAINING = {"contains", "icontains", "contains-all", "icontains-all"}
_ANY = {"contains-any", "icontains-any"}
# A cell that begins with none of promptfoo's types is a text to equal, colon or no colon.
_OTHERS = re.compile(
    r"equals|starts-with|regex|javascript|python|ruby|fn|eval|file|webhook|similar|classifier|"
    r"cost|latency|levenshtein|bleu|gleu|meteor|moderation|guardrails|pi|select-best|max-score|"
    r"word-count|finish-reason|f-score|perplexity|search-rubric|"
    r"(?:is|contains|context|answer|rouge|perplexity|trace|trajectory|tool|conversation)-[\w-]+"
)
_TYPES = _RUBRICS | _REFERENCES | _CONTAINING | _ANY


@dataclass
class Expected:
    """What a reply is held to once it is written. The writer is shown none of it."""

    references: list[str] = field(default_factory=list)
    demands: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    """The types of the assertions that were not run."""

    def __bool__(self) -> bool:
        return bool(self.references or self.demands or self.checks)

    def add(self, assertion: str) -> None:
        match = _ASSERTION.fullmatch(assertion)
        negated, kind, value = False, "equals", assertion
        if match and (match[2] in _TYPES or _OTHERS.fullmatch(match[2])):
            negated, kind, value = bool(match[1]), match[2], (match[3] or "").strip()
        is_inline = not value.startswith("file://") and "{{" not in value
        if is_inline and value and not negated and kind in _RUBRICS | _REFERENCES:
            (self.demands if kind in _RUBRICS else self.references).append(value)
        elif is_inline and (checks := _as_checks(kind, value, negated=negated)):
            self.checks += checks
        else:
            self.unsupported.append("not-" * negated + kind)


def _as_checks(kind: str, value: str, *, negated: bool) -> tuple[Check, ...]:
    listed = [value]
    if value and kind[-4:] in {"-all", "-any"}:
        rows = csv.reader(value.splitlines(), skipinitialspace=True)
        listed = [each.strip() for row in rows for each in row if each.strip()] or listed
    # "None of these" and "all of these" are a check for each; "any" and "not all" are not.
    if kind in (_ANY if negated else _CONTAINING) or (
        kind in _CONTAINING | _ANY and not listed[1:]
    ):
        most: dict[str, object] = {"max": 0} if negated else {}
        wanted: list[dict[str, object]] = [{"kind": "contains", "text": e} | most for e in listed]
    elif negated:
        return ()
    elif kind == "is-json" and not value:
        wanted = [{"kind": "json"}]
    elif kind == "starts-with":
        wanted = [{"kind": "starts_with", "text": value}]
    elif kind == "equals":
        length = {"kind": "count", "unit": "characters", "max": count(value, "characters")}
        wanted = [{"kind": "starts_with", "text": value}, length]
    else:
        return ()
    try:
        return parse_checks(wanted)
    except BadInputError:
        return ()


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
